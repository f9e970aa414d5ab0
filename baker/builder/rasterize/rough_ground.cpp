#include "builder/rasterize/rough_ground.hpp"

#include <navgraph/assert.hpp>

#include "builder/rasterize/facet_grid.hpp"

namespace navgraph::baker {
namespace {

/// A window is 2 x 2 cells, about the size of a foot. Facets must cover this many cells' worth of it.
constexpr double min_window_coverage = 2;
/// With this many facets a cell, resampling at least halves the triangle count.
constexpr double min_dense_facet_count = 4;
/// Sloped facets must cover this fraction of a block. Less is trim or a chamfer, which `add_bevels` handles exactly.
constexpr float min_block_coverage = 0.25F;

bool is_level(Vec3 normal) { return dot(plan(normal), plan(normal)) <= 1e-6F * normal.y * normal.y; }

/// Calls `visit(column, row, fraction)` for blocks along a facet, in grid coordinates. The fractions sum to at most 1.
template <class Visitor>
void sample_blocks(const Triangle& facet, int blocks_per_side, Visitor visit) {
    std::array<Vec2, 3> points{plan(facet.a), plan(facet.b), plan(facet.c)};
    const auto get_squared_length = [&](std::size_t i) {
        return detail::squared_distance(points[i], points[(i + 1) % 3]);
    };
    std::size_t longest = get_squared_length(1) > get_squared_length(0) ? 1 : 0;
    if (get_squared_length(2) > get_squared_length(longest)) longest = 2;
    const Vec2 from = points[longest] * (1.0F / FacetFrame::cells_per_block);
    const Vec2 edge = points[(longest + 1) % 3] * (1.0F / FacetFrame::cells_per_block) - from;
    const Interval bounds{0, static_cast<float>(blocks_per_side) - 0.01F};
    Interval t_range = LinearFunction{from.x, edge.x}.compute_preimage({0, 1}, bounds);
    if (!t_range.empty()) t_range = LinearFunction{from.z, edge.z}.compute_preimage(t_range, bounds);
    if (t_range.empty()) return;
    const int sample_count = 1 + static_cast<int>(2 * length(edge) * t_range.length());
    const float fraction = t_range.length() / static_cast<float>(sample_count);
    for (int i = 0; i < sample_count; ++i) {
        const Vec2 point = from + edge * (t_range.low + fraction * (static_cast<float>(i) + 0.5F));
        visit(static_cast<int>(bounds.clamp(point.x)), static_cast<int>(bounds.clamp(point.z)), fraction);
    }
}

/// Returns the indices into `triangles` of the facets in or beside blocks that sloped facets cover. It spares levels
/// without rough ground the cost of the grid.
std::vector<std::uint32_t> find_ground_facets(const Level& level, std::span<const std::uint32_t> triangles,
                                              const BakeConfig& config, const FacetFrame& frame) {
    const int side = frame.get_cells_per_side() / FacetFrame::cells_per_block;
    const float spacing = config.get_scanline_spacing(), block_size = FacetFrame::cells_per_block * spacing;
    std::vector<float> coverage(static_cast<std::size_t>(side) * side);
    std::vector<std::uint32_t> facets;
    for (std::uint32_t i = 0; i < triangles.size(); ++i) {
        const Triangle& triangle = level.get_triangle(triangles[i]);
        const Vec3 normal = compute_normal(triangle);
        if (!is_facet(triangle, normal, level.get_tags(triangle), config)) continue;
        if (is_level(normal)) {
            // Long level strips, such as the tops of thin walls, are never noise.
            if (SimdAabb(triangle).get_max_extent() < 2 * spacing) facets.push_back(i);
            continue;
        }
        facets.push_back(i);
        const float block_area = std::abs(normal.y) / (2 * block_size * block_size);
        sample_blocks(frame.to_grid(triangle), side, [&](int column, int row, float fraction) {
            coverage[row * side + column] += block_area * fraction;
        });
    }
    if (std::ranges::max(coverage) < min_block_coverage) return {};

    std::vector<bool> is_active(coverage.size());
    for (int block = 0; block < side * side; ++block) {
        if (coverage[block] < min_block_coverage) continue;
        for (int row = std::max(block / side - 1, 0); row <= std::min(block / side + 1, side - 1); ++row)
            for (int column = std::max(block % side - 1, 0); column <= std::min(block % side + 1, side - 1); ++column)
                is_active[row * side + column] = true;
    }
    std::erase_if(facets, [&](std::uint32_t i) {
        bool active = false;
        sample_blocks(frame.to_grid(level.get_triangle(triangles[i])), side,
                      [&](int column, int row, float) { active = active || is_active[row * side + column]; });
        return !active;
    });
    return facets;
}

class GroundSmoother {
public:
    GroundSmoother(const Level& level, const BakeConfig& config, const FacetFrame& frame, SteepGround steep_ground)
        : level_(level),
          config_(config),
          frame_(frame),
          steep_ground_(steep_ground),
          max_roughness_(std::min(config.get_max_bump_height(), config.max_step)),
          grid_(frame.get_cells_per_side(), max_roughness_ / 2) {}

    RoughGround resolve(std::span<const std::uint32_t> triangles, std::span<const std::uint32_t> facets) {
        for (const std::uint32_t i : facets) add_facet(level_.get_triangle(triangles[i]));
        for (const FacetLayer& layer : grid_.get_layers()) fits_.push_back(fit_layer(layer));
        result_.is_replaced.resize(triangles.size());
        for (const std::uint32_t i : facets) result_.is_replaced[i] = replace_facet(level_.get_triangle(triangles[i]));
        for (std::size_t i = 0; i < fits_.size(); ++i)
            if (fits_[i].action == Action::smooth) append_smoothed_layer(grid_.get_layers()[i], fits_[i]);
        return std::move(result_);
    }

private:
    enum class Action : std::uint8_t { keep, smooth, mark_steep };

    struct LayerFit {
        Action action = Action::keep;
        FittedPlane plane;
        /// It fills its cell and is surrounded by other layers. Otherwise its outline is the hull of `outline_points`.
        bool is_interior = false;
        /// In metres from the cell's corner.
        std::vector<Vec2> outline_points;
    };

    static Vec2 get_corner(int column, int row) { return {static_cast<float>(column), static_cast<float>(row)}; }

    void add_facet(const Triangle& triangle) {
        const Vec3 normal = compute_normal(triangle);
        const PartTags& tags = level_.get_tags(triangle);
        const double spacing = config_.get_scanline_spacing(),
                     facet_area = std::abs(normal.y) / (2 * spacing * spacing);
        const bool is_steep = !is_walkable(normal, tags, config_);
        frame_.for_each_piece(frame_.to_grid(triangle),
                              [&](int column, int row, std::span<const Vec3> vertices, Interval heights) {
                                  FacetLayer piece{.column = column,
                                                   .row = row,
                                                   .heights = heights,
                                                   .part = triangle.part,
                                                   .area = tags.area,
                                                   .has_sloped_facet = !is_level(normal),
                                                   .has_steep_facet = is_steep};
                                  piece.moments.add_polygon(vertices);
                                  piece.facet_count = piece.moments.area / facet_area;
                                  grid_.add(piece);
                              });
    }

    /// Of the four windows that contain the layer, the walkable one with the least residual decides (a Kuwahara
    /// filter), so that the floor beside a step or a wall is fitted without it.
    [[nodiscard]] LayerFit fit_layer(const FacetLayer& layer) const {
        LayerFit fit;
        if (layer.heights.empty() || !layer.has_sloped_facet) return fit;
        std::array<std::uint32_t, 9> neighbours{};
        for (int i = 0; i < 9; ++i)
            neighbours[i] = grid_.find_layer(layer.column + i % 3 - 1, layer.row + i / 3 - 1, layer.heights);
        fit.is_interior = layer.moments.area > 0.9 && !std::ranges::contains(neighbours, no_index);

        const double spacing = config_.get_scanline_spacing(), max_residual = 0.3 * max_roughness_;
        double min_residual_squared = HUGE_VAL;
        for (const int first : {0, 1, 3, 4}) {
            FacetLayer window;
            for (const int i : {first, first + 1, first + 3, first + 4})
                if (neighbours[i] != no_index) window.merge(grid_.get_layers()[neighbours[i]]);
            const std::optional<FittedPlane> plane = window.moments.fit_plane();
            if (!plane || window.moments.area < min_window_coverage) continue;
            const double normal_y_squared =
                1 / (1 + (plane->slope_x * plane->slope_x + plane->slope_z * plane->slope_z) / (spacing * spacing));
            const double residual_squared = plane->variance * normal_y_squared;
            if (residual_squared > max_residual * max_residual) continue;
            if (normal_y_squared < double{config_.min_normal_y} * config_.min_normal_y) {
                if (min_residual_squared != HUGE_VAL) continue;
                fit.action = Action::mark_steep;
                fit.plane = *plane;
            } else if (residual_squared < min_residual_squared && is_near_plane(layer, *plane)) {
                min_residual_squared = residual_squared;
                fit.plane = *plane;
                const bool is_dense = window.facet_count >= min_dense_facet_count * window.moments.area;
                fit.action = is_dense || window.has_steep_facet ? Action::smooth : Action::keep;
            }
        }
        // The plane of a scanned riser would extend far above and below it within one cell.
        if (fit.action == Action::mark_steep && steep_ground_ == SteepGround::smooth &&
            is_near_plane(layer, fit.plane) &&
            layer.heights.inflate(max_roughness_).contains(compute_plane_heights(layer, fit.plane)))
            fit.action = Action::smooth;
        return fit;
    }

    static Interval compute_plane_heights(const FacetLayer& layer, const FittedPlane& plane) {
        Interval heights;
        for (int i = 0; i < 4; ++i)
            heights.include(plane.get_height(get_corner(layer.column + i % 2, layer.row + i / 2)));
        return heights;
    }

    /// A spike has too little plan area to raise the residual, but must not be smoothed away.
    [[nodiscard]] bool is_near_plane(const FacetLayer& layer, const FittedPlane& plane) const {
        return compute_plane_heights(layer, plane).inflate(max_roughness_).contains(layer.heights);
    }

    /// Returns false if the facet stays as it is. Otherwise appends its pieces that are not smoothed.
    bool replace_facet(const Triangle& triangle) {
        const Vec3 normal = compute_normal(triangle);
        const bool walkable = is_walkable(normal, level_.get_tags(triangle), config_);
        const std::size_t first = result_.triangles.size();
        bool is_changed = false;
        frame_.for_each_piece(
            frame_.to_grid(triangle), [&](int column, int row, std::span<const Vec3> vertices, Interval heights) {
                const std::uint32_t layer = grid_.find_layer(column, row, heights);
                NAVGRAPH_ASSERT(layer != no_index);
                LayerFit& fit = fits_[layer];
                if (fit.action == Action::smooth) {
                    is_changed = true;
                    if (fit.is_interior) return;
                    for (const Vec3 vertex : vertices)
                        fit.outline_points.push_back((plan(vertex) - get_corner(column, row)) *
                                                     config_.get_scanline_spacing());
                    return;
                }
                // A level facet is a modelled tread, not noise.
                const bool is_piece_walkable = walkable && (fit.action == Action::keep || is_level(normal));
                is_changed |= is_piece_walkable != walkable;
                append_polygon(vertices, {{.part = triangle.part}, normal, is_piece_walkable});
            });
        if (!is_changed) result_.triangles.resize(first);
        return is_changed;
    }

    /// Averages the planes that meet at a corner, so that adjacent cells share their vertices except at a step.
    [[nodiscard]] float compute_corner_height(const FacetLayer& layer, const FittedPlane& plane, int column,
                                              int row) const {
        const Vec2 corner = get_corner(column, row);
        const float own_height = plane.get_height(corner);
        double sum = 0;
        int count = 0;
        for (int i = 0; i < 4; ++i) {
            const std::uint32_t other = grid_.find_layer(column - i % 2, row - i / 2, layer.heights);
            if (other == no_index || fits_[other].action != Action::smooth) continue;
            const float height = fits_[other].plane.get_height(corner);
            if (std::abs(height - own_height) > max_roughness_ / 2) continue;
            sum += height;
            ++count;
        }
        return count == 0 ? own_height : static_cast<float>(sum / count);
    }

    void append_smoothed_layer(const FacetLayer& layer, LayerFit& fit) {
        std::array<float, 4> y{};
        for (int i = 0; i < 4; ++i)
            y[i] = compute_corner_height(layer, fit.plane, layer.column + i % 2, layer.row + i / 2);
        vertices_.clear();
        const auto add_vertex = [&](Vec2 point) {
            const float height = (y[0] * (1 - point.x) + y[1] * point.x) * (1 - point.z) +
                                 (y[2] * (1 - point.x) + y[3] * point.x) * point.z;
            vertices_.push_back(at_height(get_corner(layer.column, layer.row) + point, height));
        };
        const float spacing = config_.get_scanline_spacing();
        if (fit.is_interior) {
            for (const Vec2 point : {Vec2{0, 0}, Vec2{0, 1}, Vec2{1, 1}, Vec2{1, 0}}) add_vertex(point);
        } else {
            for (const Vec2 point : compute_convex_hull(std::move(fit.outline_points)))
                add_vertex(point * (1 / spacing));
        }
        const Vec3 normal{(y[0] - y[1]) + (y[2] - y[3]), 2 * spacing, (y[0] - y[2]) + (y[1] - y[3])};
        append_polygon(vertices_, {{.part = layer.part}, normal, true, true});
    }

    /// Appends a triangle fan of `vertices`, which are in grid coordinates, with the other members of `prototype`.
    void append_polygon(std::span<const Vec3> vertices, GroundTriangle prototype) {
        for (std::size_t i = 2; i < vertices.size(); ++i) {
            prototype.triangle = {frame_.to_world(vertices[0]), frame_.to_world(vertices[i - 1]),
                                  frame_.to_world(vertices[i]), prototype.triangle.part};
            result_.triangles.push_back(prototype);
        }
    }

    const Level& level_;
    const BakeConfig& config_;
    const FacetFrame& frame_;
    SteepGround steep_ground_;
    /// In metres: how far a facet may be from the plane that replaces it.
    float max_roughness_;
    FacetGrid grid_;
    /// For each layer.
    std::vector<LayerFit> fits_;
    std::vector<Vec3> vertices_;
    RoughGround result_;
};

}  // namespace

RoughGround resolve_rough_ground(const Level& level, std::span<const std::uint32_t> triangles, const BakeConfig& config,
                                 ChunkPosition chunk, SteepGround steep_ground) {
    const FacetFrame frame(config, chunk);
    const std::vector<std::uint32_t> facets = find_ground_facets(level, triangles, config, frame);
    if (facets.empty()) return {};
    return GroundSmoother(level, config, frame, steep_ground).resolve(triangles, facets);
}

}  // namespace navgraph::baker
