#include <navgraph/formats/world_section.hpp>

#include <utility>

namespace navgraph::formats {
namespace {

constexpr float max_coordinate = 1e8F;

void write_record(ByteWriter& writer, const WorldHeader& header) {
    const Agent& agent = header.agent;
    const Lattice& lattice = header.lattice;
    for (const float value : {agent.radius, agent.height, agent.max_step, agent.max_slope, agent.jump_distance,
                              agent.drop_height, lattice.origin.x, lattice.origin.z, lattice.tile_size})
        writer.write_f32(value);
    writer.write_varint(lattice.nodes_per_tile);
    writer.write_u64(std::bit_cast<std::uint64_t>(header.unit));
    writer.write_varint(header.component_count);
}

void write_record(ByteWriter& writer, const Area& area) {
    writer.write_string(area.name);
    writer.write_f32(area.cost);
}

void write_record(ByteWriter& writer, const Floor& floor) {
    writer.write_string(floor.name);
    writer.write_f32(floor.height);
    writer.write_f32(floor.area);
}

void write_record(ByteWriter& writer, const Stairs& stairs) {
    writer.write_varint(stairs.lower_floor);
    writer.write_varint(stairs.upper_floor);
    writer.write_vec3(stairs.foot);
    writer.write_vec3(stairs.head);
    for (const float value : {stairs.direction.x, stairs.direction.z, stairs.width}) writer.write_f32(value);
    writer.write_u8(stairs.ramp ? 1 : 0);
}

void write_record(ByteWriter& writer, const OffMeshLink& link) {
    writer.write_string(link.name);
    writer.write_vec3(link.from);
    writer.write_vec3(link.to);
    writer.write_f32(link.cost);
    writer.write_u8(std::to_underlying(link.kind));
    writer.write_u8(link.two_way ? 1 : 0);
}

void write_record(ByteWriter& writer, const LinkPolygons& polygons) {
    writer.write_varint(polygons.from);
    writer.write_varint(polygons.to);
}

template <class Record>
void write_record_list(ByteWriter& writer, std::span<const Record> records) {
    writer.write_varint(records.size());
    for (const Record& record : records) write_record(writer, record);
}

float read_f32_in_range(ByteReader& reader, float low, float high) {
    const float value = reader.read_f32();
    reader.require(value >= low && value <= high);
    return value;
}

float read_coordinate(ByteReader& reader) { return read_f32_in_range(reader, -max_coordinate, max_coordinate); }

Vec3 read_position(ByteReader& reader) {
    return {read_coordinate(reader), read_coordinate(reader), read_coordinate(reader)};
}

}  // namespace

std::vector<std::byte> write_world(const World& world) {
    ByteWriter writer;
    write_record(writer, world.header);
    write_record_list(writer, world.areas);
    write_record_list(writer, world.floors);
    write_record_list(writer, world.stairs);
    write_record_list(writer, world.links);
    write_record_list(writer, world.link_polygons);
    return writer.release_bytes();
}

void read_record(ByteReader& reader, WorldHeader& header) noexcept {
    Agent& agent = header.agent;
    for (float* value :
         {&agent.radius, &agent.height, &agent.max_step, &agent.max_slope, &agent.jump_distance, &agent.drop_height})
        *value = read_f32_in_range(reader, 0, max_coordinate);
    header.lattice.origin = {read_coordinate(reader), read_coordinate(reader)};
    header.lattice.tile_size = read_f32_in_range(reader, 1e-6F, max_coordinate);
    header.lattice.nodes_per_tile = reader.read_index(UINT16_MAX);
    header.unit = std::bit_cast<double>(reader.read_u64());
    header.component_count = reader.read_index(UINT32_MAX);
    reader.require(header.lattice.nodes_per_tile > 0 && header.unit >= 1e-6 && header.unit <= 100);
}

void read_record(ByteReader& reader, Area& area) noexcept {
    area = {reader.read_string(), read_f32_in_range(reader, 0, max_cost)};
}

void read_record(ByteReader& reader, Floor& floor) noexcept {
    floor = {reader.read_string(), reader.read_f32(), reader.read_f32()};
}

void read_record(ByteReader& reader, Stairs& stairs) noexcept {
    stairs = {reader.read_index(UINT16_MAX), reader.read_index(UINT16_MAX),          read_position(reader),
              read_position(reader),         {reader.read_f32(), reader.read_f32()}, reader.read_f32(),
              reader.read_index(2) == 1};
}

void read_record(ByteReader& reader, OffMeshLink& link) noexcept {
    link = {reader.read_string(),
            read_position(reader),
            read_position(reader),
            read_f32_in_range(reader, 0, max_cost),
            static_cast<Travel>(reader.read_u8()),
            reader.read_index(2) == 1};
    reader.require(link.kind >= Travel::jump && link.kind <= Travel::link);
}

void read_record(ByteReader& reader, LinkPolygons& polygons) noexcept {
    polygons = {reader.read_index(UINT32_MAX), reader.read_index(UINT32_MAX)};
}

}  // namespace navgraph::formats
