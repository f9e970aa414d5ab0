#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <navgraph/formats/world.hpp>
#include <navgraph/memory.hpp>
#include <navgraph/status.hpp>

namespace navgraph {
namespace detail {
struct GraphData;
}

/// A baked level. Its query results never change, and any number of threads may read it concurrently. It must outlive
/// every object created from it, but it may be moved while they exist.
class Graph {
public:
    /// Validates and decodes `bytes`, which are not needed afterwards. Corrupt input returns an error and never
    /// crashes. Queries and all other objects created from the graph use `allocator`.
    static Result<Graph> load(std::span<const std::byte> bytes, const Allocator& allocator = {}) noexcept;

    /// Frees the serialized nodes, for a game that uses only Query. NodeGraph::load fails afterwards, but an existing
    /// NodeGraph stays valid. This must not run concurrently with NodeGraph::load.
    void forget_nodes() noexcept;

    [[nodiscard]] const Agent& agent() const noexcept;
    [[nodiscard]] const Lattice& lattice() const noexcept;
    /// Returns the bounds of the walkable surface.
    [[nodiscard]] Bounds bounds() const noexcept;
    [[nodiscard]] std::span<const Area> areas() const noexcept;
    [[nodiscard]] std::span<const Floor> floors() const noexcept;
    [[nodiscard]] std::span<const Stairs> stairs() const noexcept;
    [[nodiscard]] std::span<const OffMeshLink> off_mesh_links() const noexcept;
    /// Returns the number of components. Within a component, every point can reach every other.
    [[nodiscard]] std::uint32_t component_count() const noexcept;
    /// These return the size of the NodeGraph without decoding it. A two-way link counts once.
    [[nodiscard]] std::uint32_t node_count() const noexcept;
    [[nodiscard]] std::uint32_t link_count() const noexcept;
    /// Returns the file's record of the bake's inputs, which is empty if the file has none.
    [[nodiscard]] std::span<const std::byte> provenance() const noexcept;
    [[nodiscard]] const Allocator& allocator() const noexcept;

    /// For internal use.
    [[nodiscard]] const detail::GraphData& data() const noexcept { return *data_; }

private:
    explicit Graph(detail::UniquePtr<detail::GraphData> data) noexcept : data_(std::move(data)) {}

    detail::UniquePtr<detail::GraphData> data_;
};

}  // namespace navgraph
