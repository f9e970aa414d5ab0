#include "navmesh/world_data.hpp"

#include "core/load_error.hpp"

namespace navgraph::detail {
namespace {

template <class Record>
bool read_list(formats::ByteReader& reader, Array<Record>& records) {
    if (!records.resize(reader.read_count())) return false;
    for (Record& record : records) formats::read_record(reader, record);
    return true;
}

}  // namespace

Result<WorldData> load_world(std::span<const std::byte> section, const Allocator& allocator) noexcept {
    WorldData world(allocator);
    if (!world.section.assign(section)) return out_of_memory_error;
    formats::ByteReader reader(world.section);
    formats::read_record(reader, world);
    if (!read_list(reader, world.areas) || !read_list(reader, world.floors) || !read_list(reader, world.stairs) ||
        !read_list(reader, world.links) || !read_list(reader, world.link_polygons))
        return out_of_memory_error;
    for (const Stairs& stairs : world.stairs)
        reader.require(stairs.lower_floor < world.floors.size() && stairs.upper_floor < world.floors.size());
    if (!reader.require(world.links.size() == world.link_polygons.size())) return damaged_error;
    return world;
}

}  // namespace navgraph::detail
