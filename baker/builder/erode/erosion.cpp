#include "builder/erode/erosion.hpp"

namespace navgraph::baker {
namespace {

/// The number of scanlines processed at once.
constexpr int simd_width = 4;

}  // namespace

Erosion::Erosion(const SpanChains& chains, const BakeConfig& config)
    : chains_(chains), config_(config), min_xs_(config.get_scanline_count() + simd_width), max_xs_(min_xs_) {
    // Another storey is at least the agent's height away, less what stairs climb within the agent's radius.
    const float height = config.agent.height;
    const float max_height_above = std::min(std::max(height / 2, 1.05F * config.max_step), 0.9F * height);
    height_range_ = {-std::max(height - 1.1F * config.agent.radius, max_height_above), max_height_above};

    const auto count = static_cast<std::uint32_t>(chains.scanlines.items.size());
    capsule_ends_.reserve(count);
    free_intervals_.reserve(std::size_t{count} * 4);
    for (std::uint32_t chain = 0; chain < count; ++chain)
        free_intervals_.push_back({{}, chains.scanlines.items[chain].below_min_size ? no_index : count + chain});
    extents_.reserve(count);
    for (const SpanChain& chain : chains.scanlines.items) free_intervals_.push_back({extents_.emplace_back(chain.x)});
}

void Erosion::subtract(const ErosionCapsule& capsule) {
    const float scaled_rise = std::abs(capsule.to.y - capsule.from.y) * 5;
    if (scaled_rise < config_.agent.height) return subtract_horizontal(capsule);
    const int part_count = std::min(floor_to_int(scaled_rise / config_.agent.height), 255) + 1;
    ErosionCapsule part = capsule;
    for (int i = 1; i <= part_count; ++i) {
        part.to = i == part_count ? capsule.to
                                  : capsule.from + (capsule.to - capsule.from) *
                                                       (static_cast<float>(i) / static_cast<float>(part_count));
        subtract_horizontal(part);
        part.from = part.to;
    }
}

void Erosion::subtract_horizontal(const ErosionCapsule& capsule) {
    Vec2 a = plan(capsule.from);
    Vec2 b = plan(capsule.to);
    if (a.z > b.z) std::swap(a, b);
    const float radius = capsule.radius;
    if (std::max(a.x, b.x) + radius < 0 || std::min(a.x, b.x) - radius > quanta_per_chunk) return;
    const float y = (capsule.from.y + capsule.to.y) / 2;
    const Interval heights{y + height_range_.low, y + height_range_.high};

    const Vec3 start = at_height(plan(capsule.from), y);
    if (capsule_ends_.empty() || capsule_ends_.back() != start) capsule_ends_.push_back(start);
    capsule_ends_.push_back(at_height(plan(capsule.to), y));

    const ScanlineRange scanlines(
        config_, Interval{a.z, b.z}.inflate(radius) & Interval{-quanta_per_scanline, quanta_per_chunk});
    rasterize_capsule(a, b, radius, scanlines);
    const std::span<ScanlineAabbIndex::Hit> found =
        chains_.index.find(scanlines, {Interval{std::min(a.x, b.x), std::max(a.x, b.x)}.inflate(radius), heights});
    std::size_t count = 0;
    for (const ScanlineAabbIndex::Hit candidate : found) {
        found[count] = candidate;
        count += extents_[candidate.item].compute_gap({min_xs_[candidate.scanline], max_xs_[candidate.scanline]}) < 0
                     ? 1
                     : 0;
    }
    for (const auto [index, scanline] : found.first(count)) {
        const SpanChain& chain = chains_.scanlines.items[index];
        Interval x{min_xs_[scanline], max_xs_[scanline]};
        if (!heights.contains(chain.y)) {
            Interval overlap;
            for (const Span& span : chains_.get_spans(chain, x)) {
                const Interval part = span.y.compute_preimage(span.x & x, heights);
                if (!part.empty()) overlap.include(part);
            }
            if (overlap.empty()) continue;
            x = overlap;
        }
        subtract_interval(index, scanline, x, capsule);
    }
}

void Erosion::rasterize_capsule(Vec2 a, Vec2 b, float radius, ScanlineRange scanlines) {
    const Vec2 along = b - a;
    const float length = std::max(navgraph::length(along), 1e-6F);
    const float slope = along.z > 0 ? along.x / along.z : 0;
    const Vec2 rightward = Vec2{along.z, -along.x} * (radius / length);
    const auto compute_side = [=](Float4 z, float sign) {
        const Float4 line_z = z - sign * rightward.z;
        const Float4 line_x = a.x + sign * rightward.x + (line_z - a.z) * slope;
        const Float4::Mask is_before_start = line_z <= a.z;
        const Float4 from_cap = z - select(is_before_start, Float4(a.z), b.z);
        const Float4 cap_x =
            select(is_before_start, Float4(a.x), b.x) + sign * sqrt(max(radius * radius - from_cap * from_cap, 0));
        return select(min(line_z - a.z, b.z - line_z) > 0, line_x, cap_x);
    };
    float* const min_xs = min_xs_.data();
    float* const max_xs = max_xs_.data();
    Float4 z = static_cast<float>(config_.get_scanline_z(scanlines.first)) + Float4(0, 1, 2, 3) * quanta_per_scanline;
    for (int scanline = scanlines.first; scanline < scanlines.end;
         scanline += simd_width, z = z + simd_width * quanta_per_scanline) {
        compute_side(z, -1).store(min_xs + scanline);
        compute_side(z, 1).store(max_xs + scanline);
    }
}

void Erosion::subtract_interval(std::uint32_t chain, int scanline, Interval x, const ErosionCapsule& capsule) {
    const auto get_face_side = [&](float end) {
        const Vec2 viewer{end, static_cast<float>(config_.get_scanline_z(scanline))};
        return dot(capsule.normal, viewer - plan(capsule.from)) < 0 ? FaceSide::back : capsule.face_side;
    };
    Interval& extent = extents_[chain];
    std::uint32_t previous = chain;
    for (std::uint32_t i = free_intervals_[previous].next; i != no_index; i = free_intervals_[previous].next) {
        FreeInterval& free_interval = free_intervals_[i];
        if (free_interval.x.low >= x.high) return;
        if (free_interval.x.high > x.low) {
            const bool keeps_left = free_interval.x.low < x.low;
            const bool keeps_right = free_interval.x.high > x.high;
            if (keeps_left && keeps_right) {
                const FreeInterval right{
                    {x.high, free_interval.x.high}, free_interval.next, get_face_side(x.high), free_interval.right};
                free_interval.x.high = x.low;
                free_interval.right = get_face_side(x.low);
                free_interval.next = static_cast<std::uint32_t>(free_intervals_.size());
                return free_intervals_.push_back(right);
            }
            if (keeps_right) {
                free_interval.x.low = x.high;
                free_interval.left = get_face_side(x.high);
                if (previous == chain) extent.low = x.high;
                return;
            }
            if (!keeps_left) {
                free_intervals_[previous].next = free_interval.next;
                if (free_interval.next == no_index)
                    extent.high = free_intervals_[previous].x.high;
                else if (previous == chain)
                    extent.low = free_intervals_[free_interval.next].x.low;
                continue;
            }
            free_interval.x.high = x.low;
            free_interval.right = get_face_side(x.low);
            if (free_interval.next == no_index) extent.high = x.low;
        }
        previous = i;
    }
}

}  // namespace navgraph::baker
