#include <navgraph/formats/heights_section.hpp>

#include <navgraph/formats/surface_section.hpp>

namespace navgraph::formats {

std::vector<std::byte> write_heights(std::span<const DetailMeshRecord> detail_meshes,
                                     std::span<const HeightVertex> vertices,
                                     std::span<const HeightTriangle> triangles) {
    ByteWriter writer;
    // An estimate that suffices for terrain, where reallocation would copy megabytes.
    writer.reserve(6 * vertices.size() + 4 * triangles.size());
    for (const std::size_t count : {detail_meshes.size(), vertices.size(), triangles.size()})
        writer.write_varint(count);
    std::int32_t low = 0;
    HeightVertex previous_vertex;
    for (const DetailMeshRecord& detail_mesh : detail_meshes) {
        writer.write_signed_varint(std::int64_t{detail_mesh.low} - low);
        writer.write_signed_varint(std::int64_t{detail_mesh.high} - detail_mesh.low);
        writer.write_varint(detail_mesh.triangle_count * 2U + (detail_mesh.has_base_plane ? 1 : 0));
        low = detail_mesh.low;
        std::uint32_t used_vertex_count = 0;
        for (const HeightTriangle& triangle : triangles.first(detail_mesh.triangle_count)) {
            for (const std::uint16_t vertex_index : triangle) {
                writer.write_varint(used_vertex_count - vertex_index);
                if (vertex_index < used_vertex_count) continue;
                const HeightVertex& vertex = vertices[used_vertex_count++];
                writer.write_signed_varint(std::int64_t{vertex.x} - previous_vertex.x);
                writer.write_signed_varint(std::int64_t{vertex.y} - previous_vertex.y);
                writer.write_signed_varint(std::int64_t{vertex.z} - previous_vertex.z);
                previous_vertex = vertex;
            }
        }
        vertices = vertices.subspan(detail_mesh.vertex_count);
        triangles = triangles.subspan(detail_mesh.triangle_count);
    }
    return writer.release_bytes();
}

HeightCounts read_height_counts(ByteReader& reader) noexcept {
    return {reader.read_count(), reader.read_count(), reader.read_count()};
}

void read_heights(ByteReader& reader, std::span<DetailMeshRecord> detail_meshes, std::span<HeightVertex> vertices,
                  std::span<HeightTriangle> triangles) noexcept {
    std::int32_t low = 0;
    HeightVertex previous_vertex;
    for (DetailMeshRecord& detail_mesh : detail_meshes) {
        detail_mesh.low = low = read_delta(reader, low);
        detail_mesh.high = read_delta(reader, low);
        const std::uint32_t header = reader.read_index(2U << 16);
        detail_mesh.has_base_plane = header % 2 == 1;
        detail_mesh.triangle_count = static_cast<std::uint16_t>(header / 2);
        if (!reader.require(detail_mesh.low <= detail_mesh.high && detail_mesh.triangle_count <= triangles.size()))
            return;
        std::uint16_t used_vertex_count = 0;
        for (HeightTriangle& triangle : triangles.first(detail_mesh.triangle_count)) {
            for (std::uint16_t& vertex_index : triangle) {
                vertex_index =
                    static_cast<std::uint16_t>(used_vertex_count - reader.read_index(used_vertex_count + 1U));
                if (vertex_index < used_vertex_count) continue;
                if (!reader.require(used_vertex_count < vertices.size() && used_vertex_count < UINT16_MAX)) return;
                previous_vertex = {read_delta(reader, previous_vertex.x), read_delta(reader, previous_vertex.y),
                                   read_delta(reader, previous_vertex.z)};
                vertices[used_vertex_count++] = previous_vertex;
            }
        }
        detail_mesh.vertex_count = used_vertex_count;
        vertices = vertices.subspan(used_vertex_count);
        triangles = triangles.subspan(detail_mesh.triangle_count);
    }
    reader.require(vertices.empty() && triangles.empty());
}

}  // namespace navgraph::formats
