#pragma once

#include <cstdint>
#include <span>

#include <navgraph/formats/heights_section.hpp>
#include <navgraph/formats/seams_section.hpp>
#include <navgraph/formats/world_section.hpp>

#include "core/csr_array.hpp"
#include "core/geometry.hpp"
#include "core/load_error.hpp"
#include "core/task_scheduler.hpp"

namespace navgraph::detail {

struct HeightRange {
    float low = 0, high = 0;
};

/// A quantized vertex, relative to `DetailMesh::origin`.
struct DetailVertex {
    std::uint16_t x = 0, y = 0, z = 0;

    [[nodiscard]] Vec3 to_vec3() const { return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)}; }
};

/// The triangles (a, b, c) and (c, d, a), as vertex indices local to their detail mesh. An unpaired triangle has d
/// equal to c.
using Quad = std::array<std::uint16_t, 4>;

struct DetailMesh : HeightRange {
    /// The quads are sorted into a square grid of bins. 0 if there are no quads.
    std::uint16_t bins_per_side = 0;
    bool has_base_plane = true;
    /// The height quantum is 2^`height_shift` millimetres. The shift is 0 unless the vertices span over 65 m of height.
    std::uint8_t height_shift = 0;
    std::uint32_t first_bin = 0, first_vertex = 0, first_quad = 0;
    formats::HeightVertex origin;
    Vec2 bins_per_unit;
    /// In height quanta. Triangles are ignored where they are higher.
    float max_local_height = 0;
};

/// A 2D BSP node. `children` is the right and then the left child, each a detail mesh or a BSP node.
struct DetailMeshBspNode : HeightRange {
    Vec2 point, direction;
    std::array<std::uint32_t, 2> children{};
};

/// Gives the surface height at any point of a polygon. A `detail_mesh` index may also refer to a BSP node, except where
/// noted.
class DetailMeshSet {
public:
    /// Builds a set without BSP nodes. The spans must satisfy the postconditions of formats::read_heights, and are not
    /// needed afterwards.
    [[nodiscard]] static Result<DetailMeshSet> create(std::span<const formats::DetailMeshRecord> records,
                                                      std::span<const formats::HeightVertex> vertices,
                                                      std::span<const formats::HeightTriangle> triangles,
                                                      const formats::WorldHeader& world, const Allocator& allocator,
                                                      TaskScheduler scheduler = {}) noexcept;
    /// Returns `meshes` with the BSP nodes of the serialized `section`, which it validates.
    [[nodiscard]] static Result<DetailMeshSet> add_bsp_nodes(DetailMeshSet meshes, std::span<const std::byte> section,
                                                             const formats::WorldHeader& world) noexcept;

    [[nodiscard]] std::span<const DetailMesh> get_meshes() const noexcept { return meshes_; }
    /// Returns the number of detail meshes plus the number of BSP nodes.
    [[nodiscard]] std::size_t get_index_count() const noexcept { return meshes_.size() + bsp_nodes_.size(); }
    /// Returns null if the index refers to a detail mesh.
    [[nodiscard]] const DetailMeshBspNode* get_bsp_node(std::uint32_t detail_mesh) const noexcept {
        return detail_mesh < meshes_.size() ? nullptr : &bsp_nodes_[detail_mesh - meshes_.size()];
    }
    [[nodiscard]] HeightRange get_height_range(std::uint32_t detail_mesh) const noexcept {
        if (detail_mesh < meshes_.size()) return meshes_[detail_mesh];
        return bsp_nodes_[detail_mesh - meshes_.size()];
    }
    /// Descends the BSP tree, and returns the detail mesh at `point`.
    [[nodiscard]] std::uint32_t resolve_detail_mesh(std::uint32_t detail_mesh, Vec2 point) const noexcept {
        while (const DetailMeshBspNode* bsp_node = get_bsp_node(detail_mesh))
            detail_mesh = bsp_node->children[cross(bsp_node->direction, point - bsp_node->point) > 0 ? 1 : 0];
        return detail_mesh;
    }
    [[nodiscard]] float get_height(std::uint32_t detail_mesh, Vec2 point) const noexcept {
        detail_mesh = resolve_detail_mesh(detail_mesh, point);
        return meshes_[detail_mesh].bins_per_side == 0 ? meshes_[detail_mesh].low
                                                       : interpolate_height(meshes_[detail_mesh], point);
    }
    /// Calls `visit(a, b, c)` for each triangle in world space, for drawing. `detail_mesh` must not be a BSP node.
    template <class Visitor>
    void for_each_triangle(std::uint32_t detail_mesh, Visitor visit) const {
        const auto get_vertex = [&](std::uint16_t i) {
            return to_world(meshes_[detail_mesh], vertices_[meshes_[detail_mesh].first_vertex + i]);
        };
        for (const auto [a, b, c, d] : get_quads(detail_mesh)) {
            visit(get_vertex(a), get_vertex(b), get_vertex(c));
            if (d != c) visit(get_vertex(c), get_vertex(d), get_vertex(a));
        }
    }
    /// Returns false where the height is extrapolated from the nearest triangle. `detail_mesh` must not be a BSP node.
    [[nodiscard]] bool has_height_data(std::uint32_t detail_mesh, Vec2 point) const noexcept {
        return meshes_[detail_mesh].has_base_plane || meshes_[detail_mesh].bins_per_side == 0 ||
               is_inside_triangle(meshes_[detail_mesh], point);
    }

private:
    explicit DetailMeshSet(const Allocator& allocator) noexcept
        : meshes_(allocator), bsp_nodes_(allocator), vertices_(allocator), quads_(allocator), bins_(allocator) {}

    [[nodiscard]] LoadError build_meshes(std::span<const formats::DetailMeshRecord> records,
                                         std::span<const formats::HeightVertex> vertices,
                                         std::span<const formats::HeightTriangle> triangles,
                                         const formats::WorldHeader& world, TaskScheduler scheduler) noexcept;
    [[nodiscard]] std::span<const Quad> get_quads(std::uint32_t detail_mesh) const noexcept {
        const std::size_t end = detail_mesh + 1 < meshes_.size() ? meshes_[detail_mesh + 1].first_quad : quads_.size();
        return {quads_.data() + meshes_[detail_mesh].first_quad, quads_.data() + end};
    }
    [[nodiscard]] Vec2 to_local(const DetailMesh& detail_mesh, Vec2 point) const noexcept;
    [[nodiscard]] Vec3 to_world(const DetailMesh& detail_mesh, DetailVertex vertex) const noexcept;
    /// `point` and the result are in the detail mesh's local coordinates.
    [[nodiscard]] HeightProbe probe_triangles(const DetailMesh& detail_mesh, Vec2 point) const noexcept;
    void probe_edges(const DetailMesh& detail_mesh, Vec2 point, HeightProbe& probe) const noexcept;
    [[nodiscard]] bool is_inside_triangle(const DetailMesh& detail_mesh, Vec2 point) const noexcept;
    [[nodiscard]] float interpolate_height(const DetailMesh& detail_mesh, Vec2 world_point) const noexcept;
    [[nodiscard]] bool fill_bins(std::size_t bin_count, TaskScheduler scheduler) noexcept;

    Array<DetailMesh> meshes_;
    Array<DetailMeshBspNode> bsp_nodes_;
    Array<DetailVertex> vertices_;
    Array<Quad> quads_;
    CsrArray<std::uint16_t> bins_;
    Vec2 origin_;
    double units_per_metre_ = 1;
};

/// In metres. Rounding can put a detail mesh's triangles this far above its recorded `high`.
inline constexpr float detail_height_tolerance = 0.25F;

}  // namespace navgraph::detail
