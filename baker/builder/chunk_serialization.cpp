#include "builder/chunk_serialization.hpp"

#include <utility>

#define XXH_INLINE_ALL
#include <xxhash.h>
#include "builder/input/walkability.hpp"

namespace navgraph::baker {
namespace {

using formats::ByteReader;
using formats::ByteWriter;

void write_detail_meshes(const WalkableSurface& surface, ByteWriter& writer) {
    writer.write_bytes(formats::write_heights(surface.get_detail_mesh_records(), surface.vertices, surface.triangles));
    for (const DetailMeshInfo& detail_mesh : surface.detail_meshes) {
        writer.write_u8(std::to_underlying(detail_mesh.surface_type));
        writer.write_u8(detail_mesh.area);
    }
}

void read_detail_meshes(ByteReader& reader, std::size_t area_count, WalkableSurface& surface) {
    const formats::HeightCounts counts = formats::read_height_counts(reader);
    std::vector<formats::DetailMeshRecord> records(counts.detail_mesh_count);
    surface.vertices.resize(counts.vertex_count);
    surface.triangles.resize(counts.triangle_count);
    formats::read_heights(reader, records, surface.vertices, surface.triangles);
    std::uint32_t vertex = 0;
    std::uint32_t triangle = 0;
    for (const formats::DetailMeshRecord& record : records) {
        surface.detail_meshes.push_back(
            {record, vertex, triangle, static_cast<SurfaceType>(reader.read_index(3)), reader.read_u8()});
        reader.require(surface.detail_meshes.back().area < area_count);
        vertex += record.vertex_count;
        triangle += record.triangle_count;
    }
}

// Reuses the graph file's encoding, with one attribute record for each pair of `detail_mesh` and `votes_index`.
void write_polygons(const WalkableSurface& surface, ByteWriter& writer) {
    std::vector<formats::PolygonAttributes> polygon_attributes;
    std::vector<formats::PolygonRecord> polygons;
    for (const SurfacePolygon& polygon : surface.polygons) {
        const formats::PolygonAttributes attributes{polygon.detail_mesh, polygon.votes_index};
        if (polygon_attributes.empty() || polygon_attributes.back() != attributes)
            polygon_attributes.push_back(attributes);
        polygons.push_back({static_cast<std::uint32_t>(polygon_attributes.size() - 1), polygon.edge_count});
    }
    writer.write_bytes(formats::write_surface(polygon_attributes, polygons, surface.edges));
}

void read_polygons(ByteReader& reader, WalkableSurface& surface) {
    const formats::SurfaceCounts counts = formats::read_surface_counts(reader);
    if (!reader.is_ok()) return;
    std::vector<formats::PolygonAttributes> polygon_attributes(counts.attribute_count);
    std::vector<formats::PolygonRecord> polygons(counts.polygon_count);
    surface.edges.resize(counts.edge_count);
    formats::read_surface(reader, polygon_attributes, polygons, surface.edges);
    std::uint32_t edge = 0;
    for (const formats::PolygonRecord& polygon : polygons) {
        const formats::PolygonAttributes& attributes = polygon_attributes[polygon.attribute_index];
        reader.require(attributes.detail_mesh < surface.detail_meshes.size() &&
                       attributes.component < surface.interior_votes.size());
        surface.polygons.push_back({attributes.detail_mesh, attributes.component, edge, polygon.edge_count});
        edge += polygon.edge_count;
    }
}

void write_overhangs(const WalkableSurface& surface, ByteWriter& writer) {
    writer.write_varint(surface.overhangs.size());
    for (const Overhang& overhang : surface.overhangs) {
        writer.write_varint(overhang.polygon);
        writer.write_varint(overhang.detail_mesh);
        writer.write_varint(overhang.outline.vertices.size());
        for (const Vec2 vertex : overhang.outline.vertices) {
            writer.write_f32(vertex.x);
            writer.write_f32(vertex.z);
        }
    }
}

void read_overhangs(ByteReader& reader, WalkableSurface& surface) {
    surface.overhangs.resize(reader.read_count());
    for (Overhang& overhang : surface.overhangs) {
        overhang.polygon = reader.read_index(static_cast<std::uint32_t>(surface.polygons.size()));
        overhang.detail_mesh = reader.read_index(static_cast<std::uint32_t>(surface.detail_meshes.size()));
        overhang.outline.vertices.resize(reader.read_count());
        for (Vec2& vertex : overhang.outline.vertices) {
            vertex = {reader.read_f32(), reader.read_f32()};
            reader.require(length(vertex) < 2 * quanta_per_chunk);
        }
    }
    reader.require(std::ranges::is_sorted(surface.overhangs, {}, &Overhang::polygon));
}

/// Returns whether `vertices` lie in the chunk and wind once, counter-clockwise, around a convex polygon.
bool is_valid_polygon(std::span<const formats::EdgeRecord> vertices, ChunkPosition position) {
    const auto is_in_chunk = [&](const formats::EdgeRecord& vertex) {
        return vertex.x >= position.get_min_x() && vertex.x <= position.get_min_x() + quanta_per_chunk &&
               vertex.z >= position.get_min_z() && vertex.z <= position.get_min_z() + quanta_per_chunk;
    };
    if (!std::ranges::all_of(vertices, is_in_chunk)) return false;
    const auto is_upward = [](int x, int z) { return z > 0 || (z == 0 && x > 0); };
    int winding_count = 0;
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        const auto& a = vertices[i];
        const auto& b = vertices[(i + 1) % vertices.size()];
        const auto& c = vertices[(i + 2) % vertices.size()];
        const int in_x = b.x - a.x, in_z = b.z - a.z, out_x = c.x - b.x, out_z = c.z - b.z;
        const int orientation = in_x * out_z - in_z * out_x;
        if (orientation < 0 || (orientation == 0 && in_x * out_x + in_z * out_z <= 0)) return false;
        winding_count += !is_upward(in_x, in_z) && is_upward(out_x, out_z) ? 1 : 0;
    }
    return winding_count == 1;
}

}  // namespace

ChunkKey compute_chunk_key(const Level& level, const BakeConfig& config, const ChunkInput& input) {
    ByteWriter header;
    header.write_u32(algorithm_version);
    header.write_u64(std::bit_cast<std::uint64_t>(config.quantum));
    header.write_signed_varint(input.position.x);
    header.write_signed_varint(input.position.z);
    const Agent& agent = config.agent;
    for (const float value :
         {agent.radius, agent.height, agent.max_step, agent.max_slope, config.origin.x, config.origin.z})
        header.write_f32(value);
    header.write_varint(input.volumes.size());
    for (const std::uint32_t index : input.volumes) {
        const Volume& volume = level.volumes[index];
        header.write_varint(volume.outline.size() << 9 | std::size_t{volume.area} << 1 | (volume.blocked ? 1 : 0));
        header.write_f32(volume.bottom);
        header.write_f32(volume.top);
        header.write_bytes(std::as_bytes(std::span(volume.outline)));
    }

    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset(&state);
    XXH3_128bits_update(&state, header.get_bytes().data(), header.get_bytes().size());
    std::array<Triangle, 128> batch;
    for (std::size_t first = 0; first < input.triangles.size(); first += batch.size()) {
        const std::size_t count = std::min(batch.size(), input.triangles.size() - first);
        for (std::size_t i = 0; i < count; ++i) {
            batch[i] = level.get_triangle(input.triangles[first + i]);
            batch[i].part = pack_tag_bits(level.get_tags(batch[i]));
        }
        XXH3_128bits_update(&state, batch.data(), count * sizeof(Triangle));
    }
    const XXH128_hash_t hash = XXH3_128bits_digest(&state);
    return {hash.low64, hash.high64};
}

std::vector<std::byte> serialize_chunk(const WalkableSurface& surface) {
    ByteWriter writer;
    writer.write_varint(surface.polygons.empty() ? 0 : surface.interior_votes.size());
    if (surface.polygons.empty()) return writer.release_bytes();
    for (const InteriorVotes& votes : surface.interior_votes) {
        writer.write_varint(votes.outside_vote_count);
        writer.write_varint(votes.inside_vote_count);
        writer.write_varint(static_cast<std::uint32_t>(2 * votes.sample_point.x));
        writer.write_f32(votes.sample_point.y);
        writer.write_varint(static_cast<std::uint32_t>(votes.sample_point.z / quanta_per_scanline + 1));
    }
    write_detail_meshes(surface, writer);
    write_polygons(surface, writer);
    write_overhangs(surface, writer);
    return writer.release_bytes();
}

std::optional<WalkableSurface> deserialize_chunk(std::span<const std::byte> bytes, ChunkPosition position,
                                                 std::size_t area_count) {
    ByteReader reader(bytes);
    WalkableSurface surface;
    surface.interior_votes.resize(reader.read_count());
    for (InteriorVotes& votes : surface.interior_votes)
        votes = {reader.read_index(1U << 24),
                 reader.read_index(1U << 24),
                 {static_cast<float>(reader.read_index(2 * quanta_per_chunk + 1)) / 2, reader.read_f32(),
                  (static_cast<float>(reader.read_index(scanlines_per_chunk + 2)) - 1) * quanta_per_scanline}};
    if (!surface.interior_votes.empty()) {
        read_detail_meshes(reader, area_count, surface);
        read_polygons(reader, surface);
        read_overhangs(reader, surface);
    }
    if (!reader.require(reader.get_remaining_size() == 0)) return std::nullopt;
    for (const SurfacePolygon& polygon : surface.polygons)
        if (!is_valid_polygon(std::span(surface.edges).subspan(polygon.first_edge, polygon.edge_count), position))
            return std::nullopt;
    return surface;
}

}  // namespace navgraph::baker
