#include <algorithm>

#include <fmt/format.h>

#include <navgraph/baker/diagnostics.hpp>
#include <navgraph/baker/export.hpp>
#include <navgraph/baker/isolated_floors.hpp>

#include "export/canvas.hpp"
#include "export/render_mesh.hpp"
#include "graph/graph_data.hpp"
#include "io/limits.hpp"
#include "navmesh/nav_mesh_view.hpp"

namespace navgraph::baker {
namespace {

struct Palette {
    Rgb background, floor, area, stairs, wall, annotation;
};

constexpr Rgb make_grey(std::uint8_t value) { return {value, value, value}; }
constexpr Palette template_palette{make_grey(218), make_grey(255), make_grey(244),
                                   make_grey(232), make_grey(184), make_grey(168)};
constexpr Palette overview_palette{make_grey(255),  {190, 219, 247}, {186, 228, 196},
                                   {255, 205, 130}, {40, 78, 125},   make_grey(25)};

struct Label {
    std::string text;
    Vec2 centre, size;
};

/// Greedy label placement: moves `label` down until it overlaps none of `labels`, and appends it. Returns false, and
/// appends nothing, if it overlaps a label with the same text.
bool add_label(std::vector<Label>& labels, Label label) {
    const auto overlaps = [&](const Label& other) {
        const Vec2 offset = other.centre - label.centre, min_offset = (other.size + label.size) * 0.5F;
        return std::abs(offset.x) < min_offset.x && std::abs(offset.z) < min_offset.z;
    };
    for (auto other = std::ranges::find_if(labels, overlaps); other != labels.end();
         other = std::ranges::find_if(labels, overlaps)) {
        if (other->text == label.text) return false;
        label.centre.z = other->centre.z + label.size.z + 1;
    }
    labels.push_back(std::move(label));
    return true;
}

/// Draws storeys into one region of a canvas.
struct FloorPlanRenderer {
    const Graph& graph;
    Canvas& canvas;
    Palette palette;
    /// The world point `origin` maps to the pixel `corner`.
    Vec2 origin, corner;
    float pixels_per_metre;

    [[nodiscard]] Vec2 to_pixel(Vec2 point) const { return corner + (point - origin) * pixels_per_metre; }

    void draw_floor(std::uint32_t floor) const {
        const auto get_stairs = [&](const formats::PolygonAttributes& attributes) {
            return attributes.stairs == no_index ? nullptr : &graph.stairs()[attributes.stairs];
        };
        // Draws from the bottom up: the stairs from below, the storey, then the stairs that lead up.
        draw_polygons([&](const auto& attributes) {
            return get_stairs(attributes) && get_stairs(attributes)->upper_floor == floor;
        });
        draw_polygons([&](const auto& attributes) { return !get_stairs(attributes) && attributes.floor == floor; });
        draw_polygons([&](const auto& attributes) {
            return get_stairs(attributes) && get_stairs(attributes)->lower_floor == floor;
        });
        std::vector<Label> labels;
        for (const Stairs& stairs : graph.stairs()) {
            if (stairs.lower_floor == floor)
                draw_stairs_marker(stairs.foot, stairs.direction, fmt::format("UP {}", stairs.upper_floor), labels);
            if (stairs.upper_floor == floor)
                draw_stairs_marker(stairs.head, {}, fmt::format("DOWN {}", stairs.lower_floor), labels);
        }
    }

    template <class Predicate>
    void draw_polygons(Predicate predicate) const {
        const detail::NavMeshView view(graph.data().surface);
        std::vector<Vec2> polygon, walls;
        for (std::uint32_t polygon_index = 0; polygon_index < view.mesh->polygons.size(); ++polygon_index) {
            const formats::PolygonAttributes& attributes = view.get_attributes(polygon_index);
            if (!predicate(attributes)) continue;
            const std::span<const detail::Edge> edges = view.mesh->get_edges(polygon_index);
            polygon.clear();
            for (const detail::Edge& edge : edges) polygon.push_back(to_pixel(edge.from));
            canvas.fill_polygon(polygon, attributes.stairs != no_index ? palette.stairs
                                         : attributes.area != 0        ? palette.area
                                                                       : palette.floor);
            for (std::size_t i = 0; i < edges.size(); ++i)
                if (edges[i].neighbour == no_index)
                    walls.insert(walls.end(), {polygon[i], polygon[(i + 1) % edges.size()]});
        }
        for (std::size_t i = 0; i < walls.size(); i += 2)
            canvas.draw_line(walls[i], walls[i + 1], std::max(1.0F, pixels_per_metre / 16), palette.wall);
    }

    void draw_stairs_marker(Vec3 end, Vec2 direction, const std::string& text, std::vector<Label>& labels) const {
        const float size = std::max(1.0F, std::round(pixels_per_metre / 20));
        const Vec2 position = to_pixel(plan(end));
        canvas.draw_arrow(position, position + direction * std::max(1.5F * pixels_per_metre, 12.0F), 1.5F * size,
                          palette.annotation);
        const Vec2 centre = position - Vec2{direction.x * 15, direction.z * 7} * size;
        if (add_label(labels, {text, centre, Canvas::measure_text(text, size)}))
            canvas.draw_text(labels.back().centre, text, size, palette.annotation);
    }
};

/// Returns the height range of a storey, excluding its stairs.
std::pair<float, float> compute_height_range(const Graph& graph, std::uint32_t floor) {
    const detail::NavMeshView view(graph.data().surface);
    float low = graph.floors()[floor].height, high = low;
    for (std::uint32_t polygon_index = 0; polygon_index < view.mesh->polygons.size(); ++polygon_index) {
        const formats::PolygonAttributes& attributes = view.get_attributes(polygon_index);
        if (attributes.floor != floor || attributes.stairs != no_index) continue;
        for (const detail::Edge& edge : view.mesh->get_edges(polygon_index)) {
            low = std::min(low, view.project_to_surface(polygon_index, edge.from).y);
            high = std::max(high, view.project_to_surface(polygon_index, edge.from).y);
        }
    }
    return {low, high};
}

}  // namespace

PlanFrame plan_frame(const Graph& graph, std::uint32_t pixels_per_node) {
    const Lattice& lattice = graph.lattice();
    const double tile_size = lattice.tile_size;
    // The navmesh ends one agent radius from the floor's edge, and labels are drawn next to the stairs.
    const double margin = graph.agent().radius + 1;
    const auto compute_tile_range = [&](float low, float high, float origin) {
        return std::pair(std::floor((low - margin - origin) / tile_size),
                         std::ceil((high + margin - origin) / tile_size));
    };
    const Bounds bounds = graph.bounds();
    const auto [left, right] = compute_tile_range(bounds.min.x, bounds.max.x, lattice.origin.x);
    const auto [top, bottom] = compute_tile_range(bounds.min.z, bounds.max.z, lattice.origin.z);
    const double column_count = (right - left) * lattice.nodes_per_tile,
                 row_count = (bottom - top) * lattice.nodes_per_tile;
    if (pixels_per_node == 0)
        pixels_per_node = static_cast<std::uint32_t>(std::clamp(4096 / std::max(column_count, row_count), 1.0, 16.0));
    const double width = column_count * pixels_per_node, height = row_count * pixels_per_node;
    if (width * height > limits::max_image_pixel_count)
        throw BakeError(
            fmt::format("a plan of {:.0f} x {:.0f} pixels, at {} pixels per node, exceeds the mask limit of {}", width,
                        height, pixels_per_node, limits::max_image_pixel_count));
    const auto get_corner_position = [&](double column, double row) {
        return Vec2{static_cast<float>(lattice.origin.x + column * tile_size),
                    static_cast<float>(lattice.origin.z + row * tile_size)};
    };
    return {get_corner_position(left, top), get_corner_position(right, bottom), static_cast<std::uint32_t>(width),
            static_cast<std::uint32_t>(height), pixels_per_node};
}

FloorPlan export_plan(const Graph& graph, std::uint32_t floor, const PlanFrame& frame) {
    Canvas canvas(frame.width, frame.height, template_palette.background);
    const auto scale = static_cast<float>(frame.pixels_per_node / graph.lattice().spacing());
    FloorPlanRenderer{graph, canvas, template_palette, frame.min, {}, scale}.draw_floor(floor);
    if (find_isolated_floors(graph)[floor])
        canvas.draw_text({static_cast<float>(frame.width) / 2, 8}, "ISOLATED", 1, template_palette.annotation);
    // Allows for bumps between polygon vertices, but is less than the height of a crawl space.
    constexpr float height_margin = 0.25F;
    auto [low, high] = compute_height_range(graph, floor);
    if (floor == 0) low = std::min(low, graph.bounds().min.y);
    if (floor + 1 == graph.floors().size()) high = std::max(high, graph.bounds().max.y);
    return {canvas.encode_png(), low - height_margin, high + height_margin};
}

std::vector<std::byte> export_overview(const Graph& graph) {
    const auto floor_count = static_cast<std::uint32_t>(graph.floors().size());
    const auto column_count = static_cast<std::uint32_t>(std::ceil(std::sqrt(floor_count)));
    const std::uint32_t row_count = (floor_count + column_count - 1) / column_count;
    constexpr float border = 48;
    const Vec2 size = plan(graph.bounds().max - graph.bounds().min);
    const float scale = std::min(40.0F, 3000 / static_cast<float>(column_count) / std::max(size.x, size.z));
    const Vec2 panel{std::max(std::ceil(size.x * scale), 200.0F) + 2 * border, std::ceil(size.z * scale) + 2 * border};
    Canvas canvas(static_cast<std::uint32_t>(panel.x) * column_count, static_cast<std::uint32_t>(panel.z) * row_count,
                  overview_palette.background);
    const std::vector<bool> is_isolated = find_isolated_floors(graph);
    for (std::uint32_t floor = 0; floor < floor_count; ++floor) {
        const std::uint32_t row = floor / column_count;
        const Vec2 corner{panel.x * static_cast<float>(floor % column_count), panel.z * static_cast<float>(row)};
        FloorPlanRenderer{graph, canvas, overview_palette, plan(graph.bounds().min), corner + Vec2{border, border},
                          scale}
            .draw_floor(floor);
        canvas.draw_text(corner + Vec2{panel.x / 2, border / 2},
                         format_floor_title(graph, floor) + (is_isolated[floor] ? " (isolated)" : ""), 2,
                         overview_palette.annotation);
    }
    return canvas.encode_png();
}

}  // namespace navgraph::baker
