#include "builder/triangulate/chunk_mesh.hpp"
#include "builder/triangulate/one_ring.hpp"

namespace navgraph::baker {
namespace {

using Kind = ConstraintEdge::Kind;

class ContourSimplifier {
public:
    ContourSimplifier(ChunkMesh& mesh, const SpanChains& chains, const BakeConfig& config,
                      const ObstacleVertexGrid* obstacle_vertices)
        : mesh_(mesh),
          chains_(chains),
          obstacle_vertices_(obstacle_vertices),
          // Including chord and rounding errors, the agent stays at least its radius less 5 cm from a wall.
          outward_tolerance_(std::min(0.22F * quanta_per_scanline, config.to_quanta(0.022F)) *
                             (obstacle_vertices != nullptr ? 1 : 0.6F)),
          inward_tolerance_((obstacle_vertices != nullptr ? 0.55F : 0.2F) * quanta_per_scanline) {}

    void simplify() {
        simplify_constraints(mesh_, [&](const OneRing& one_ring) {
            return is_within_tolerance(one_ring.incoming_edge, one_ring.outgoing_edges[0]);
        });
    }

private:
    /// Returns whether merging the edges `first` and `second` keeps all the vertices that they replaced within
    /// tolerance.
    [[nodiscard]] bool is_within_tolerance(std::uint32_t first, std::uint32_t second) const {
        const Point from = mesh_.get_origin(first);
        const Point to = mesh_.get_origin(Triangulation::get_next(second));
        const Kind kind = mesh_.constraints[mesh_.edges[first].constraint].kind;
        if (kind == Kind::external_portal) return orient2d(from, to, mesh_.get_origin(second)) == 0;
        const auto get_offset = [&](Point point) {
            return Vec2{static_cast<float>(point.x - from.x), static_cast<float>(point.z - from.z)};
        };
        const Vec2 direction = get_offset(to);
        const float edge_length = length(direction);
        if (edge_length == 0) return false;
        const bool may_cut_corner = kind == Kind::boundary && obstacle_vertices_ != nullptr;
        const float outward_tolerance = kind == Kind::boundary ? outward_tolerance_ : inward_tolerance_;
        const Interval lateral_range{-inward_tolerance_ * edge_length,
                                     (may_cut_corner ? 1.4F * quanta_per_scanline : outward_tolerance) * edge_length};
        const Interval forward_range = Interval{0, edge_length * edge_length}.inflate(inward_tolerance_ * edge_length);
        float max_outward = 0;
        const auto is_point_within_tolerance = [&](Point point) {
            const float lateral = cross(direction, get_offset(point));
            const float forward = dot(direction, get_offset(point));
            max_outward = std::max(max_outward, lateral);
            return lateral_range.clamp(lateral) == lateral && forward_range.clamp(forward) == forward;
        };
        return mesh_.all_replaced_points_satisfy(first, second, is_point_within_tolerance) &&
               (max_outward <= outward_tolerance * edge_length || has_clearance(first, second));
    }

    // Between scanlines the boundary is conservative, so the capsules themselves may allow a much larger shortcut.
    [[nodiscard]] bool has_clearance(std::uint32_t first, std::uint32_t second) const {
        Interval heights;
        const auto add_origin = [&](std::uint32_t edge) {
            const Vec2 position{static_cast<float>(mesh_.get_origin(edge).x),
                                static_cast<float>(mesh_.get_origin(edge).z)};
            heights.include(chains_.get_height(*mesh_.vertex_spans[mesh_.edges[edge].from]->chain, position.x));
            return position;
        };
        const Vec2 from = add_origin(first);
        const Vec2 to = add_origin(Triangulation::get_next(second));
        add_origin(second);
        return obstacle_vertices_->is_segment_clear(from, to, heights);
    }

    ChunkMesh& mesh_;
    const SpanChains& chains_;
    const ObstacleVertexGrid* obstacle_vertices_;
    /// In quanta: how far a contour may move into blocked space, and into free space.
    float outward_tolerance_, inward_tolerance_;
};

}  // namespace

void simplify_contours(ChunkMesh& mesh, const SpanChains& chains, const BakeConfig& config,
                       const ObstacleVertexGrid* obstacle_vertices) {
    ContourSimplifier(mesh, chains, config, obstacle_vertices).simplify();
}

}  // namespace navgraph::baker
