#include <array>
#include <iterator>

#include <fmt/format.h>
#include <boost/locale/encoding_utf.hpp>

#include <navgraph/baker/export.hpp>
#include <navgraph/baker/files.hpp>

namespace navgraph::baker {
namespace {

constexpr std::string_view graphml_header =
    R"(<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" )"
    R"(xsi:schemaLocation="http://graphml.graphdrawing.org/xmlns http://graphml.graphdrawing.org/xmlns/1.0/graphml.xsd">
  <key id="key0" for="node" attr.name="area" attr.type="string" />
  <key id="key1" for="edge" attr.name="cost" attr.type="float" />
  <key id="key2" for="node" attr.name="floor" attr.type="int" />
  <key id="key3" for="edge" attr.name="kind" attr.type="string" />
  <key id="key4" for="edge" attr.name="name" attr.type="string" />
  <key id="key5" for="node" attr.name="stairs" attr.type="int" />
  <key id="key6" for="node" attr.name="x" attr.type="float" />
  <key id="key7" for="node" attr.name="y" attr.type="float" />
  <key id="key8" for="node" attr.name="z" attr.type="float" />
  <graph id="G" edgedefault="directed" parse.nodeids="canonical" parse.edgeids="canonical" parse.order="nodesfirst">
)";

constexpr std::string_view graphml_node_format = R"(    <node id="n{}">
      <data key="key0">{}</data>
      <data key="key2">{}</data>
      <data key="key5">{}</data>
      <data key="key6">{}</data>
      <data key="key7">{}</data>
      <data key="key8">{}</data>
    </node>
)";

constexpr std::string_view graphml_edge_format = R"(    <edge id="e{}" source="n{}" target="n{}">
      <data key="key1">{}</data>
      <data key="key3">{}</data>
      <data key="key4">{}</data>
    </edge>
)";

/// Escapes markup. XML cannot represent control characters, which become U+FFFD, or invalid UTF-8, which is dropped.
std::string escape_xml_text(std::string_view name) {
    constexpr std::u32string_view markup = U"<>&\"'";
    constexpr std::array entities{U"&lt;", U"&gt;", U"&amp;", U"&quot;", U"&apos;"};
    std::u32string text;
    for (const char32_t code_point : boost::locale::conv::utf_to_utf<char32_t>(std::string(name))) {
        if (const std::size_t index = markup.find(code_point); index != std::u32string_view::npos)
            text += entities[index];
        else
            text += code_point < U' ' || code_point == 0xFFFE || code_point == 0xFFFF ? U'\uFFFD' : code_point;
    }
    // Some parsers drop text that has only spaces.
    if (!text.empty() && text.find_first_not_of(U' ') == std::u32string::npos) text.replace(0, 1, U"&#32;");
    return boost::locale::conv::utf_to_utf<char>(text);
}

}  // namespace

std::string export_graphml(const Graph& graph) {
    const NodeGraph node_graph = load_nodes(graph, {.landmarks = false});
    const std::span<const Node> nodes = node_graph.nodes();
    std::vector<std::string> area_names;
    for (const Area& area : graph.areas()) area_names.push_back(escape_xml_text(area.name));
    std::size_t link_count = 0;
    for (NodeId id = 0; id < nodes.size(); ++id) link_count += node_graph.links(id).size();

    std::string text(graphml_header);
    // The approximate output size.
    text.reserve(300 * nodes.size() + 200 * link_count);
    for (NodeId id = 0; id < nodes.size(); ++id) {
        const Node& node = nodes[id];
        fmt::format_to(std::back_inserter(text), graphml_node_format, id, area_names[node.area], int{node.floor},
                       static_cast<int>(node.stairs), node.position.x, node.position.y, node.position.z);
    }
    std::size_t edge_index = 0;
    for (NodeId from = 0; from < nodes.size(); ++from)
        for (const NodeLink& link : node_graph.links(from))
            fmt::format_to(
                std::back_inserter(text), graphml_edge_format, edge_index++, from, link.to, link.cost,
                to_string(link.kind),
                link.kind == Travel::link ? escape_xml_text(graph.off_mesh_links()[link.connection].name) : "");
    text += "  </graph>\n</graphml>\n";
    return text;
}

}  // namespace navgraph::baker
