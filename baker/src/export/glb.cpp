#include <array>
#include <map>

#include <fmt/format.h>

#include <navgraph/baker/export.hpp>
#include <navgraph/baker/files.hpp>

#include "builder/common/parallel.hpp"
#include "export/render_mesh.hpp"
#include "gltf/glb_writer.hpp"
#include "graph/graph_data.hpp"

namespace navgraph::baker {
namespace {

using Indices = std::vector<std::uint32_t>;
using Color = GlbWriter::Color;
using PrimitiveMode = GlbWriter::Mode;

/// Offsets above the level's geometry, which prevent z-fighting.
constexpr float surface_height_offset = 0.02F, node_height_offset = 0.04F;
constexpr Color node_color{0.01, 0.02, 0.06, 1}, stairs_color{1, 0.45, 0.03, 1}, link_color{0.85, 0.05, 0.55, 1};
constexpr std::array<Color, 6> area_colors{{{0.08, 0.45, 0.9, 1},
                                            {0.1, 0.65, 0.25, 1},
                                            {0.9, 0.7, 0.08, 1},
                                            {0.45, 0.2, 0.85, 1},
                                            {0.9, 0.15, 0.15, 1},
                                            {0.05, 0.7, 0.7, 1}}};

/// The nodes of one storey, followed by the far ends of the node links that leave it.
struct FloorNodes {
    std::vector<Vec3> points;
    std::size_t own_count = 0;
    Indices links;
};

std::vector<FloorNodes> group_nodes_by_floor(const Graph& graph) {
    const NodeGraph node_graph = load_nodes(graph, {.landmarks = false});
    const std::span<const Node> nodes = node_graph.nodes();
    std::vector<FloorNodes> floors(graph.floors().size());
    const auto add_point = [](FloorNodes& floor, Vec3 point) {
        floor.points.push_back(point);
        return static_cast<std::uint32_t>(floor.points.size() - 1);
    };
    Indices point_indices;
    point_indices.reserve(nodes.size());
    for (const Node& node : nodes) {
        point_indices.push_back(add_point(floors[node.floor], node.position));
        ++floors[node.floor].own_count;
    }
    for (NodeId from = 0; from < nodes.size(); ++from)
        for (const NodeLink& link : node_graph.links(from)) {
            if (!should_draw_link(from, link)) continue;
            FloorNodes& floor = floors[nodes[from].floor];
            const Node& to = nodes[link.to];
            floor.links.push_back(point_indices[from]);
            floor.links.push_back(to.floor == nodes[from].floor ? point_indices[link.to]
                                                                : add_point(floor, to.position));
        }
    return floors;
}

std::size_t add_single_primitive(GlbWriter& glb, std::string_view name, const GlbWriter::Primitive& primitive,
                                 std::span<const GlbWriter::Property> properties = {}) {
    return glb.add_mesh(name, {&primitive, 1}, node_height_offset, properties);
}

std::size_t add_line(GlbWriter& glb, std::string_view name, Vec3 from, Vec3 to, std::size_t material,
                     std::initializer_list<GlbWriter::Property> properties) {
    return add_single_primitive(glb, name, {PrimitiveMode::lines, glb.add_positions(std::array{from, to}), material},
                                properties);
}

}  // namespace

std::vector<std::byte> export_glb(const Graph& graph) {
    GlbWriter glb;
    // The material index of an area equals its area index.
    for (std::size_t i = 0; i < graph.areas().size(); ++i)
        glb.add_material(fmt::format("navgraph area {}", graph.areas()[i].name), area_colors[i % area_colors.size()]);
    const std::size_t node_material = glb.add_material("navgraph nodes", node_color);
    const std::size_t stairs_material = glb.add_material("navgraph stairs", stairs_color);
    const std::size_t link_material = glb.add_material("navgraph off-mesh links", link_color);

    std::vector<FloorRenderMesh> surfaces;
    std::vector<FloorNodes> nodes;
    parallel_invoke([&] { surfaces = build_render_meshes(graph); }, [&] { nodes = group_nodes_by_floor(graph); });
    std::vector<std::size_t> groups;
    for (std::uint32_t floor = 0; floor < surfaces.size(); ++floor) {
        const FloorRenderMesh& surface = surfaces[floor];
        std::vector<std::size_t> children;
        if (!surface.indices.empty()) {
            std::map<std::size_t, Indices> by_material;
            for (const std::uint32_t vertex : surface.indices) {
                const formats::PolygonAttributes& attributes =
                    graph.data().surface.attribute_table[surface.attribute_indices[vertex]];
                by_material[attributes.stairs == no_index ? attributes.area : stairs_material].push_back(vertex);
            }
            const std::size_t positions = glb.add_positions(surface.vertices);
            std::vector<GlbWriter::Primitive> primitives;
            primitives.reserve(by_material.size());
            for (const auto& [material, indices] : by_material)
                primitives.push_back({PrimitiveMode::triangles, positions, material, indices});
            children.push_back(glb.add_mesh(fmt::format("Surface {}", floor), primitives, surface_height_offset));
        }
        const auto& [points, own_count, links] = nodes[floor];
        if (own_count > 0)
            children.push_back(add_single_primitive(
                glb, fmt::format("Nodes {}", floor),
                {PrimitiveMode::points, glb.add_positions({points.data(), own_count}), node_material}));
        if (!links.empty())
            children.push_back(
                add_single_primitive(glb, fmt::format("Links {}", floor),
                                     {PrimitiveMode::lines, glb.add_positions(points), node_material, links}));
        groups.push_back(glb.add_group(format_floor_title(graph, floor), children));
    }

    std::vector<std::size_t> flights, links;
    for (const Stairs& stairs : graph.stairs())
        flights.push_back(add_line(
            glb, fmt::format("Stairs {}", flights.size()), stairs.foot, stairs.head, stairs_material,
            {{"lower_floor", stairs.lower_floor}, {"upper_floor", stairs.upper_floor}, {"width", stairs.width}}));
    for (const OffMeshLink& link : graph.off_mesh_links())
        links.push_back(add_line(
            glb, link.name.empty() ? fmt::format("{} {}", to_string(link.kind), links.size()) : std::string(link.name),
            link.from, link.to, link_material,
            {{"kind", to_string(link.kind)}, {"cost", link.cost}, {"two_way", link.two_way}}));
    if (!flights.empty()) groups.push_back(glb.add_group("Stairs", flights));
    if (!links.empty()) groups.push_back(glb.add_group("Off-mesh links", links));
    return glb.finish(glb.add_group("navgraph", groups));
}

}  // namespace navgraph::baker
