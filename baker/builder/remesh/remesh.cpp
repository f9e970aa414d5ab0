#include "builder/remesh/remesh.hpp"

#include "builder/common/csr_vector.hpp"
#include "builder/remesh/link_ends.hpp"
#include "builder/remesh/old_polygons.hpp"
#include "builder/remesh/overhang_bsp.hpp"

namespace navgraph::baker {
namespace {

using formats::EdgeRecord;

/// Interleaves the unchanged polygons and the new ones, so that neighbours stay close in index order.
class MeshMerger {
public:
    MeshMerger(const formats::WorldHeader& world, const BuildMesh& build_mesh, const StoreyLayout& layout)
        : layout_(layout),
          result_{.detail_mesh_count = static_cast<std::uint32_t>(build_mesh.surface.detail_meshes.size()),
                  .off_mesh = build_mesh.off_mesh,
                  .component_count = build_mesh.components.count,
                  .layout = {layout.floors, layout.stairs}},
          old_(build_mesh.surface, layout.polygon_attributes),
          link_ends_(world, old_.polygons.size(), result_.off_mesh),
          overhang_bsp_builder_(build_mesh.surface, bsp_builder_) {}

    FinalMesh merge() {
        // A new polygon is compared with the old ones only if it may lie on several detail meshes or contain the end of
        // an off-mesh link.
        std::vector<std::uint32_t> detail_meshes(old_.polygons.size());
        for (std::uint32_t polygon = 0; polygon < detail_meshes.size(); ++polygon)
            detail_meshes[polygon] =
                link_ends_.has_end_in(polygon) || !overhang_bsp_builder_.get_overhangs(polygon).empty()
                    ? Triangulation::multiple_detail_meshes
                    : old_.polygons[polygon].detail_mesh;
        new_polygons_ = make_new_polygons(old_, detail_meshes);
        new_edge_indices_.assign(new_polygons_.edges.size(), no_index);
        result_.edges.reserve(old_.edges.size());

        const auto touching = CsrVector<SurfacePolygon>::group_by(
            new_polygons_.polygons, old_.polygons.size(), [&](const SurfacePolygon& polygon) {
                return old_.edge_polygons[new_polygons_.points[polygon.first_edge]];
            });
        for (std::uint32_t polygon = 0; polygon < old_.polygons.size(); ++polygon) {
            if (!old_.is_dirty(polygon)) append_old_polygon(polygon);
            for (const SurfacePolygon& new_polygon : touching[polygon]) append_new_polygon(new_polygon, polygon);
        }
        result_.bsp_nodes = bsp_builder_.take_nodes(roots_);
        for (std::size_t i = 0; i < roots_.size(); ++i)
            result_.polygons[i].detail_mesh = result_.layout.polygon_attributes[i].detail_mesh = roots_[i];
        return std::move(result_);
    }

private:
    /// `output_indices` has the final index of each of `edges` that has been appended.
    void append_edge(std::span<const EdgeRecord> edges, std::uint32_t edge, std::span<std::uint32_t> output_indices) {
        const std::uint32_t twin = edges[edge].twin == no_index ? no_index : output_indices[edges[edge].twin];
        output_indices[edge] = static_cast<std::uint32_t>(result_.edges.size());
        result_.edges.push_back({edges[edge].x, edges[edge].z, twin});
        if (twin != no_index) result_.edges[twin].twin = output_indices[edge];
    }

    void append_polygon(std::uint32_t detail_mesh, std::uint32_t edge_count, std::uint32_t source_polygon) {
        roots_.push_back(detail_mesh);
        result_.polygons.push_back(
            {.first_edge = static_cast<std::uint32_t>(result_.edges.size()), .edge_count = edge_count});
        result_.layout.polygon_attributes.push_back(layout_.polygon_attributes[source_polygon]);
    }

    void append_old_polygon(std::uint32_t index) {
        const SurfacePolygon& polygon = old_.polygons[index];
        const std::span<const EdgeRecord> outline = old_.edges.subspan(polygon.first_edge, polygon.edge_count);
        link_ends_.try_polygon(index, static_cast<std::uint32_t>(result_.polygons.size()), outline);
        append_polygon(overhang_bsp_builder_.extend_tree(polygon.detail_mesh, outline, {&index, 1}), polygon.edge_count,
                       index);
        for (std::uint32_t i = 0; i < polygon.edge_count; ++i)
            append_edge(old_.edges, polygon.first_edge + i, old_edge_indices_);
    }

    void append_new_polygon(SurfacePolygon polygon, std::uint32_t source_polygon) {
        const std::span<const EdgeRecord> outline =
            std::span(new_polygons_.edges).subspan(polygon.first_edge, polygon.edge_count);
        if (polygon.detail_mesh == Triangulation::multiple_detail_meshes) {
            old_.find_overlaps(outline, source_polygon);
            polygon.detail_mesh = old_.get_borders().empty() ? old_.find_centre_detail_mesh(outline)
                                                             : bsp_builder_.build_tree(old_.get_borders());
            polygon.detail_mesh =
                overhang_bsp_builder_.extend_tree(polygon.detail_mesh, outline, old_.get_overlapped_polygons());
            for (const std::uint32_t overlapped : old_.get_overlapped_polygons())
                if (old_.is_dirty(overlapped))
                    link_ends_.try_polygon(overlapped, static_cast<std::uint32_t>(result_.polygons.size()), outline);
        }
        append_polygon(polygon.detail_mesh, polygon.edge_count, source_polygon);
        for (std::uint32_t i = 0; i < polygon.edge_count; ++i) {
            const std::uint32_t old_edge = new_polygons_.points[polygon.first_edge + i];
            const std::uint32_t old_twin = old_.edges[old_edge].twin;
            const EdgeRecord& end = outline[i + 1 < polygon.edge_count ? i + 1 : 0];
            const bool borders_old_polygon = outline[i].twin == no_index && old_twin != no_index &&
                                             old_.edges[old_twin].x == end.x && old_.edges[old_twin].z == end.z &&
                                             !old_.is_dirty(old_.edge_polygons[old_twin]);
            if (borders_old_polygon) {
                append_edge(old_.edges, old_edge, old_edge_indices_);
            } else {
                append_edge(new_polygons_.edges, polygon.first_edge + i, new_edge_indices_);
            }
        }
    }

    const StoreyLayout& layout_;
    FinalMesh result_;
    OldPolygons old_;
    LinkEndRemapper link_ends_;
    DetailMeshBspBuilder bsp_builder_{result_.detail_mesh_count};
    OverhangBspBuilder overhang_bsp_builder_;
    /// The detail mesh or BSP node of each final polygon.
    std::vector<std::uint32_t> roots_;
    ConvexPolygons new_polygons_;
    std::vector<std::uint32_t> old_edge_indices_ = std::vector<std::uint32_t>(old_.edges.size(), no_index),
                               new_edge_indices_;
};

}  // namespace

FinalMesh remesh(const formats::WorldHeader& world, const BuildMesh& build_mesh, const StoreyLayout& layout) {
    return MeshMerger(world, build_mesh, layout).merge();
}

}  // namespace navgraph::baker
