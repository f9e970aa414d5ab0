#pragma once

#include <array>
#include <cstdint>

#include <navgraph/formats/vec.hpp>

namespace navgraph::detail {

/// A modification of a filter or of obstacles.
struct Change {
    std::uint64_t revision_before = 0;
    /// Contains all the surface whose cost changed.
    Bounds bounds;
    bool raises_cost = false, lowers_cost = false;
};

/// A ring buffer of the most recent changes, which lets followers and flow fields react only to nearby ones.
template <std::size_t capacity>
class ChangeLog {
public:
    /// Equal revisions mean equal contents.
    [[nodiscard]] std::uint64_t get_revision() const { return revision_; }

    /// `revision` must differ from the current one.
    void record_change(std::uint64_t revision, const Bounds& bounds, bool raises_cost, bool lowers_cost) {
        changes_[change_count_++ % capacity] = {revision_, bounds, raises_cost, lowers_cost};
        revision_ = revision;
    }

    /// Calls `visit(change)` for each change after `since_revision`. Returns false, with no calls, if that revision is
    /// not in the log.
    template <class Visitor>
    bool for_each_change_since(std::uint64_t since_revision, Visitor visit) const {
        std::size_t first = change_count_;
        for (std::uint64_t earlier = revision_; earlier != since_revision;) {
            if (first == 0 || change_count_ - first == capacity) return false;
            earlier = changes_[--first % capacity].revision_before;
        }
        for (; first < change_count_; ++first) visit(changes_[first % capacity]);
        return true;
    }

private:
    std::uint64_t revision_ = 0;
    std::array<Change, capacity> changes_;
    std::size_t change_count_ = 0;
};

}  // namespace navgraph::detail
