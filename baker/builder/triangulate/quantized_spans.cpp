#include "builder/triangulate/quantized_spans.hpp"

#include "builder/common/disjoint_sets.hpp"

namespace navgraph::baker {
namespace {

// In quanta: the depth in z given to a passage that only one scanline passes through.
constexpr std::int32_t thin_passage_depth = 2;

class QuantizedSpanBuilder {
public:
    QuantizedSpanBuilder(const SpanChains& chains, const BakeConfig& config) : chains_(chains), config_(config) {}

    void quantize_free_intervals(const Erosion& erosion) {
        const std::size_t expected_count = chains_.scanlines.items.size() * 3 / 2;
        first_spans_.reserve(chains_.scanlines.items.size() + 1);
        result_.spans.reserve(expected_count);
        result_.intervals.reserve(expected_count);
        end_sides_.reserve(expected_count);
        for (const SpanChain& chain : chains_.scanlines.items) {
            first_spans_.push_back(static_cast<std::uint32_t>(end_sides_.size()));
            const std::int32_t z = config_.get_scanline_z(chain.scanline);
            if (z < -quanta_per_scanline || z > quanta_per_chunk) continue;
            erosion.for_each_free_interval(chains_.scanlines.get_index(chain), [&](const FreeInterval& free_interval) {
                const Interval x = quantize_interval(free_interval.x);
                if (x.length() < 1) return;
                result_.spans.push_back({.z = z, .chain = &chain});
                result_.intervals.push_back(x);
                end_sides_.push_back(
                    {free_interval.x.low > 0 ? std::optional(free_interval.left) : std::nullopt,
                     free_interval.x.high < quanta_per_chunk ? std::optional(free_interval.right) : std::nullopt});
            });
        }
        first_spans_.push_back(static_cast<std::uint32_t>(end_sides_.size()));
    }

    void connect_spans() {
        const std::vector<Interval>& intervals = result_.intervals;
        result_.trapezoids.reserve(intervals.size() * 5 / 4);
        for (const ScanlineTrapezoid& trapezoid : chains_.trapezoids) {
            std::uint32_t lower = first_spans_[trapezoid.lower];
            std::uint32_t upper = first_spans_[trapezoid.upper];
            const Interval passable = quantize_interval(trapezoid.x);
            while (lower < first_spans_[trapezoid.lower + 1] && upper < first_spans_[trapezoid.upper + 1]) {
                const Interval x = intervals[lower] & intervals[upper] & passable;
                if (x.length() >= 1) result_.trapezoids.push_back({lower, upper, x});
                ++(intervals[lower].high < intervals[upper].high ? lower : upper);
            }
        }
    }

    void split_by_detail_mesh(DetailMeshBuilder& detail_mesh_builder) {
        result_.parts.reserve(end_sides_.size() * 3 / 2);
        for (std::size_t i = 0; i < end_sides_.size(); ++i) {
            result_.spans[i].first_part = static_cast<std::uint32_t>(result_.parts.size());
            if (result_.spans[i].z >= 0)
                detail_mesh_builder.split_interval(*result_.spans[i].chain, result_.intervals[i], result_.parts);
        }
    }

    void count_interior_votes() {
        DisjointSets sets(end_sides_.size());
        for (const ScanlineTrapezoid& trapezoid : result_.trapezoids)
            if (result_.spans[trapezoid.lower].z >= 0) sets.unite(trapezoid.lower, trapezoid.upper);
        const Partition groups = sets.make_partition();
        result_.interior_votes.resize(groups.count);
        std::vector<std::uint32_t> longest_spans(groups.count, no_index);
        for (std::uint32_t i = 0; i < end_sides_.size(); ++i) {
            const std::uint32_t group = result_.spans[i].votes_index = groups.labels[i];
            if (longest_spans[group] == no_index ||
                result_.intervals[i].length() > result_.intervals[longest_spans[group]].length())
                longest_spans[group] = i;
            for (const std::optional<FaceSide> face_side : {end_sides_[i].left, end_sides_[i].right}) {
                constexpr std::uint32_t certain_vote_weight = 8;
                if (face_side == FaceSide::front)
                    result_.interior_votes[group].outside_vote_count += certain_vote_weight;
                else if (face_side)
                    result_.interior_votes[group].inside_vote_count +=
                        face_side == FaceSide::back ? certain_vote_weight : 1;
            }
        }
        for (const std::uint32_t i : longest_spans) {
            const QuantizedSpan& span = result_.spans[i];
            const float x = result_.intervals[i].get_midpoint();
            result_.interior_votes[span.votes_index].sample_point = {x, chains_.get_height(*span.chain, x),
                                                                     static_cast<float>(span.z)};
        }
    }

    // Trapezoids cover a span from above and below. An uncovered part that leads somewhere is given a small depth.
    void thicken_thin_passages() {
        const std::vector<Coverage> coverage = measure_coverage();
        std::vector<std::uint32_t> tops(end_sides_.size());
        std::vector<ScanlineTrapezoid> thin_passages;
        for (std::uint32_t i = 0; i < end_sides_.size(); ++i) {
            tops[i] = i;
            const QuantizedSpan span = result_.spans[i];
            const Interval x = result_.intervals[i];
            if (span.z < 0 || span.z == quanta_per_chunk || !has_thin_passage(x, coverage[i])) continue;
            tops[i] = static_cast<std::uint32_t>(result_.spans.size());
            result_.spans.push_back({span.z + thin_passage_depth, span.first_part, span.votes_index, span.chain});
            result_.intervals.push_back(x);
            thin_passages.push_back({i, tops[i], x});
        }
        std::erase_if(result_.trapezoids,
                      [&](const ScanlineTrapezoid& trapezoid) { return result_.spans[trapezoid.lower].z < 0; });
        // A chord cuts into a rounded corner. This length limits the error to a tenth of the scanline spacing.
        fit_trapezoid_sides(result_.trapezoids, result_.intervals,
                            std::sqrt(8 * config_.wall_radius * quanta_per_scanline / 10));
        for (ScanlineTrapezoid& trapezoid : result_.trapezoids) {
            limit_to_one_detail_mesh(trapezoid, trapezoid.lower, trapezoid.bottom);
            limit_to_one_detail_mesh(trapezoid, trapezoid.upper, trapezoid.top);
            trapezoid.lower = tops[trapezoid.lower];
        }
        result_.trapezoids.append_range(thin_passages);
    }

    QuantizedSpans take_spans() { return std::move(result_); }

private:
    struct EndSides {
        /// nullopt at the chunk's border.
        std::optional<FaceSide> left, right;
    };

    /// The part of a span that the trapezoids above and below it cover.
    struct Coverage {
        Interval x;
        bool has_gap = false;
    };

    static Interval quantize_interval(Interval x) {
        constexpr Interval chunk{0, quanta_per_chunk};
        const auto truncate = [](float value) { return static_cast<float>(static_cast<std::int32_t>(value)); };
        const float low = chunk.clamp(x.low);
        return {truncate(low) + (truncate(low) < low ? 1.0F : 0.0F), truncate(chunk.clamp(x.high))};
    }

    [[nodiscard]] std::vector<Coverage> measure_coverage() const {
        std::vector<Coverage> coverage(end_sides_.size());
        // Nearly every trapezoid overlaps the previous ones. Only the others are deferred and sorted.
        using Part = std::pair<std::uint32_t, Interval>;
        std::vector<Part> disjoint_parts;
        for (const ScanlineTrapezoid& trapezoid : result_.trapezoids) {
            for (const std::uint32_t span : {trapezoid.lower, trapezoid.upper}) {
                Interval& x = coverage[span].x;
                if (x.empty() || x.compute_gap(trapezoid.x) < 0) {
                    x.include(trapezoid.x);
                } else {
                    disjoint_parts.emplace_back(span, trapezoid.x);
                }
            }
        }
        for (std::size_t i = 0, count = disjoint_parts.size(); i < count; ++i) {
            const std::uint32_t span = disjoint_parts[i].first;
            if (!coverage[span].x.empty()) disjoint_parts.emplace_back(span, std::exchange(coverage[span].x, {}));
        }
        std::ranges::sort(disjoint_parts, {}, [](const Part& part) { return std::pair(part.first, part.second.low); });
        for (const auto& [span, x] : disjoint_parts) {
            coverage[span].has_gap |= !coverage[span].x.empty() && x.low >= coverage[span].x.high;
            coverage[span].x.include(x);
        }
        return coverage;
    }

    // A long slanted side would extend one detail mesh far along the boundary of the next.
    void limit_to_one_detail_mesh(ScanlineTrapezoid& trapezoid, std::uint32_t span, Interval base) const {
        constexpr float max_overhang = 2 * quanta_per_scanline;
        const auto crosses_detail_mesh_border = [&](float low, float high) {
            const DetailMeshPart* part = &result_.parts[result_.spans[span].first_part];
            while (static_cast<float>(part->end) < low) ++part;
            return static_cast<float>(part->end) < high;
        };
        if (trapezoid.x.low - base.low > max_overhang && crosses_detail_mesh_border(base.low, trapezoid.x.low))
            trapezoid.bottom.low = trapezoid.top.low = trapezoid.x.low;
        if (base.high - trapezoid.x.high > max_overhang && crosses_detail_mesh_border(trapezoid.x.high, base.high))
            trapezoid.bottom.high = trapezoid.top.high = trapezoid.x.high;
    }

    static bool has_thin_passage(Interval x, Coverage coverage) {
        constexpr float max_dead_end_length = 6 * quanta_per_scanline;
        if (coverage.x.empty()) return x.low == 0 || x.high == quanta_per_chunk || x.length() > max_dead_end_length;
        return coverage.has_gap || coverage.x.low - x.low > (x.low == 0 ? 0 : max_dead_end_length) ||
               x.high - coverage.x.high > (x.high == quanta_per_chunk ? 0 : max_dead_end_length);
    }

    const SpanChains& chains_;
    const BakeConfig& config_;
    QuantizedSpans result_;
    std::vector<EndSides> end_sides_;
    std::vector<std::uint32_t> first_spans_;
};

}  // namespace

QuantizedSpans build_quantized_spans(const SpanChains& chains, const Erosion& erosion, const BakeConfig& config,
                                     DetailMeshBuilder& detail_mesh_builder) {
    QuantizedSpanBuilder builder(chains, config);
    builder.quantize_free_intervals(erosion);
    builder.connect_spans();
    builder.split_by_detail_mesh(detail_mesh_builder);
    builder.count_interior_votes();
    builder.thicken_thin_passages();
    return builder.take_spans();
}

}  // namespace navgraph::baker
