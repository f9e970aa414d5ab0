#include <navgraph/formats/surface_section.hpp>

#include <algorithm>

namespace navgraph::formats {
namespace {

// A shared edge is stored once, as a back reference from the later polygon, which also supplies two of its vertices.
bool is_back_reference(std::span<const EdgeRecord> edges, std::uint32_t edge) { return edges[edge].twin < edge; }

void read_attribute_table(ByteReader& reader, std::span<PolygonAttributes> attribute_table) {
    PolygonAttributes previous;
    for (PolygonAttributes& attributes : attribute_table) {
        attributes.detail_mesh = read_index_delta(reader, previous.detail_mesh, UINT32_MAX);
        attributes.component = read_index_delta(reader, previous.component, UINT32_MAX);
        attributes.stairs = reader.read_index(UINT32_MAX) - 1;
        attributes.floor = static_cast<std::uint16_t>(reader.read_index(UINT16_MAX));
        attributes.area = reader.read_u8();
        previous = attributes;
    }
}

// Until an edge's twin is read, its `twin` field holds this flag and the index of the polygon's next edge.
constexpr std::uint32_t unpaired_flag = 1U << 31;

void read_polygon_edges(ByteReader& reader, std::span<EdgeRecord> edges, std::uint32_t first, std::uint32_t end,
                        EdgeRecord& previous_vertex) {
    constexpr std::int32_t unset_coordinate = INT32_MIN;
    const auto copy_vertex = [&](EdgeRecord& vertex, const EdgeRecord& source) {
        reader.require(vertex.x == unset_coordinate || (vertex.x == source.x && vertex.z == source.z));
        vertex.x = source.x;
        vertex.z = source.z;
    };
    for (std::uint32_t edge = first; edge < end; ++edge) edges[edge].x = unset_coordinate;
    unsigned back_reference_mask = 0;
    for (std::uint32_t edge = first; edge < end; ++edge, back_reference_mask >>= 1) {
        if ((edge - first) % 8 == 0) back_reference_mask = reader.read_u8();
        const std::uint32_t next = edge + 1 < end ? edge + 1 : first;

        edges[edge].twin = unpaired_flag | next;
        if (back_reference_mask % 2 == 0) continue;
        const std::uint32_t back_offset = reader.read_index(first) + 1;
        if (!reader.is_ok()) return;
        EdgeRecord& twin = edges[first - back_offset];
        if (!reader.require((twin.twin & unpaired_flag) != 0)) return;
        copy_vertex(edges[edge], edges[twin.twin & ~unpaired_flag]);
        copy_vertex(edges[next], twin);
        edges[edge].twin = first - back_offset;
        twin.twin = edge;
    }
    for (EdgeRecord& vertex : edges.subspan(first, end - first)) {
        if (vertex.x == unset_coordinate) {
            vertex.x = read_delta(reader, previous_vertex.x);
            vertex.z = read_delta(reader, previous_vertex.z);
        }
        previous_vertex = vertex;
    }
}

}  // namespace

std::vector<std::byte> write_surface(std::span<const PolygonAttributes> attribute_table,
                                     std::span<const PolygonRecord> polygons, std::span<const EdgeRecord> edges) {
    ByteWriter writer;
    for (const std::size_t count : {attribute_table.size(), polygons.size(), edges.size()}) writer.write_varint(count);
    PolygonAttributes previous_attributes;
    for (const PolygonAttributes& attributes : attribute_table) {
        writer.write_signed_varint(std::int64_t{attributes.detail_mesh} - previous_attributes.detail_mesh);
        writer.write_signed_varint(std::int64_t{attributes.component} - previous_attributes.component);
        writer.write_varint(attributes.stairs + 1);
        writer.write_varint(attributes.floor);
        writer.write_u8(attributes.area);
        previous_attributes = attributes;
    }
    std::uint32_t first = 0;
    std::uint32_t attribute_index = 0;
    EdgeRecord previous_vertex;
    for (const PolygonRecord& polygon : polygons) {
        writer.write_varint(polygon.edge_count * 2 + (polygon.attribute_index != attribute_index ? 1 : 0));
        if (polygon.attribute_index != attribute_index)
            writer.write_signed_varint(std::int64_t{polygon.attribute_index} - attribute_index);
        attribute_index = polygon.attribute_index;
        const std::uint32_t end = first + polygon.edge_count;
        for (std::uint32_t group = first; group < end; group += 8) {
            unsigned back_reference_mask = 0;
            for (std::uint32_t edge = group; edge < std::min(group + 8, end); ++edge)
                back_reference_mask |= (is_back_reference(edges, edge) ? 1U : 0U) << (edge - group);
            writer.write_u8(static_cast<std::uint8_t>(back_reference_mask));
            for (std::uint32_t edge = group; back_reference_mask != 0; ++edge, back_reference_mask >>= 1)
                if (back_reference_mask % 2 == 1) writer.write_varint(first - 1 - edges[edge].twin);
        }
        for (std::uint32_t edge = first, previous_edge = end - 1; edge < end; previous_edge = edge++) {
            if (!is_back_reference(edges, edge) && !is_back_reference(edges, previous_edge)) {
                writer.write_signed_varint(std::int64_t{edges[edge].x} - previous_vertex.x);
                writer.write_signed_varint(std::int64_t{edges[edge].z} - previous_vertex.z);
            }
            previous_vertex = edges[edge];
        }
        first = end;
    }
    return writer.release_bytes();
}

SurfaceCounts read_surface_counts(ByteReader& reader) noexcept {
    const SurfaceCounts counts{reader.read_count(), reader.read_count(),
                               reader.read_index(2 * reader.get_remaining_size() + 1)};
    reader.require(counts.attribute_count > 0 && counts.polygon_count > 0 && counts.edge_count < unpaired_flag / 2);
    return counts;
}

void read_surface(ByteReader& reader, std::span<PolygonAttributes> attribute_table, std::span<PolygonRecord> polygons,
                  std::span<EdgeRecord> edges) noexcept {
    read_attribute_table(reader, attribute_table);
    std::uint32_t first = 0;
    std::uint32_t attribute_index = 0;
    EdgeRecord previous_vertex;
    for (PolygonRecord& polygon : polygons) {
        const std::uint32_t header = reader.read_index(2 * std::uint64_t{max_polygon_edge_count + 1});
        if (header % 2 == 1) attribute_index = read_index_delta(reader, attribute_index, attribute_table.size());
        polygon = {attribute_index, header / 2};
        if (!reader.require(polygon.edge_count >= 3 && polygon.edge_count <= edges.size() - first)) return;
        read_polygon_edges(reader, edges, first, first + polygon.edge_count, previous_vertex);
        first += polygon.edge_count;
    }
    if (!reader.require(first == edges.size())) return;
    for (EdgeRecord& edge : edges)
        if ((edge.twin & unpaired_flag) != 0) edge.twin = no_index;
}

}  // namespace navgraph::formats
