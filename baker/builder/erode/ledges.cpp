#include "builder/erode/erosion.hpp"

namespace navgraph::baker {
namespace {

/// The collinear ends of span chains in consecutive scanlines.
struct LedgeSegment {
    Vec3 from, to;
    /// The range of dx/dz for lines that pass near all its points.
    Interval slopes;
    FaceSide face_side = FaceSide::unknown;
};

class LedgeFinder {
public:
    LedgeFinder(const SpanChains& chains, const BakeConfig& config, Erosion& erosion)
        : chains_(chains), config_(config), erosion_(erosion) {}

    /// Subtracts the slanted sides of the trapezoids.
    void subtract_sides(float Interval::* end, bool ScanlineTrapezoid::* connects_ends) {
        constexpr float collinear_tolerance = 0.3F;
        std::vector<LedgeSegment> segments;
        segments.reserve(chains_.trapezoids.size() / 4);
        std::vector<std::uint32_t> chain_segments(chains_.scanlines.items.size(), no_index);
        for (const ScanlineTrapezoid& trapezoid : chains_.trapezoids) {
            if (!(trapezoid.*connects_ends)) continue;
            const SpanChain& upper = chains_.scanlines.items[trapezoid.upper];
            const Span& end_span = chains_.spans[end == &Interval::low ? upper.first_span : upper.end_span - 1];
            const float y = end_span.y(upper.x.*end), z = static_cast<float>(config_.get_scanline_z(upper.scanline));
            const Vec3 point{upper.x.*end, y, z};
            const auto compute_slopes = [&](Vec3 from) {
                const float inverse_dz = 1 / (point.z - from.z);
                return Interval{(point.x - from.x - collinear_tolerance) * inverse_dz,
                                (point.x - from.x + collinear_tolerance) * inverse_dz};
            };
            std::uint32_t& index = chain_segments[trapezoid.upper] = chain_segments[trapezoid.lower];
            if (index != no_index) {
                LedgeSegment& segment = segments[index];
                const Interval slopes = compute_slopes(segment.from);
                if (segment.slopes.clamp(slopes.get_midpoint()) == slopes.get_midpoint() &&
                    std::abs(point.y - segment.from.y) < config_.agent.height / 6) {
                    segment.to = {upper.x.*end, y, z};
                    segment.slopes = segment.slopes & slopes;
                    continue;
                }
            }
            const SpanChain& lower = chains_.scanlines.items[trapezoid.lower];
            const Vec3 from = get_point(lower, lower.x.*end);
            const bool covered = end == &Interval::low ? end_span.ceiling_at_left : end_span.ceiling_at_right;
            index = static_cast<std::uint32_t>(segments.size());
            segments.push_back({from, point, compute_slopes(from), covered ? FaceSide::unknown : FaceSide::front});
        }
        for (const LedgeSegment& segment : segments)
            erosion_.subtract({segment.from, segment.to, config_.ledge_radius, segment.face_side});
    }

    /// Subtracts the parts of chains that have no floor in the adjacent scanline. `trapezoids` is sorted by
    /// `own_chain`, then by x.
    void subtract_gaps(std::span<const ScanlineTrapezoid* const> trapezoids,
                       std::uint32_t ScanlineTrapezoid::* own_chain, std::uint32_t ScanlineTrapezoid::* other_chain,
                       Interval ScanlineTrapezoid::* base) {
        const int border_scanline = own_chain == &ScanlineTrapezoid::lower ? config_.get_scanline_count() - 1 : 0;
        const float z_offset = own_chain == &ScanlineTrapezoid::lower ? quanta_per_scanline : -quanta_per_scanline;
        auto next = trapezoids.begin();
        for (const SpanChain& chain : chains_.scanlines.items) {
            if (chain.below_min_size) continue;
            float covered_end = chain.x.low;
            const SpanChain* left = nullptr;
            for (; next != trapezoids.end() && (*next)->*own_chain == chains_.scanlines.get_index(chain); ++next) {
                const SpanChain& neighbour = chains_.scanlines.items[(*next)->*other_chain];
                const Interval gap{covered_end, ((*next)->*base).low};
                // A short gap between two chains is the tip of an obstacle, and the chains' ends locate it best.
                const bool is_tip = left != nullptr && left->x.high == gap.low && neighbour.x.low == gap.high &&
                                    gap.length() <= max_ledge_chord;
                if (is_tip) {
                    erosion_.subtract(
                        {get_point(*left, gap.low), get_point(neighbour, gap.high), config_.ledge_radius});
                } else {
                    subtract_ledge(chain, gap, z_offset);
                }
                covered_end = ((*next)->*base).high;
                left = &neighbour;
            }
            if (chain.scanline != border_scanline) subtract_ledge(chain, {covered_end, chain.x.high}, z_offset);
        }
    }

private:
    [[nodiscard]] Vec3 get_point(const SpanChain& chain, float x) const {
        return {x, chains_.get_height(chain, x), static_cast<float>(config_.get_scanline_z(chain.scanline))};
    }

    /// The floor ends somewhere between `chain` and the scanline at `z_offset` from it.
    void subtract_ledge(const SpanChain& chain, Interval x, float z_offset) {
        if (x.length() <= 0) return;
        if (x.length() <= max_ledge_chord) {
            // A gap this short is an oblique edge, which passes through its midpoint.
            const Interval middle = x.inflate(-x.length() / 4);
            const Vec3 shift{0, 0, z_offset / 2};
            return erosion_.subtract(
                {get_point(chain, middle.low) + shift, get_point(chain, middle.high) + shift, config_.ledge_radius});
        }
        const auto z = static_cast<float>(config_.get_scanline_z(chain.scanline));
        Vec3 from = get_point(chain, x.low);
        Vec3 to = from;
        for (const Span& span : chains_.get_spans(chain, x)) {
            const Interval part = span.x & x;
            if (span.y.compute_image(part).inflate(config_.agent.height / 6).clamp(from.y) != from.y ||
                span.y.compute_image(part).length() > config_.agent.height / 6 ||
                std::abs(to.y - from.y) > config_.agent.height / 6) {
                if (to != from) erosion_.subtract({from, to, config_.ledge_radius});
                from = {part.low, span.y(part.low), z};
            }
            to = {part.high, span.y(part.high), z};
        }
        erosion_.subtract({from, to, config_.ledge_radius});
    }

    const SpanChains& chains_;
    const BakeConfig& config_;
    Erosion& erosion_;
};

}  // namespace

void subtract_ledges(SpanChains& chains, const BakeConfig& config, Erosion& erosion) {
    std::vector<Interval> intervals;
    intervals.reserve(chains.scanlines.items.size());
    for (const SpanChain& chain : chains.scanlines.items) intervals.push_back(chain.x);
    fit_trapezoid_sides(chains.trapezoids, intervals, max_ledge_chord);

    LedgeFinder finder(chains, config, erosion);
    finder.subtract_sides(&Interval::low, &ScanlineTrapezoid::left_connects_ends);
    finder.subtract_sides(&Interval::high, &ScanlineTrapezoid::right_connects_ends);

    std::vector<const ScanlineTrapezoid*> trapezoids;
    trapezoids.reserve(chains.trapezoids.size());
    for (const ScanlineTrapezoid& trapezoid : chains.trapezoids) trapezoids.push_back(&trapezoid);
    finder.subtract_gaps(trapezoids, &ScanlineTrapezoid::lower, &ScanlineTrapezoid::upper, &ScanlineTrapezoid::bottom);
    sort_nearly_sorted(std::span(trapezoids), [](const ScanlineTrapezoid* trapezoid) {
        return std::pair(trapezoid->upper, trapezoid->x.low);
    });
    finder.subtract_gaps(trapezoids, &ScanlineTrapezoid::upper, &ScanlineTrapezoid::lower, &ScanlineTrapezoid::top);
}

}  // namespace navgraph::baker
