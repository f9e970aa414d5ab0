#pragma once

#include <array>
#include <cstdint>

#include <simde/x86/sse2.h>

namespace navgraph::baker {

/// A SIMD vector of four floats. SIMDe maps it to SSE2 or NEON, with bit-identical results. Auto-vectorized loops are
/// not a substitute: GCC compiles a minimum in them to four instructions.
class Float4 {
public:
    using Floats = std::array<float, 4>;
    using Ints = std::array<std::int32_t, 4>;

    /// The per-lane result of a comparison.
    struct Mask {
        simde__m128 value;

        /// Returns one bit per lane, with lane 0 in the lowest bit.
        [[nodiscard]] unsigned get_bits() const { return simde_mm_movemask_ps(value); }
        friend Mask operator&(Mask a, Mask b) { return {simde_mm_and_ps(a.value, b.value)}; }
    };

    Float4(float value) : value_(simde_mm_set1_ps(value)) {}
    Float4(float a, float b, float c, float d) : value_(simde_mm_setr_ps(a, b, c, d)) {}
    explicit Float4(const Floats& floats) : Float4(load(floats.data())) {}

    [[nodiscard]] static Float4 load(const void* floats) {
        return Float4(simde_mm_loadu_ps(static_cast<const float*>(floats)));
    }
    void store(float* floats) const { simde_mm_storeu_ps(floats, value_); }

    [[nodiscard]] float get_first() const { return simde_mm_cvtss_f32(value_); }
    [[nodiscard]] Floats to_floats() const {
        Floats result;
        store(result.data());
        return result;
    }
    /// Convert to integers, rounding towards zero and down respectively. The values must fit in 32 bits.
    [[nodiscard]] Ints truncate_to_ints() const { return to_ints(simde_mm_cvttps_epi32(value_)); }
    [[nodiscard]] Ints floor_to_ints() const {
        const simde__m128i truncated = simde_mm_cvttps_epi32(value_);
        const Mask rounded_up = *this < Float4(simde_mm_cvtepi32_ps(truncated));
        return to_ints(simde_mm_add_epi32(truncated, simde_mm_castps_si128(rounded_up.value)));
    }
    /// Computes `(lane - origin) * scale` in double precision.
    [[nodiscard]] Float4 rescale(double origin, double scale) const {
        const auto rescale_pair = [&](simde__m128 floats) {
            const simde__m128d shifted = simde_mm_sub_pd(simde_mm_cvtps_pd(floats), simde_mm_set1_pd(origin));
            return simde_mm_cvtpd_ps(simde_mm_mul_pd(shifted, simde_mm_set1_pd(scale)));
        };
        return Float4(simde_mm_movelh_ps(rescale_pair(value_), rescale_pair(simde_mm_movehl_ps(value_, value_))));
    }

    /// Returns lanes `a` and `b` of `front`, followed by lanes `c` and `d` of `back`.
    template <int a, int b, int c, int d>
    [[nodiscard]] static Float4 shuffle(Float4 front, Float4 back) {
        return Float4(simde_mm_shuffle_ps(front.value_, back.value_, SIMDE_MM_SHUFFLE(d, c, b, a)));
    }
    template <int a, int b, int c, int d>
    [[nodiscard]] Float4 swizzle() const {
        return shuffle<a, b, c, d>(*this, *this);
    }

    [[nodiscard]] Float4 clamp(Float4 low, Float4 high) const { return min(max(*this, low), high); }
    [[nodiscard]] float reduce_min() const {
        const Float4 pairwise = min(*this, swizzle<2, 3, 0, 1>());
        return min(pairwise, pairwise.swizzle<1, 0, 3, 2>()).get_first();
    }
    [[nodiscard]] float reduce_max() const {
        const Float4 pairwise = max(*this, swizzle<2, 3, 0, 1>());
        return max(pairwise, pairwise.swizzle<1, 0, 3, 2>()).get_first();
    }

    friend Float4 operator+(Float4 a, Float4 b) { return Float4(simde_mm_add_ps(a.value_, b.value_)); }
    friend Float4 operator-(Float4 a, Float4 b) { return Float4(simde_mm_sub_ps(a.value_, b.value_)); }
    friend Float4 operator*(Float4 a, Float4 b) { return Float4(simde_mm_mul_ps(a.value_, b.value_)); }
    friend Float4 operator/(Float4 a, Float4 b) { return Float4(simde_mm_div_ps(a.value_, b.value_)); }
    friend Float4 min(Float4 a, Float4 b) { return Float4(simde_mm_min_ps(a.value_, b.value_)); }
    friend Float4 max(Float4 a, Float4 b) { return Float4(simde_mm_max_ps(a.value_, b.value_)); }
    friend Float4 sqrt(Float4 a) { return Float4(simde_mm_sqrt_ps(a.value_)); }
    friend Float4 abs(Float4 a) { return Float4(simde_mm_andnot_ps(simde_mm_set1_ps(-0.0F), a.value_)); }

    friend Mask compare_equal(Float4 a, Float4 b) { return {simde_mm_cmpeq_ps(a.value_, b.value_)}; }
    friend Mask operator<(Float4 a, Float4 b) { return {simde_mm_cmplt_ps(a.value_, b.value_)}; }
    friend Mask operator<=(Float4 a, Float4 b) { return {simde_mm_cmple_ps(a.value_, b.value_)}; }
    friend Mask operator>(Float4 a, Float4 b) { return b < a; }
    friend Float4 select(Mask mask, Float4 if_true, Float4 if_false) {
        return Float4(simde_mm_or_ps(simde_mm_and_ps(mask.value, if_true.value_),
                                     simde_mm_andnot_ps(mask.value, if_false.value_)));
    }

private:
    explicit Float4(simde__m128 value) : value_(value) {}
    static Ints to_ints(simde__m128i ints) {
        Ints result;
        simde_mm_storeu_si128(result.data(), ints);
        return result;
    }

    simde__m128 value_;
};

}  // namespace navgraph::baker
