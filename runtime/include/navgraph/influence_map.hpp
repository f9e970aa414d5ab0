#pragma once

#include <span>

#include <navgraph/node_graph.hpp>

namespace navgraph {

class MovementRange;

/// How a source's influence decreases from its position to its radius.
enum class Falloff : std::uint8_t { linear, quadratic, none };

struct InfluenceSource {
    Vec3 position;
    /// The strength may be negative.
    float strength = 1;
    /// The radius is a walking distance in metres.
    float radius = 10;
    Falloff falloff = Falloff::linear;
};

/// One value per node, initially 0. NodeQuery::add_influence adds sources to it. Threads may share a map while none
/// modifies it.
class InfluenceMap {
public:
    /// `nodes` must outlive the result. Only this call allocates.
    static Result<InfluenceMap> create(const NodeGraph& nodes) noexcept;

    /// Returns the values, indexed by NodeId.
    [[nodiscard]] std::span<const float> values() const noexcept { return values_; }
    [[nodiscard]] std::span<float> values() noexcept { return values_; }

    void clear() noexcept;
    /// Applies `seconds` of exponential decay, in which values halve every `half_life` seconds.
    Status decay(float seconds, float half_life) noexcept;
    /// Adds `weight` times `other`, which must be a map of the same NodeGraph. A weight of -1 subtracts it.
    Status add(const InfluenceMap& other, float weight = 1) noexcept;

    /// These find the node of `range` with the highest or the lowest value. Ties go to the node that is cheapest to
    /// reach.
    [[nodiscard]] Status highest_in(const MovementRange& range, NodeId& node) const noexcept;
    [[nodiscard]] Status lowest_in(const MovementRange& range, NodeId& node) const noexcept;

    /// For internal use.
    [[nodiscard]] const detail::NodeData* nodes() const noexcept { return nodes_; }

private:
    explicit InfluenceMap(const detail::NodeData& nodes) noexcept;
    Status find_extremum(const MovementRange& range, float sign, NodeId& node) const noexcept;

    const detail::NodeData* nodes_;
    detail::Array<float> values_;
};

}  // namespace navgraph
