#include <map>

#include <navgraph/baker/isolated_floors.hpp>
#include <navgraph/baker/record.hpp>

#include "graph_file.hpp"
#include "text/json.hpp"

namespace navgraph::cli {
namespace {

void print_field(std::string_view name, const std::string& value) { print(fmt::format("  {:<10}{}", name, value)); }

void print_heading(std::string_view heading, bool has_entries) {
    if (has_entries) print(heading);
}

void print_links(const Graph& graph) {
    print_heading("off-mesh links", !graph.off_mesh_links().empty());
    std::map<Travel, std::size_t> generated_counts;
    for (const OffMeshLink& link : graph.off_mesh_links()) {
        if (link.kind != Travel::link)
            ++generated_counts[link.kind];
        else
            print(fmt::format("  \"{}\": {} {} {}, cost {}", link.name, format_point(link.from),
                              link.two_way ? "<->" : "->", format_point(link.to), format_number(link.cost)));
    }
    for (const auto& [kind, count] : generated_counts) print("  " + format_count(count, to_string(kind)));
}

void print_world(const Graph& graph) {
    print("floors");
    const std::vector<bool> is_isolated = baker::find_isolated_floors(graph);
    for (std::uint32_t i = 0; i < graph.floors().size(); ++i)
        print(fmt::format("  {}: height {} m, {:.0f} square metres{}", format_floor(graph, i),
                          format_number(graph.floors()[i].height), graph.floors()[i].area,
                          is_isolated[i] ? ", isolated" : ""));
    print_heading("stairs", !graph.stairs().empty());
    for (std::size_t i = 0; const Stairs& stairs : graph.stairs())
        print(fmt::format("  {} {}: floor {} to {}, foot {}, head {}, width {} m, rise {} m",
                          stairs.ramp ? "ramp" : "stairs", i++, stairs.lower_floor, stairs.upper_floor,
                          format_point(stairs.foot), format_point(stairs.head), format_number(stairs.width),
                          format_number(stairs.rise())));
    print_heading("areas", graph.areas().size() > 1);
    if (graph.areas().size() > 1)
        for (const Area& area : graph.areas()) print(fmt::format("  {}: cost {}", area.name, area.cost));
    print_links(graph);
}

void print_info(const std::string& file, const Graph& graph, const std::optional<baker::BakeRecord>& record) {
    const Agent& agent = graph.agent();
    print(fmt::format("{}: {}", file,
                      format_contents({graph.bounds(), graph.floors().size(), graph.stairs().size(), graph.node_count(),
                                       graph.link_count(), graph.component_count()})));
    print_field("walkable", format_bounds(graph.bounds()));
    print_field("agent", fmt::format("radius {} m, height {} m, step {} m, slope {} degrees", agent.radius,
                                     agent.height, agent.max_step, agent.max_slope));
    print_field("lattice", fmt::format("tiles of {} m, {} along each side", graph.lattice().tile_size,
                                       format_count(graph.lattice().nodes_per_tile, "node")));
    if (record) {
        if (!record->origin.level.empty()) print_field("level", record->origin.level);
        if (!record->origin.settings_file.empty()) print_field("-c", record->origin.settings_file);
        for (const std::string& text : record->origin.overrides) print_field("--set", text);
        print_field("geometry", format_hash(record->geometry_hash));
    }
    print_world(graph);
    if (!record) return;
    print_pruned(record->pruned, "", baker::Pruned::most_listed);
    print_dropped(record->dropped, "", baker::Dropped::most_listed);
    const std::vector<baker::Warning> warnings = record->warnings();
    print_heading("warnings from the bake", !warnings.empty());
    for (const baker::Warning& warning : warnings) print(fmt::format("  {} [{}]", warning.message, warning.code));
}

void add_world(Json& json, const Graph& graph) {
    for (const char* key : {"floors", "stairs", "areas", "off_mesh_links"}) json[key] = Json::array();
    const std::vector<bool> is_isolated = baker::find_isolated_floors(graph);
    for (std::size_t i = 0; i < graph.floors().size(); ++i) {
        const Floor& floor = graph.floors()[i];
        json["floors"].push_back({{"index", i},
                                  {"name", floor.name},
                                  {"height", floor.height},
                                  {"area", floor.area},
                                  {"isolated", bool{is_isolated[i]}}});
    }
    for (const Stairs& stairs : graph.stairs())
        json["stairs"].push_back({{"lower_floor", stairs.lower_floor},
                                  {"upper_floor", stairs.upper_floor},
                                  {"foot", make_json(stairs.foot)},
                                  {"head", make_json(stairs.head)},
                                  {"direction", make_json(at_height(stairs.direction, 0))},
                                  {"width", stairs.width},
                                  {"rise", stairs.rise()},
                                  {"ramp", stairs.ramp}});
    for (const Area& area : graph.areas()) json["areas"].push_back({{"name", area.name}, {"cost", area.cost}});
    for (const OffMeshLink& link : graph.off_mesh_links())
        json["off_mesh_links"].push_back({{"name", link.name},
                                          {"kind", to_string(link.kind)},
                                          {"from", make_json(link.from)},
                                          {"to", make_json(link.to)},
                                          {"cost", link.cost},
                                          {"two_way", link.two_way}});
}

void add_record(Json& json, const baker::BakeRecord& record) {
    json["geometry_hash"] = format_hash(record.geometry_hash);
    json["level"] = record.origin.level;
    json["config"] = record.origin.settings_file;
    json["set"] = record.origin.overrides;
    json["sources"] = Json::array();
    for (const baker::RecordedSource& source : record.origin.sources)
        json["sources"].push_back(
            {{"path", source.path}, {"bytes", source.size}, {"fingerprint", format_hash(source.fingerprint)}});
    json["settings"] = Json::object();
    for (const auto& [key, value] : record.settings) json["settings"][key] = value;
    json["pruned"] = make_json(record.pruned);
    json["dropped"] = make_json(record.dropped);
    json["warnings"] = make_json(record.warnings());
}

Json make_info_json(const Graph& graph, const std::optional<baker::BakeRecord>& record) {
    const Agent& agent = graph.agent();
    const Lattice& lattice = graph.lattice();
    Json json{{"nodes", graph.node_count()},
              {"links", graph.link_count()},
              {"components", graph.component_count()},
              {"geometry_hash", nullptr},
              {"bounds", make_json(graph.bounds())},
              {"agent",
               {{"radius", agent.radius},
                {"height", agent.height},
                {"max_step", agent.max_step},
                {"max_slope", agent.max_slope},
                {"jump_distance", agent.jump_distance},
                {"drop_height", agent.drop_height}}},
              {"tile_size", lattice.tile_size},
              {"nodes_per_tile", lattice.nodes_per_tile},
              {"grid_origin", {lattice.origin.x, lattice.origin.z}}};
    add_world(json, graph);
    if (record) add_record(json, *record);
    return json;
}

class InfoCommand final : public Command {
public:
    Usage get_usage() override {
        return {"info",
                "Show a graph's floors, stairs, links, sources and warnings",
                "Example:\n"
                "  navgraph info tower.navgraph",
                {make_graph_option(file_), make_json_option(json_)}};
    }

    ExitCode run() override {
        const Graph graph = open_graph(file_).graph;
        const std::optional<baker::BakeRecord> record = baker::read_record(graph.provenance());
        if (json_)
            print_json(make_info_json(graph, record));
        else
            print_info(file_, graph, record);
        return ExitCode::success;
    }

private:
    std::string file_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_info_command() { return std::make_unique<InfoCommand>(); }

}  // namespace navgraph::cli
