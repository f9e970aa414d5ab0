// A 3D grid of checksums would cost one byte per cell. Slabs, which are intervals along each of the three axes, cost
// one byte per interval. A change alters the checksums by the same total on every axis, which identifies the intervals
// that belong to one change.
#include <algorithm>
#include <cmath>
#include <map>

#include "pipeline/level_digest.hpp"

namespace navgraph::baker {
namespace {

/// An interval of an axis and the total change of its slab checksums.
struct ChangedInterval {
    float from = 0, to = 0;
    std::uint8_t difference = 0;

    [[nodiscard]] ChangedInterval merged_with(const ChangedInterval& other) const {
        return {std::min(from, other.from), std::max(to, other.to),
                static_cast<std::uint8_t>(difference + other.difference)};
    }
};

std::vector<ChangedInterval> find_changed_slabs(const RecordedSlabs& recorded, const AxisChecksums& current) {
    const std::int64_t thickness = recorded.thickness;
    std::map<std::int64_t, std::uint8_t> differences;
    for (std::int32_t bin = current.first; bin <= current.last; ++bin) {
        const std::int64_t offset = std::int64_t{bin} - recorded.start;
        differences[(offset < 0 ? offset - thickness + 1 : offset) / thickness] += current.get_checksum(bin);
    }
    for (std::size_t slab = 0; slab < recorded.sums.size(); ++slab)
        differences[static_cast<std::int64_t>(slab)] -= recorded.sums[slab];
    std::vector<ChangedInterval> slabs;
    for (const auto& [slab, difference] : differences) {
        const auto from = static_cast<float>(recorded.start + slab * thickness);
        if (difference != 0) slabs.push_back({from, from + static_cast<float>(thickness), difference});
    }
    return slabs;
}

std::vector<ChangedInterval> group_intervals(const std::vector<ChangedInterval>& slabs) {
    // The faces of one object are at most a few metres apart.
    constexpr float max_group_gap = 4;
    std::vector<ChangedInterval> groups;
    for (const ChangedInterval& slab : slabs) {
        if (groups.empty() || slab.from > groups.back().to + max_group_gap)
            groups.push_back(slab);
        else
            groups.back() = groups.back().merged_with(slab);
    }
    return groups;
}

/// Returns the shortest prefix of `slabs` whose differences sum to `difference`.
template <class Slabs>
std::optional<ChangedInterval> find_matching_prefix(const Slabs& slabs, std::uint8_t difference) {
    std::optional<ChangedInterval> interval;
    for (const ChangedInterval& slab : slabs) {
        interval = interval ? interval->merged_with(slab) : slab;
        if (interval->difference == difference) return interval;
    }
    return std::nullopt;
}

/// Returns the interval whose checksum changed by `difference`, or the union of all changed intervals if there is none.
ChangedInterval find_matching_interval(const std::vector<ChangedInterval>& slabs, std::uint8_t difference) {
    const std::vector<ChangedInterval> groups = group_intervals(slabs);
    if (const auto group = std::ranges::find(groups, difference, &ChangedInterval::difference); group != groups.end())
        return *group;
    // Changes on adjacent storeys merge into one group. With many slabs, however, a prefix could match by chance.
    constexpr std::size_t max_prefix_search_count = 8;
    if (slabs.size() <= max_prefix_search_count) {
        if (const auto interval = find_matching_prefix(slabs, difference)) return *interval;
        if (const auto interval = find_matching_prefix(std::vector(slabs.rbegin(), slabs.rend()), difference))
            return *interval;
    }
    return slabs.front().merged_with(slabs.back());
}

}  // namespace

std::array<RecordedSlabs, 3> record_slabs(const LevelDigest& digest) {
    std::array<RecordedSlabs, 3> slabs;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const AxisChecksums& sums = digest.axes[axis];
        if (!sums.is_usable()) continue;
        const std::int32_t extent = sums.last - sums.first + 1;
        // Both the count and the thickness of slabs grow with the level. The Y axis is finer because it identifies the
        // storey.
        const auto thickness = static_cast<std::int32_t>(std::ceil(std::sqrt(extent) / (axis == 1 ? 8 : 5)));
        slabs[axis] = {sums.first, static_cast<std::uint32_t>(thickness)};
        slabs[axis].sums.resize(static_cast<std::size_t>((extent + thickness - 1) / thickness));
        for (std::int32_t i = 0; i < extent; ++i) slabs[axis].sums[i / thickness] += sums.get_checksum(sums.first + i);
    }
    return slabs;
}

std::vector<Bounds> locate_changes(const std::array<RecordedSlabs, 3>& recorded, const LevelDigest& digest) {
    std::array<std::vector<ChangedInterval>, 3> slabs;
    std::vector<ChangedInterval> changes;
    std::size_t primary_axis = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const AxisChecksums& sums = digest.axes[axis];
        if (recorded[axis].sums.empty() || !sums.is_usable()) return {};
        slabs[axis] = find_changed_slabs(recorded[axis], sums);
        if (slabs[axis].empty()) return {};
        // The axis with the most groups distinguishes the most changes.
        if (std::vector<ChangedInterval> groups = group_intervals(slabs[axis]); groups.size() > changes.size()) {
            changes = std::move(groups);
            primary_axis = axis;
        }
    }
    std::vector<Bounds> boxes;
    for (const ChangedInterval& change : changes) {
        const auto get_interval = [&](std::size_t axis) {
            return axis == primary_axis ? change : find_matching_interval(slabs[axis], change.difference);
        };
        const ChangedInterval x = get_interval(0), y = get_interval(1), z = get_interval(2);
        boxes.push_back({{x.from, y.from, z.from}, {x.to, y.to, z.to}});
    }
    return boxes;
}

}  // namespace navgraph::baker
