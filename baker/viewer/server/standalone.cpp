#include <fmt/format.h>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include "page.hpp"
#include "scene_packets.hpp"
#include "text/console.hpp"
#include "viewer.hpp"

namespace navgraph::viewer {
namespace {

constexpr std::size_t max_embedded_node_count = 250'000;

/// Base64 prevents a name in `packet` from being parsed as markup.
void append_element(std::string& page, const char* name, const std::string& packet) {
    using namespace boost::archive::iterators;
    using Base64Iterator = base64_from_binary<transform_width<const char*, 6, 8>>;
    page += fmt::format(R"(<script type="text/plain" id="packet-{}">)", name);
    std::copy(Base64Iterator(packet.data()), Base64Iterator(packet.data() + packet.size()), std::back_inserter(page));
    page += "</script>";
}

}  // namespace

std::string make_standalone_page(const std::filesystem::path& file, const baker::LevelOptions& options) {
    const std::shared_ptr<const Snapshot> snapshot = Session(file, options).get_snapshot();
    const bool embeds_nodes = snapshot->graph->graph.node_count() <= max_embedded_node_count;
    if (!embeds_nodes)
        cli::print_warning(
            fmt::format("the page leaves out the nodes, since there are more than {}", max_embedded_node_count));
    const std::size_t marker_offset = get_page_html().find("<!--packets-->");
    std::string page(get_page_html().substr(0, marker_offset));
    append_element(page, "status", make_status_packet(*snapshot));
    append_element(page, "graph", make_graph_packet(*snapshot));
    append_element(page, "nodes",
                   make_nodes_packet(*snapshot->graph, {.max_node_count = embeds_nodes ? max_embedded_node_count : 0}));
    append_element(page, "level", make_level_packet(*snapshot));
    page += get_page_html().substr(marker_offset);
    return page;
}

}  // namespace navgraph::viewer
