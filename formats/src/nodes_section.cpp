#include <navgraph/formats/nodes_section.hpp>

#include <navgraph/formats/surface_section.hpp>

namespace navgraph::formats {
namespace {

// A run's header is (length - 1) * 4 + RunStart, which gives its start relative to the start of the previous run.
enum RunStart : std::uint8_t { same_column, same_polygon, next_polygon, later_polygon };

bool is_run_continuation(const NodeRecord& previous, const NodeRecord& node) {
    return node.polygon == previous.polygon && node.row == previous.row && node.column == previous.column + 1;
}

// Calls `write_run(first_node, count)` for each maximal run in which `is_same_run(node, next)` holds.
template <class Predicate, class WriteRun>
void for_each_run(std::span<const NodeRecord> nodes, Predicate is_same_run, WriteRun write_run) {
    for (std::size_t first = 0, end = 0; first < nodes.size(); first = end) {
        for (++end; end < nodes.size() && is_same_run(nodes[end - 1], nodes[end]);) ++end;
        write_run(nodes[first], end - first);
    }
}

void write_node_runs(ByteWriter& writer, std::span<const NodeRecord> nodes) {
    NodeRecord previous;
    for_each_run(nodes, is_run_continuation, [&](const NodeRecord& node, std::size_t count) {
        const std::int64_t row_delta = std::int64_t{node.row} - previous.row;
        const std::int64_t column_delta = std::int64_t{node.column} - previous.column;
        RunStart start = node.polygon == previous.polygon + 1 ? next_polygon : later_polygon;
        if (node.polygon == previous.polygon && (row_delta == 0 || row_delta == 1))
            start = row_delta == 1 && column_delta == 0 ? same_column : same_polygon;
        writer.write_varint((count - 1) * 4 + start);
        if (start == later_polygon) writer.write_varint(node.polygon - previous.polygon);
        if (start >= next_polygon) writer.write_signed_varint(row_delta);
        if (start != same_column)
            writer.write_signed_varint(start == same_polygon ? column_delta * 2 + row_delta : column_delta);
        previous = node;
    });
}

void read_node_runs(ByteReader& reader, std::size_t polygon_count, std::span<NodeRecord> nodes) {
    NodeRecord node;
    while (!nodes.empty() && reader.is_ok()) {
        const std::uint32_t header = reader.read_index(nodes.size() * 4);
        const std::uint32_t start = header % 4;
        std::int64_t row_delta = 1;
        std::int64_t column_delta = 0;
        if (start >= next_polygon) {
            node.polygon += start == later_polygon ? reader.read_index(polygon_count) : 1;
            row_delta = reader.read_signed_varint();
            column_delta = reader.read_signed_varint();
        } else if (start == same_polygon) {
            const std::int64_t packed_delta = reader.read_signed_varint();
            row_delta = packed_delta & 1;
            column_delta = packed_delta >> 1;
        }
        if (!reader.require(node.polygon < polygon_count && std::abs(node.row + row_delta) < max_fixed_coordinate &&
                            std::abs(node.column + column_delta) < max_fixed_coordinate))
            return;
        node.row = static_cast<std::int32_t>(node.row + row_delta);
        node.column = static_cast<std::int32_t>(node.column + column_delta);
        const std::uint32_t count = header / 4 + 1;
        for (std::uint32_t i = 0; i < count; ++i) {
            nodes[i] = node;
            nodes[i].column += static_cast<std::int32_t>(i);
        }
        nodes = nodes.subspan(count);
    }
}

void write_height_offsets(ByteWriter& writer, std::span<const NodeRecord> nodes) {
    std::size_t next = 0;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (nodes[i].height_offset == 0) continue;
        writer.write_varint(i + 1 - next);
        writer.write_signed_varint(nodes[i].height_offset);
        next = i + 1;
    }
    writer.write_varint(0);
}

void read_height_offsets(ByteReader& reader, std::span<NodeRecord> nodes) {
    while (const std::uint32_t index_delta = reader.read_index(nodes.size() + 1)) {
        nodes[index_delta - 1].height_offset = read_delta(reader, 0);
        nodes = nodes.subspan(index_delta);
    }
}

// A link record's header is (`from` - previous `from`) * 8 plus these flags.
constexpr std::uint32_t bent_flag = 1;
constexpr std::uint32_t stairs_flag = 2;
constexpr std::uint32_t area_flag = 4;

void write_link(ByteWriter& writer, const LinkRecord& link, std::uint32_t previous_from) {
    writer.write_varint(std::uint64_t{link.from - previous_from} * 8 + (link.bent_length > 0 ? bent_flag : 0) +
                        (link.via_stairs != no_index ? stairs_flag : 0) + (link.via_area != no_index ? area_flag : 0));
    writer.write_signed_varint(std::int64_t{link.to} - link.from);
    if (link.bent_length > 0) writer.write_varint(link.bent_length);
    if (link.via_stairs != no_index) writer.write_varint(link.via_stairs);
    if (link.via_area == no_index) return;
    writer.write_varint(link.via_area);
    writer.write_varint(link.cost);
}

LinkRecord read_link(ByteReader& reader, std::uint32_t previous_from, std::size_t node_count) {
    const std::uint32_t header = reader.read_index((node_count - previous_from) * 8);
    LinkRecord link{.from = previous_from + header / 8};
    link.to = read_index_delta(reader, link.from, node_count);
    if ((header & bent_flag) != 0) link.bent_length = reader.read_index(UINT32_MAX);
    if ((header & stairs_flag) != 0) link.via_stairs = reader.read_index(UINT32_MAX);
    if ((header & area_flag) != 0) {
        link.via_area = reader.read_index(256);
        link.cost = reader.read_varint();
    }
    return link;
}

}  // namespace

std::vector<std::byte> write_nodes(std::span<const NodeRecord> nodes, std::span<const LinkRecord> links) {
    std::size_t implicit_link_count = 0;
    ByteWriter mask_writer;
    for_each_run(
        nodes, [](const NodeRecord& a, const NodeRecord& b) { return a.implicit_edge_mask == b.implicit_edge_mask; },
        [&](const NodeRecord& node, std::size_t count) {
            mask_writer.write_varint((count - 1) * 16 + node.implicit_edge_mask);
            implicit_link_count += count * static_cast<std::size_t>(std::popcount(node.implicit_edge_mask));
        });
    ByteWriter writer;
    for (const std::size_t count : {nodes.size(), implicit_link_count, links.size()}) writer.write_varint(count);
    write_node_runs(writer, nodes);
    writer.write_bytes(mask_writer.get_bytes());
    write_height_offsets(writer, nodes);
    std::uint32_t previous_from = 0;
    for (const LinkRecord& link : links) {
        write_link(writer, link, previous_from);
        previous_from = link.from;
    }
    return writer.release_bytes();
}

void read_nodes(ByteReader& reader, std::size_t polygon_count, std::span<NodeRecord> nodes,
                std::span<LinkRecord> links) noexcept {
    read_node_runs(reader, polygon_count, nodes);
    for (std::span<NodeRecord> remaining = nodes; !remaining.empty() && reader.is_ok();) {
        const std::uint32_t header = reader.read_index(remaining.size() * 16);
        for (NodeRecord& node : remaining.first(header / 16 + 1))
            node.implicit_edge_mask = static_cast<std::uint8_t>(header % 16);
        remaining = remaining.subspan(header / 16 + 1);
    }
    read_height_offsets(reader, nodes);
    std::uint32_t previous_from = 0;
    for (LinkRecord& link : links) {
        link = read_link(reader, previous_from, nodes.size());
        previous_from = link.from;
    }
}

}  // namespace navgraph::formats
