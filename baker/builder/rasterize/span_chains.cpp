#include "builder/rasterize/span_chains.hpp"

#include "builder/common/disjoint_sets.hpp"

namespace navgraph::baker {
namespace {

// In quanta: the largest gap that discarding spans shorter than `min_span_length` can leave.
constexpr float max_rounding_gap = 4;

class SpanChainBuilder {
public:
    SpanChainBuilder(std::span<const Face> faces, const BakeConfig& config, SpanChains& chains)
        : faces_(faces), config_(config), chains_(chains) {
        float max_slope = 0;
        for (const Face& face : faces) max_slope = std::max(max_slope, get_floor_slope(face));
        max_height_difference_ = config.max_step + std::max(config.min_headroom / 4,
                                                            max_slope * (quanta_per_scanline + 2 * config.dilation));
    }

    void add_scanline(std::span<const Span> spans, int index) {
        link_spans(spans);
        for (const PendingChain& pending : pending_chains_) add_chain(spans, pending, index);
        sort_nearly_sorted(chains_.scanlines.get_open_row(), [](const SpanChain& chain) { return chain.y.low; });
        chains_.scanlines.end_row();
        if (index == 0) return;
        std::span<const SpanChain> upper_chains = chains_.scanlines[index];
        for (const SpanChain& lower : chains_.scanlines[index - 1]) {
            const std::size_t first = chains_.trapezoids.size();
            const Interval y = lower.y.inflate(max_height_difference_);
            while (!upper_chains.empty() && upper_chains.front().y.high < y.low) upper_chains = upper_chains.subspan(1);
            for (const SpanChain& upper : upper_chains) {
                if (upper.y.low > y.high) break;
                if (std::max(upper.x.compute_gap(lower.x), y.low - upper.y.high) <= 0) connect_chains(lower, upper);
            }
            sort_nearly_sorted(std::span(chains_.trapezoids).subspan(first),
                               [](const ScanlineTrapezoid& trapezoid) { return trapezoid.x.low; });
        }
    }

private:
    struct PendingChain {
        std::uint32_t first, last;
        float end_x, end_y;
        int bin;
    };

    /// Returns an upper bound in metres per quantum, or 0 if `face` is not a floor.
    static float get_floor_slope(const Face& face) {
        return face.kind == FaceKind::floor ? std::abs(face.plane.slope_x) + std::abs(face.plane.slope_z) : 0;
    }

    /// Dilation moves the crease between two floors, which then looks like a step. Returns its largest possible height,
    /// which exceeds `max_step` only on nearly vertical floor.
    [[nodiscard]] float compute_dilation_error(const Span& a, const Span& b) const {
        return 1.5F * config_.dilation * std::max(get_floor_slope(faces_[a.face]), get_floor_slope(faces_[b.face]));
    }

    void link_spans(std::span<const Span> spans) {
        // If the previous scanline had many chains, this one probably crosses many storeys, so chains are binned by
        // height.
        Interval heights;
        if (pending_chains_.size() > 32)
            for (const PendingChain& pending : pending_chains_) heights.include(pending.end_y);
        const HeightBins bins(heights, config_.min_headroom, 1 + pending_chains_.size() / 4);
        open_chains_.resize(bins.size());
        for (std::vector<std::uint32_t>& open : open_chains_) open.clear();
        pending_chains_.clear();
        next_spans_.assign(spans.size(), no_index);
        for (std::uint32_t i = 0; i < spans.size(); ++i) {
            const Span& span = spans[i];
            std::uint32_t index = find_predecessor(spans, span, bins);
            if (index == no_index) {
                index = static_cast<std::uint32_t>(pending_chains_.size());
                pending_chains_.push_back({i, i, 0, 0, -1});
            } else if (span.x.high > pending_chains_[index].end_x) {
                next_spans_[pending_chains_[index].last] = i;
            } else {
                continue;
            }
            PendingChain& pending = pending_chains_[index];
            pending.last = i;
            pending.end_x = span.x.high;
            pending.end_y = span.y(span.x.high);
            const int bin = open_chains_.size() > 1 ? bins.get_bin(pending.end_y) : 0;
            if (std::exchange(pending.bin, bin) != bin) open_chains_[bin].push_back(index);
        }
    }

    /// Returns the pending chain with the smallest step to `span`, or `no_index`.
    std::uint32_t find_predecessor(std::span<const Span> spans, const Span& span, const HeightBins& bins) {
        const float y = span.y(span.x.low);

        std::uint32_t best = no_index;
        float min_step = max_height_difference_;
        const int last_bin = open_chains_.size() > 1 ? bins.get_bin(y + max_height_difference_) : 0;
        for (int bin = last_bin > 0 ? bins.get_bin(y - max_height_difference_) : 0; bin <= last_bin; ++bin) {
            std::vector<std::uint32_t>& open = open_chains_[bin];
            for (std::size_t slot = 0; slot < open.size();) {
                const PendingChain& pending = pending_chains_[open[slot]];
                if (pending.end_x < span.x.low - max_rounding_gap || pending.bin != bin) {
                    open[slot] = open.back();
                    open.pop_back();
                    continue;
                }
                // Faces of one floor may still overlap. The step is then measured where the later span starts.
                const float end_y = pending.end_x > span.x.low ? spans[pending.last].y(span.x.low) : pending.end_y;
                if (const float step = std::abs(y - end_y);
                    step <= min_step &&
                    (step <= config_.max_step || step <= compute_dilation_error(spans[pending.last], span))) {
                    min_step = step;
                    best = open[slot];
                }
                ++slot;
            }
        }
        return best;
    }

    // Two sloped faces are adjacent in many scanlines, and one record is enough.
    bool is_known_adjacency(const Span& a, const Span& b) {
        if (!a.is_single_face() || !b.is_single_face()) return false;
        std::array<std::uint32_t, 2>& known = neighbours_[std::min(a.face, b.face)];
        const std::uint32_t other = std::max(a.face, b.face);
        // Tests three equalities with one branch.
        if (std::min({a.face ^ b.face, known[0] ^ other, known[1] ^ other}) == 0) return true;
        known = {other, known[0]};
        return false;
    }

    void add_chain(std::span<const Span> scanline_spans, const PendingChain& pending, int index) {
        std::vector<Span>& spans = chains_.spans;
        SpanChain& chain = chains_.scanlines.items.emplace_back();
        chain.x = {scanline_spans[pending.first].x.low, pending.end_x};
        chain.first_span = static_cast<std::uint32_t>(spans.size());
        chain.scanline = index;
        Interval heights;
        for (std::uint32_t i = pending.first; i != no_index; i = next_spans_[i]) {
            const auto id = static_cast<std::uint32_t>(spans.size());
            Span& span = spans.emplace_back(scanline_spans[i]);
            heights.include(scanline_spans[i].y.compute_image(scanline_spans[i].x));
            if (next_spans_[i] == no_index) break;
            const Span& next = scanline_spans[next_spans_[i]];
            span.x.high = next.x.low;
            if (!is_known_adjacency(span, next))
                chains_.adjacencies.push_back({id, id + 1, std::abs((next.y - span.y)(next.x.low))});
        }
        chain.end_span = static_cast<std::uint32_t>(spans.size());
        chain.y = heights;
    }

    /// Returns the part of `x` where the agent can step from `a` to `b` in the next scanline, and records their
    /// adjacency.
    Interval connect_spans(const Span& a, const Span& b, Interval x) {
        const auto get_index = [&](const Span& span) {
            return static_cast<std::uint32_t>(&span - chains_.spans.data());
        };
        if (a.flat && a.face == b.face) {
            chains_.adjacencies.push_back({get_index(a), get_index(b), 0});
            return x;
        }
        // The planes are compared midway between the scanlines. The crease may be anywhere between them.
        const float climb_a = faces_[a.face].plane.slope_z * (quanta_per_scanline / 2.0F);
        const float climb_b = faces_[b.face].plane.slope_z * (quanta_per_scanline / 2.0F);
        const bool bevel = a.kind == FaceKind::steep || b.kind == FaceKind::steep;
        const float uncertainty = bevel ? 0 : std::abs(climb_a - climb_b);
        const LinearFunction rise = b.y - a.y - LinearFunction{bevel ? 0 : climb_a + climb_b};
        x = rise.compute_preimage(
            x, Interval{0, 0}.inflate(std::max(config_.max_step, compute_dilation_error(a, b)) + uncertainty));
        if (!x.empty() && !is_known_adjacency(a, b))
            chains_.adjacencies.push_back({get_index(a), get_index(b), std::abs(rise(x.get_midpoint())) - uncertainty});
        return x;
    }

    void connect_chains(const SpanChain& lower, const SpanChain& upper) {
        const Interval overlap = lower.x & upper.x;
        const Span* const spans = chains_.spans.data();
        const Span* a = chains_.get_spans(lower, {overlap.low, overlap.low}).data();
        const Span* b = chains_.get_spans(upper, {overlap.low, overlap.low}).data();
        Interval passable;
        const auto flush_trapezoid = [&] {
            if (passable.length() > 0)
                chains_.trapezoids.push_back(
                    {chains_.scanlines.get_index(lower), chains_.scanlines.get_index(upper), passable});
        };
        while (a != spans + lower.end_span && b != spans + upper.end_span) {
            const Interval span_overlap = a->x & b->x;
            if (a->face == b->face && a->is_single_face() && b->is_single_face() && span_overlap.low <= passable.high) {
                passable.high = std::max(passable.high, span_overlap.high);
            } else if (const Interval x = span_overlap.length() > 0 ? connect_spans(*a, *b, span_overlap) : Interval{};
                       !x.empty()) {
                if (x.low > passable.high + max_rounding_gap) {
                    flush_trapezoid();
                    passable = x;
                }
                passable.high = x.high;
            }
            // Branchless, because which span ends first is unpredictable.
            const auto a_ends_first = static_cast<int>(a->x.high < b->x.high);
            a += a_ends_first;
            b += 1 - a_ends_first;
        }
        flush_trapezoid();
    }

    std::span<const Face> faces_;
    const BakeConfig& config_;
    SpanChains& chains_;
    /// Between spans that may be connected, in one scanline or in adjacent ones.
    float max_height_difference_ = 0;
    std::vector<PendingChain> pending_chains_;
    /// The chains that a later span can still extend, by the height bin of their end.
    std::vector<std::vector<std::uint32_t>> open_chains_;
    std::vector<std::uint32_t> next_spans_;
    /// For each face, the last two faces found adjacent to it.
    std::vector<std::array<std::uint32_t, 2>> neighbours_{faces_.size(), {no_index, no_index}};
};

void mark_small_components(SpanChains& chains, const BakeConfig& config) {
    std::vector<SpanChain>& items = chains.scanlines.items;
    DisjointSets sets(items.size());
    for (const ScanlineTrapezoid& trapezoid : chains.trapezoids)
        sets.attach(trapezoid.upper, sets.find(trapezoid.lower));
    for (const ScanlineTrapezoid& trapezoid : chains.trapezoids) sets.unite(trapezoid.lower, trapezoid.upper);
    struct ComponentExtent {
        int first_scanline = INT32_MAX, last_scanline = 0;
        float max_length = 0;
    };
    const Partition groups = sets.make_partition();
    std::vector<ComponentExtent> extents(groups.count);
    for (std::size_t i = 0; i < items.size(); ++i) {
        ComponentExtent& extent = extents[groups.labels[i]];
        extent.first_scanline = std::min(extent.first_scanline, items[i].scanline);
        extent.last_scanline = items[i].scanline;
        extent.max_length = std::max(extent.max_length, items[i].x.length());
    }
    const float width = 2 * config.ledge_radius;
    for (std::size_t i = 0; i < items.size(); ++i) {
        const auto [first_scanline, last_scanline, max_length] = extents[groups.labels[i]];
        const bool leaves_margin = first_scanline == 0 || last_scanline == config.get_scanline_count() - 1;
        items[i].below_min_size =
            max_length < width - quanta_per_scanline / 2.0F ||
            (!leaves_margin && static_cast<float>((last_scanline - first_scanline + 2) * quanta_per_scanline) < width);
    }
    std::erase_if(chains.trapezoids,
                  [&](const ScanlineTrapezoid& trapezoid) { return items[trapezoid.lower].below_min_size; });
}

}  // namespace

SpanChains build_span_chains(const CsrVector<Span>& spans, const ClassifiedFaces& faces, const BakeConfig& config) {
    SpanChains chains;
    chains.spans.reserve(spans.items.size());
    chains.scanlines.items.reserve(spans.items.size());
    chains.trapezoids.reserve(spans.items.size());
    chains.adjacencies.reserve(spans.items.size() * 3);
    chains.scanlines.starts.reserve(config.get_scanline_count() + 1);
    SpanChainBuilder builder(faces.faces, config, chains);
    for (int scanline = 0; scanline < config.get_scanline_count(); ++scanline)
        builder.add_scanline(spans[scanline], scanline);
    mark_small_components(chains, config);
    chains.index = ScanlineAabbIndex(chains.scanlines, faces.heights, [](const SpanChain& chain) {
        return ScanlineAabbIndex::Box{chain.below_min_size ? Interval{} : chain.x, chain.y};
    });
    return chains;
}

}  // namespace navgraph::baker
