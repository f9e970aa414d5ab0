#include <navgraph/formats/container.hpp>

#include <algorithm>
#include <array>

#include <navgraph/formats/bytes.hpp>
#include <navgraph/formats/hash.hpp>

namespace navgraph::formats {
namespace {

constexpr std::uint32_t magic = make_section_tag("NAVG");
constexpr std::size_t header_size = 16;
constexpr std::size_t section_header_size = 8;
constexpr std::size_t checksum_size = 8;

bool is_section_supported(SectionTag tag) {
    constexpr std::array known_tags{tags::world, tags::surface, tags::heights, tags::seams, tags::nodes};
    const bool is_optional = (tag & 0x20U) != 0;
    return is_optional || std::ranges::find(known_tags, tag) != known_tags.end();
}

template <class Visitor>
bool for_each_section(std::span<const std::byte> file, Visitor visit) {
    ByteReader reader(file.subspan(header_size, file.size() - header_size - checksum_size));
    while (reader.get_remaining_size() > 0) {
        const SectionTag tag = reader.read_u32();
        visit(tag, reader.read_bytes(reader.read_u32()));
    }
    return reader.is_ok();
}

}  // namespace

std::vector<std::byte> write_container(std::span<const Section> sections) {
    std::size_t size = header_size + checksum_size;
    for (const Section& section : sections) size += section_header_size + section.bytes.size();
    ByteWriter writer;
    writer.reserve(size);
    writer.write_u32(magic);
    writer.write_u16(major_version);
    writer.write_u16(minor_version);
    writer.write_u64(size);
    for (const Section& section : sections) {
        writer.write_u32(section.tag);
        writer.write_u32(static_cast<std::uint32_t>(section.bytes.size()));
        writer.write_bytes(section.bytes);
    }
    writer.write_u64(hash_bytes(writer.get_bytes()));
    return writer.release_bytes();
}

ContainerError check_container(std::span<const std::byte> file) noexcept {
    ByteReader header(file);
    if (header.read_u32() != magic) return ContainerError::not_a_graph;
    if (header.read_u16() > major_version) return ContainerError::newer_version;
    header.read_u16();
    const std::uint64_t size = header.read_u64();
    if (file.size() < std::max<std::uint64_t>(size, header_size + checksum_size)) return ContainerError::truncated;
    const std::uint64_t checksum = ByteReader(file.last(checksum_size)).read_u64();
    if (file.size() != size || checksum != hash_bytes(file.first(file.size() - checksum_size)))
        return ContainerError::damaged;
    bool all_supported = true;
    if (!for_each_section(file,
                          [&](SectionTag tag, auto) { all_supported = all_supported && is_section_supported(tag); }))
        return ContainerError::damaged;
    return all_supported ? ContainerError::none : ContainerError::newer_version;
}

std::span<const std::byte> find_section(std::span<const std::byte> file, SectionTag tag) noexcept {
    std::span<const std::byte> payload;
    for_each_section(file, [&](SectionTag candidate, std::span<const std::byte> bytes) {
        if (candidate == tag) payload = bytes;
    });
    return payload;
}

std::vector<Section> read_sections(std::span<const std::byte> file) {
    std::vector<Section> sections;
    for_each_section(file, [&](SectionTag tag, std::span<const std::byte> bytes) {
        sections.push_back({tag, {bytes.begin(), bytes.end()}});
    });
    return sections;
}

}  // namespace navgraph::formats
