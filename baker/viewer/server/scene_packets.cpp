#include "scene_packets.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>
#include <unordered_map>

#include <navgraph/baker/files.hpp>
#include <navgraph/baker/isolated_floors.hpp>

#include "builder/common/plan_geometry.hpp"
#include "export/render_mesh.hpp"
#include "floor_locator.hpp"
#include "graph/graph_data.hpp"
#include "insertion_point.hpp"
#include "markup/prepare_level.hpp"
#include "packet.hpp"

namespace navgraph::viewer {
namespace {

constexpr std::size_t max_level_triangle_count = 3'000'000;

Json make_floors_json(const Graph& graph, Packet& packet) {
    const std::vector<bool> isolated = baker::find_isolated_floors(graph);
    Json floors = Json::array();
    for (const baker::FloorRenderMesh& drawn : baker::build_render_meshes(graph)) {
        const Floor& floor = graph.floors()[floors.size()];
        floors.push_back({{"name", floor.name},
                          {"height", floor.height},
                          {"area", floor.area},
                          {"isolated", isolated[floors.size()]},
                          {"vertices", packet.add_floats(drawn.vertices)},
                          {"attributes", packet.add_integers(drawn.attribute_indices)},
                          {"indices", packet.add_integers(drawn.indices)},
                          {"outline", packet.add_floats(drawn.outline)}});
    }
    return floors;
}

Json make_links_json(const Graph& graph, FloorLocator& locator) {
    Json links = Json::array();
    for (const OffMeshLink& link : graph.off_mesh_links())
        links.push_back({{"name", link.name},
                         {"kind", to_string(link.kind)},
                         {"from", locator.make_floor_point(link.from)},
                         {"to", locator.make_floor_point(link.to)},
                         {"twoWay", link.two_way}});
    return links;
}

Json make_warnings_json(const baker::BakeRecord& record, FloorLocator& locator) {
    Json warnings = Json::array();
    for (const baker::Warning& warning : record.warnings())
        warnings.push_back({{"message", warning.message},
                            {"location", warning.position ? locator.make_floor_point(*warning.position) : Json()}});
    return warnings;
}

/// Pairs of a triangle index and a storey whose walkable surface lies on that triangle.
struct GroundAssignments {
    std::vector<std::uint32_t> triangles, floors;
};

GroundAssignments assign_ground(const Graph& graph, const baker::Level& level,
                                std::span<const baker::Triangle* const> triangles) {
    GroundAssignments assignments;
    if (graph.floors().size() < 2) return assignments;
    FloorLocator locator(graph);
    const float min_normal_y = std::cos((graph.agent().max_slope + 0.5F) * std::numbers::pi_v<float> / 180);
    std::vector<std::uint32_t> floors;
    for (std::uint32_t index = 0; index < triangles.size(); ++index) {
        const Vec3 normal = baker::compute_normal(*triangles[index]);
        const float upward = level.get_tags(*triangles[index]).double_sided ? std::abs(normal.y) : normal.y;
        if (upward < min_normal_y * length(normal)) continue;
        locator.find_supported_floors(*triangles[index], floors);
        assignments.triangles.insert(assignments.triangles.end(), floors.size(), index);
        assignments.floors.insert(assignments.floors.end(), floors.begin(), floors.end());
    }
    return assignments;
}

/// Keeps the input order. Above the limit, keeps the largest triangles.
std::vector<const baker::Triangle*> select_visible_triangles(const baker::Level& level) {
    std::vector<const baker::Triangle*> visible;
    for (std::size_t i = 0; i < level.get_triangle_count(); ++i)
        if (level.get_tags(level.get_triangle(i)).role != baker::Role::ignored)
            visible.push_back(&level.get_triangle(i));
    if (visible.size() <= max_level_triangle_count) return visible;
    const auto compute_size = [](const baker::Triangle* triangle) { return length(baker::compute_normal(*triangle)); };
    std::vector<float> sizes(visible.size());
    std::ranges::transform(visible, sizes.begin(), compute_size);
    std::ranges::nth_element(sizes, sizes.begin() + max_level_triangle_count, std::greater());
    std::erase_if(visible,
                  [&](const auto* triangle) { return compute_size(triangle) < sizes[max_level_triangle_count]; });
    visible.resize(max_level_triangle_count);
    return visible;
}

/// Adds square rings of nodes until `window.max_node_count` is reached, and returns their radius in metres.
float collect_node_rings(const LoadedGraph& loaded, const NodeWindow& window, std::vector<NodeId>& node_ids) {
    constexpr std::int32_t max_ring_count = 400;
    const Lattice& lattice = loaded.graph.lattice();
    const Bounds bounds = loaded.graph.bounds();
    const auto to_cell = [&](float distance) {
        return static_cast<std::int32_t>(std::floor(distance / lattice.spacing()));
    };
    const std::int32_t column = to_cell(std::clamp(window.centre.x, bounds.min.x, bounds.max.x) - lattice.origin.x);
    const std::int32_t row = to_cell(std::clamp(window.centre.z, bounds.min.z, bounds.max.z) - lattice.origin.z);
    std::int32_t ring = 0;
    for (; ring < max_ring_count && node_ids.size() < window.max_node_count; ++ring)
        for (std::int32_t z = -ring; z <= ring; ++z)
            for (std::int32_t x = -ring; x <= ring; x += std::abs(z) == ring ? 1 : 2 * ring)
                for (const NodeId node : loaded.nodes.nodes_in_square(column + x, row + z))
                    if (window.floor == no_index || loaded.nodes.nodes()[node].floor == window.floor)
                        node_ids.push_back(node);
    return static_cast<float>(ring * lattice.spacing());
}

}  // namespace

std::string make_status_packet(const Snapshot& snapshot) {
    const baker::CheckReport& check = snapshot.check;
    // A graph that is shipped without its level is not stale.
    const bool has_level = !check.level_missing && !snapshot.graph->record.origin.level.empty();
    FloorLocator locator(snapshot.graph->graph);
    Json changes = Json::array();
    for (const Bounds& box : check.changes)
        changes.push_back({{"box", make_json(box)}, {"centre", locator.make_floor_point((box.min + box.max) * 0.5F)}});
    return Packet().finish({{"graphVersion", snapshot.graph_version},
                            {"levelVersion", snapshot.level_version},
                            {"stale", has_level && check.status != baker::CheckReport::Status::fresh},
                            {"reasons", check.reasons},
                            {"changes", changes}});
}

std::string make_graph_packet(const Snapshot& snapshot) {
    const Graph& graph = snapshot.graph->graph;
    Packet packet;
    Json areas = Json::array(), stairs = Json::array();
    for (const Area& area : graph.areas()) areas.push_back({{"name", area.name}, {"cost", area.cost}});
    for (const Stairs& flight : graph.stairs())
        stairs.push_back({{"foot", {{"position", make_json(flight.foot)}, {"floor", flight.lower_floor}}},
                          {"head", {{"position", make_json(flight.head)}, {"floor", flight.upper_floor}}},
                          {"ramp", flight.ramp}});
    FloorLocator locator(graph);
    std::vector<std::uint32_t> attribute_values;
    for (const formats::PolygonAttributes& attributes : graph.data().surface.attribute_table)
        attribute_values.insert(attribute_values.end(), {attributes.area, attributes.component, attributes.stairs});
    return packet.finish({{"name", baker::path_text(snapshot.file.filename())},
                          {"bounds", make_json(graph.bounds())},
                          {"spacing", static_cast<float>(graph.lattice().spacing())},
                          {"agent", {{"radius", graph.agent().radius}, {"height", graph.agent().height}}},
                          {"nodeCount", graph.node_count()},
                          {"linkCount", graph.link_count()},
                          {"regionCount", graph.component_count()},
                          {"floors", make_floors_json(graph, packet)},
                          {"attributes", packet.add_integers(attribute_values)},
                          {"areas", areas},
                          {"stairs", stairs},
                          {"links", make_links_json(graph, locator)},
                          {"warnings", make_warnings_json(snapshot.graph->record, locator)}});
}

std::string make_level_packet(const Snapshot& snapshot) {
    std::vector<Vec3> corners;
    std::vector<std::uint32_t> parts;
    Json tags = Json::array();
    GroundAssignments ground;
    std::string note = snapshot.level_error;
    try {
        if (snapshot.level) {
            const baker::Level level = baker::prepare_level(snapshot.level->scene, snapshot.level->settings);
            for (const baker::PartTags& part : level.parts)
                tags.push_back({{"name", part.name}, {"doubleSided", part.double_sided}});
            const std::vector<const baker::Triangle*> visible = select_visible_triangles(level);
            ground = assign_ground(snapshot.graph->graph, level, visible);
            corners.reserve(3 * visible.size());
            for (const baker::Triangle* triangle : visible) {
                corners.insert(corners.end(), {triangle->a, triangle->b, triangle->c});
                parts.push_back(static_cast<std::uint32_t>(&level.get_tags(*triangle) - level.parts.data()));
            }
            if (parts.size() == max_level_triangle_count)
                note = "Only the level's 3 million largest triangles are drawn.";
        }
    } catch (const baker::BakeError& error) {
        note = error.what();
    }
    const baker::BakeJob job = baker::recorded_job(snapshot.file, snapshot.graph->record.origin);
    Packet packet;
    return packet.finish(
        {{"corners", packet.add_floats(corners)},
         {"partIndices", packet.add_integers(parts)},
         {"parts", tags},
         {"groundTriangles", packet.add_integers(ground.triangles)},
         {"groundFloors", packet.add_integers(ground.floors)},
         {"insertionPoints",
          {{"links", find_insertion_point(job, "links")}, {"seeds", find_insertion_point(job, "seeds")}}},
         {"note", note}});
}

std::string make_nodes_packet(const LoadedGraph& loaded, const NodeWindow& window) {
    const std::span<const Node> nodes = loaded.nodes.nodes();
    std::vector<NodeId> ids;
    Json reach;
    if (nodes.size() <= window.max_node_count) {
        ids.resize(nodes.size());
        std::iota(ids.begin(), ids.end(), 0);
    } else {
        reach = collect_node_rings(loaded, window, ids);
    }
    std::unordered_map<NodeId, std::uint32_t> local_indices(ids.size());
    std::vector<Vec3> positions;
    std::vector<std::uint32_t> floors, links;
    for (const NodeId id : ids) {
        local_indices.emplace(id, positions.size());
        positions.push_back(nodes[id].position);
        floors.push_back(nodes[id].floor);
    }
    for (std::uint32_t from = 0; from < ids.size(); ++from)
        for (const NodeLink& link : loaded.nodes.links(ids[from]))
            if (baker::should_draw_link(ids[from], link))
                if (const auto to = local_indices.find(link.to); to != local_indices.end())
                    links.insert(links.end(), {from, to->second});
    Packet packet;
    return packet.finish({{"reach", reach},
                          {"ids", packet.add_integers(ids)},
                          {"positions", packet.add_floats(positions)},
                          {"floors", packet.add_integers(floors)},
                          {"links", packet.add_integers(links)}});
}

}  // namespace navgraph::viewer
