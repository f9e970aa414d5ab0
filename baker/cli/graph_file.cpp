#include "graph_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <navgraph/baker/files.hpp>

#include "isolated_import.hpp"
#include "text/console.hpp"

namespace navgraph::cli {

OpenedGraph open_graph(const std::string& file) {
    if (baker::level_format(file) != baker::LevelFormat::unknown)
        throw baker::BakeError(fmt::format("{} is a level, not a graph; `{}` makes {}", file,
                                           baker::bake_command({file}),
                                           baker::path_text(baker::BakeJob{file}.graph_file())));
    OpenedGraph opened{baker::load_graph(file), baker::check_graph(file, import_isolated)};
    const baker::CheckReport& check = opened.check;
    if (check.status == baker::CheckReport::Status::stale && !check.level_missing && !check.job.level.empty())
        print_warning(fmt::format("{} is stale: {}. Run: {}", file, fmt::join(check.reasons, "; "),
                                  baker::bake_command(check.job)));
    return opened;
}

std::string format_floor(const Graph& graph, std::uint32_t floor) {
    const std::string_view name = floor < graph.floors().size() ? graph.floors()[floor].name : "";
    return name.empty() ? fmt::format("floor {}", floor) : fmt::format("floor {} ({})", floor, name);
}

std::string format_contents(const baker::Contents& contents) {
    return fmt::format("{}, {} stairs, {}, {}, {}", format_count(contents.floors, "floor"), contents.stairs,
                       format_count(contents.nodes, "node"), format_count(contents.links, "link"),
                       format_count(contents.components, "component"));
}

void print_pruned(const baker::Pruned& pruned, std::string_view indent, std::size_t max_listed_count) {
    if (pruned.count == 0) return;
    print(fmt::format("{}pruned {}, {:.1f} square metres", indent, format_count(pruned.count, "region"), pruned.area));
    const std::size_t listed_count = std::min(max_listed_count, pruned.largest.size());
    for (const baker::PrunedRegion& region : std::span(pruned.largest).first(listed_count))
        print(fmt::format("{}  {:.1f} square metres at {}", indent, region.area, format_point(region.position)));
    if (listed_count < pruned.count) print(fmt::format("{}  and {} smaller", indent, pruned.count - listed_count));
}

void print_dropped(const baker::Dropped& dropped, std::string_view indent, std::size_t max_listed_count) {
    const std::size_t listed_count = std::min(max_listed_count, dropped.largest.size());
    for (const baker::DroppedItem& item : std::span(dropped.largest).first(listed_count)) {
        const std::string name = item.object.empty() ? "an unnamed object" : fmt::format("'{}'", item.object);
        if (item.kind == baker::DroppedItem::Kind::sky_box)
            print(fmt::format("{}dropped {} as a sky box; `role: solid` or a seed on it keeps it", indent, name));
        else
            print(fmt::format("{}dropped {:.1f} square metres of floor inside {} at {}", indent, item.area, name,
                              format_point(item.position)));
    }
    if (listed_count < dropped.count) print(fmt::format("{}dropped {} more", indent, dropped.count - listed_count));
}

std::string format_bounds(const Bounds& bounds) {
    const Vec3 size = bounds.max - bounds.min;
    return fmt::format("{} x {} x {} m, from {} to {}", format_number(size.x), format_number(size.y),
                       format_number(size.z), format_point(bounds.min), format_point(bounds.max));
}

}  // namespace navgraph::cli
