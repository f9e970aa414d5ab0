#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace navgraph::formats {

inline constexpr std::uint16_t major_version = 1;
inline constexpr std::uint16_t minor_version = 0;

/// A four-character code. As in PNG, an upper-case first letter marks a section that a reader must support.
using SectionTag = std::uint32_t;

constexpr SectionTag make_section_tag(const char (&letters)[5]) {
    SectionTag tag = 0;
    for (int i = 0; i < 4; ++i) tag |= SectionTag{static_cast<unsigned char>(letters[i])} << 8 * i;
    return tag;
}

namespace tags {
inline constexpr SectionTag world = make_section_tag("WRLD");
inline constexpr SectionTag surface = make_section_tag("SURF");
inline constexpr SectionTag heights = make_section_tag("HGHT");
inline constexpr SectionTag seams = make_section_tag("SEAM");
inline constexpr SectionTag nodes = make_section_tag("NODE");
inline constexpr SectionTag provenance = make_section_tag("prov");
}  // namespace tags

struct Section {
    SectionTag tag = 0;
    std::vector<std::byte> bytes;
};

/// Serializes a whole file: the header, `sections` in order, and the checksum.
[[nodiscard]] std::vector<std::byte> write_container(std::span<const Section> sections);

enum class ContainerError : std::uint8_t { none, not_a_graph, newer_version, truncated, damaged };

/// Checks the header, the checksum and the list of sections.
[[nodiscard]] ContainerError check_container(std::span<const std::byte> file) noexcept;

/// Returns the payload of section `tag`, or an empty span if it is absent. `file` must have passed `check_container`.
[[nodiscard]] std::span<const std::byte> find_section(std::span<const std::byte> file, SectionTag tag) noexcept;

/// Copies all sections, for tools that replace one. `file` must have passed `check_container`.
[[nodiscard]] std::vector<Section> read_sections(std::span<const std::byte> file);

}  // namespace navgraph::formats
