#include "export/render_mesh.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include <fmt/format.h>

#include "graph/graph_data.hpp"
#include "navmesh/nav_mesh_view.hpp"

namespace navgraph::baker {
namespace {

using ConvexOutline = std::vector<Vec2>;
using DetailTriangle = std::array<Vec3, 3>;

constexpr std::size_t max_render_triangle_count = 300'000;
constexpr float min_sample_spacing = 0.25F;

/// Clips a convex polygon to the left of the line through `from` along `direction`.
void clip_to_left_half_plane(ConvexOutline& polygon, Vec2 from, Vec2 direction, ConvexOutline& scratch) {
    scratch.clear();
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Vec2 a = polygon[i], b = polygon[(i + 1) % polygon.size()];
        const float side_a = cross(direction, a - from), side_b = cross(direction, b - from);
        if (side_a >= 0) scratch.push_back(a);
        if ((side_a > 0 && side_b < 0) || (side_a < 0 && side_b > 0))
            scratch.push_back(a + (b - a) * (side_a / (side_a - side_b)));
    }
    polygon.swap(scratch);
}

float compute_outline_area(const ConvexOutline& polygon) {
    float double_area = 0;
    for (std::size_t i = 2; i < polygon.size(); ++i)
        double_area += cross(polygon[i - 1] - polygon[0], polygon[i] - polygon[0]);
    return double_area / 2;
}

float interpolate_height(const DetailTriangle& triangle, Vec2 point) {
    const auto& [a, b, c] = triangle;
    const Vec3 normal = cross(b - a, c - a);
    return std::clamp(a.y - dot(plan(normal), point - plan(a)) / normal.y, std::min({a.y, b.y, c.y}),
                      std::max({a.y, b.y, c.y}));
}

class RenderMeshBuilder {
public:
    explicit RenderMeshBuilder(const Graph& graph) : view_(graph.data().surface), floors_(graph.floors().size()) {
        std::size_t triangle_count = 0;
        for (std::uint32_t detail_mesh = 0; detail_mesh < get_heights().get_meshes().size(); ++detail_mesh)
            get_heights().for_each_triangle(detail_mesh, [&](Vec3, Vec3, Vec3) { ++triangle_count; });
        is_coarse_ = triangle_count > max_render_triangle_count;
        float area = 0;
        for (const Floor& floor : graph.floors()) area += floor.area;
        sample_spacing_ = std::max(min_sample_spacing, std::sqrt(area / max_render_triangle_count));
    }

    std::vector<FloorRenderMesh> build_meshes() && {
        for (polygon_ = 0; polygon_ < view_.mesh->polygons.size(); ++polygon_) {
            ConvexOutline outline;
            for (const detail::Edge& edge : view_.mesh->get_edges(polygon_)) outline.push_back(edge.from);
            add_polygon(view_.get_attributes(polygon_).detail_mesh, std::move(outline));
            add_boundary_edges();
        }
        return std::move(floors_);
    }

private:
    [[nodiscard]] const detail::DetailMeshSet& get_heights() const { return view_.surface->detail_meshes; }
    [[nodiscard]] const detail::DetailMesh& get_detail_mesh() const { return get_heights().get_meshes()[detail_mesh_]; }
    FloorRenderMesh& get_floor_mesh() { return floors_[view_.get_attributes(polygon_).floor]; }

    /// Splits the polygon by the BSP that selects its detail meshes.
    void add_polygon(std::uint32_t bsp_reference, ConvexOutline outline) {
        std::vector<std::pair<std::uint32_t, ConvexOutline>> stack;
        stack.emplace_back(bsp_reference, std::move(outline));
        while (!stack.empty()) {
            std::tie(detail_mesh_, outline_) = std::move(stack.back());
            stack.pop_back();
            if (compute_outline_area(outline_) <= 0) continue;
            if (const detail::DetailMeshBspNode* bsp_node = get_heights().get_bsp_node(detail_mesh_)) {
                for (const std::size_t side : {0, 1}) {
                    stack.emplace_back(bsp_node->children[side], outline_);
                    clip_to_left_half_plane(stack.back().second, bsp_node->point,
                                            bsp_node->direction * (side == 0 ? -1.0F : 1.0F), scratch_);
                }
            } else if (get_detail_mesh().bins_per_side == 0) {
                add_flat_outline();
            } else if (is_coarse_ || !add_detail_triangles()) {
                add_sampled_grid();
            }
        }
    }

    [[nodiscard]] Bounds compute_outline_bounds() const {
        Bounds box = empty_bounds;
        for (const Vec2 vertex : outline_) box = including(box, at_height(vertex, 0));
        return box;
    }

    template <class GetHeight>
    void add_outline(const ConvexOutline& polygon, GetHeight get_height) {
        if (polygon.size() < 3) return;
        FloorRenderMesh& mesh = get_floor_mesh();
        const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
        for (const Vec2 vertex : polygon) mesh.vertices.push_back(at_height(vertex, get_height(vertex)));
        mesh.attribute_indices.resize(mesh.vertices.size(), view_.mesh->polygons[polygon_].attribute_index);
        for (std::uint32_t i = 2; i < polygon.size(); ++i)
            mesh.indices.insert(mesh.indices.end(), {first, first + i, first + i - 1});
    }

    void add_flat_outline() {
        add_outline(outline_, [&](Vec2) { return get_detail_mesh().low; });
    }

    /// Clips the detail mesh's triangles to the outline, which keeps treads flat. Returns false if they do not cover
    /// it.
    bool add_detail_triangles() {
        if (detail_mesh_ != cached_detail_mesh_) {
            cached_detail_mesh_ = detail_mesh_;
            triangles_.clear();
            get_heights().for_each_triangle(detail_mesh_,
                                            [&](Vec3 a, Vec3 b, Vec3 c) { triangles_.push_back({a, b, c}); });
        }
        FloorRenderMesh& mesh = get_floor_mesh();
        const std::size_t vertex_count = mesh.vertices.size(), index_count = mesh.indices.size();
        const Bounds box = compute_outline_bounds();
        float covered_area = 0;
        for (const DetailTriangle& triangle : triangles_) {
            const auto& [a, b, c] = triangle;
            if (std::max({a.x, b.x, c.x}) < box.min.x || std::min({a.x, b.x, c.x}) > box.max.x ||
                std::max({a.z, b.z, c.z}) < box.min.z || std::min({a.z, b.z, c.z}) > box.max.z ||
                cross(plan(b - a), plan(c - a)) <= 0)
                continue;
            fragment_ = outline_;
            for (std::size_t i = 0; i < 3; ++i)
                clip_to_left_half_plane(fragment_, plan(triangle[i]), plan(triangle[(i + 1) % 3] - triangle[i]),
                                        scratch_);
            if (compute_outline_area(fragment_) < 1e-6F) continue;
            covered_area += compute_outline_area(fragment_);
            add_outline(fragment_, [&](Vec2 point) { return interpolate_height(triangle, point); });
        }
        if (get_detail_mesh().has_base_plane) add_flat_outline();
        if (get_detail_mesh().has_base_plane || covered_area > 0.98F * compute_outline_area(outline_)) return true;
        mesh.vertices.resize(vertex_count);
        mesh.attribute_indices.resize(vertex_count);
        mesh.indices.resize(index_count);
        return false;
    }

    /// Clips the outline to a global grid, so that adjacent polygons share their samples.
    void add_sampled_grid() {
        const Bounds box = compute_outline_bounds();
        const auto get_grid_line = [&](std::int64_t index) { return static_cast<float>(index) * sample_spacing_; };
        const auto get_first_cell = [&](float low) {
            return static_cast<std::int64_t>(std::floor(low / sample_spacing_));
        };
        for (std::int64_t row = get_first_cell(box.min.z); get_grid_line(row) < box.max.z; ++row) {
            strip_ = outline_;
            clip_to_left_half_plane(strip_, {0, get_grid_line(row)}, {1, 0}, scratch_);
            clip_to_left_half_plane(strip_, {0, get_grid_line(row + 1)}, {-1, 0}, scratch_);
            for (std::int64_t column = get_first_cell(box.min.x); get_grid_line(column) < box.max.x; ++column) {
                fragment_ = strip_;
                clip_to_left_half_plane(fragment_, {get_grid_line(column), 0}, {0, -1}, scratch_);
                clip_to_left_half_plane(fragment_, {get_grid_line(column + 1), 0}, {0, 1}, scratch_);
                add_outline(fragment_, [&](Vec2 point) { return get_heights().get_height(detail_mesh_, point); });
            }
        }
    }

    void add_boundary_edges() {
        const std::span<const detail::Edge> edges = view_.mesh->get_edges(polygon_);
        for (std::size_t i = 0; i < edges.size(); ++i) {
            if (edges[i].neighbour != no_index) continue;
            const Vec2 from = edges[i].from, direction = edges[(i + 1) % edges.size()].from - from;
            const detail::HeightRange range = view_.get_height_range(polygon_);
            const int segment_count =
                range.low == range.high ? 1 : 1 + static_cast<int>(length(direction) / sample_spacing_);
            for (int segment = 0; segment < segment_count; ++segment)
                for (const int end : {segment, segment + 1})
                    get_floor_mesh().outline.push_back(view_.project_to_surface(
                        polygon_, from + direction * (static_cast<float>(end) / static_cast<float>(segment_count))));
        }
    }

    detail::NavMeshView view_;
    std::vector<FloorRenderMesh> floors_;
    bool is_coarse_ = false;
    float sample_spacing_ = min_sample_spacing;
    std::uint32_t polygon_ = 0, detail_mesh_ = 0, cached_detail_mesh_ = no_index;
    std::vector<DetailTriangle> triangles_;
    ConvexOutline outline_, strip_, fragment_, scratch_;
};

}  // namespace

std::vector<FloorRenderMesh> build_render_meshes(const Graph& graph) { return RenderMeshBuilder(graph).build_meshes(); }

std::string format_floor_title(const Graph& graph, std::uint32_t floor) {
    const std::string_view name = graph.floors()[floor].name;
    return fmt::format("Floor {}{}{}", floor, name.empty() ? "" : ": ", name);
}

}  // namespace navgraph::baker
