#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <navgraph/assert.hpp>

namespace navgraph::baker {

/// Union-find over the integers in [0, `count`). Threads may share it while no set contains items of two threads.
class DisjointSets {
public:
    explicit DisjointSets(std::size_t count) : ranks_(count), parents_(count) {
        for (std::uint32_t item = 0; item < count; ++item) parents_[item] = item;
    }

    /// Merges the sets of `a` and `b`, by rank.
    void unite(std::uint32_t a, std::uint32_t b) {
        a = find(a);
        b = find(b);
        if (a == b) return;
        if (ranks_[a] > ranks_[b]) std::swap(a, b);
        parents_[a] = b;
        if (ranks_[a] == ranks_[b]) ++ranks_[b];
    }

    /// A cheaper `unite`, valid while nothing has been united and no item is attached to `item`. It replaces any
    /// previous parent of `item`.
    void attach(std::uint32_t item, std::uint32_t root) { parents_[item] = root; }

    /// Returns the representative of the set that contains `item`.
    std::uint32_t find(std::uint32_t item) {
        NAVGRAPH_ASSERT(item < parents_.size());
        // Path halving.
        while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
        return item;
    }

    struct Partition {
        /// The set index of each item. Sets are numbered in the order of their first items.
        std::vector<std::uint32_t> labels;
        std::uint32_t count = 0;
    };

    [[nodiscard]] Partition make_partition() {
        Partition result{std::vector<std::uint32_t>(parents_.size(), UINT32_MAX)};
        for (std::uint32_t item = 0; item < parents_.size(); ++item) {
            std::uint32_t& label = result.labels[find(item)];
            if (label == UINT32_MAX) label = result.count++;
            result.labels[item] = label;
        }
        return result;
    }

private:
    std::vector<std::uint8_t> ranks_;
    std::vector<std::uint32_t> parents_;
};

using Partition = DisjointSets::Partition;

}  // namespace navgraph::baker
