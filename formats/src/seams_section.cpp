#include <navgraph/formats/seams_section.hpp>

#include <navgraph/formats/surface_section.hpp>

namespace navgraph::formats {

std::vector<std::byte> write_bsp_nodes(std::span<const DetailMeshBspRecord> bsp_nodes,
                                       std::uint32_t detail_mesh_count) {
    ByteWriter writer;
    writer.write_varint(bsp_nodes.size());
    DetailMeshBspRecord previous;
    std::uint32_t previous_detail_mesh = 0;
    std::uint32_t node_index = detail_mesh_count;
    for (const DetailMeshBspRecord& bsp_node : bsp_nodes) {
        writer.write_signed_varint(std::int64_t{bsp_node.x} - previous.x);
        writer.write_signed_varint(std::int64_t{bsp_node.z} - previous.z);
        writer.write_signed_varint(bsp_node.direction_x);
        writer.write_signed_varint(bsp_node.direction_z);
        for (const std::uint32_t child : {bsp_node.left, bsp_node.right}) {
            if (child >= detail_mesh_count) {
                writer.write_signed_varint(2 * std::int64_t{node_index - child} - 1);
            } else {
                writer.write_signed_varint(2 * (std::int64_t{child} - previous_detail_mesh));
                previous_detail_mesh = child;
            }
        }
        previous = bsp_node;
        ++node_index;
    }
    return writer.release_bytes();
}

void read_bsp_nodes(ByteReader& reader, std::uint32_t detail_mesh_count,
                    std::span<DetailMeshBspRecord> bsp_nodes) noexcept {
    DetailMeshBspRecord previous;
    std::uint32_t previous_detail_mesh = 0;
    std::uint32_t node_index = detail_mesh_count;
    const auto read_child = [&] {
        const std::int64_t code = reader.read_signed_varint();
        const bool is_bsp_node = code % 2 != 0;
        const auto child =
            static_cast<std::uint64_t>(is_bsp_node ? node_index - code / 2 - 1 : previous_detail_mesh + code / 2);
        const auto valid_child = static_cast<std::uint32_t>(reader.require(child < node_index) ? child : 0);
        if (!is_bsp_node) previous_detail_mesh = valid_child;
        return valid_child;
    };
    for (DetailMeshBspRecord& bsp_node : bsp_nodes) {
        bsp_node = previous = {read_delta(reader, previous.x),
                               read_delta(reader, previous.z),
                               read_delta(reader, 0),
                               read_delta(reader, 0),
                               read_child(),
                               read_child()};
        ++node_index;
    }
}

}  // namespace navgraph::formats
