#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <navgraph/formats/bytes.hpp>
#include <navgraph/formats/world.hpp>

// The "NODE" section. Most nodes form rows and are linked to all their grid neighbours, so the section is run-length
// encoded and has explicit records only for the exceptions.
namespace navgraph::formats {

inline constexpr std::uint32_t max_node_count = 1U << 27;

/// Nodes are sorted by polygon. Each lies at the point of its polygon nearest to the centre of its grid cell.
struct NodeRecord {
    std::uint32_t polygon = 0;
    std::int32_t column = 0, row = 0;

    /// Bit i marks a straight link to the implicit neighbour in the grid cell at `forward_offsets[i]`.
    std::uint8_t implicit_edge_mask = 0;
    /// Correction from the polygon's height to the source geometry's, in millimetres.
    std::int32_t height_offset = 0;
};

struct GridOffset {
    std::int32_t column_offset, row_offset;
};
inline constexpr std::array<GridOffset, 4> forward_offsets{{{1, 0}, {0, 1}, {1, 1}, {-1, 1}}};

/// A two-way node link that `implicit_edge_mask` cannot represent. Records are sorted by `from`.
struct LinkRecord {
    std::uint32_t from = 0, to = 0;
    /// Path length in millimetres if the link is not straight; otherwise 0.
    std::uint32_t bent_length = 0;
    /// The stairs or area that the link crosses, if neither end node has it.
    std::uint32_t via_stairs = no_index, via_area = no_index;
    /// Cost in thousandths. Stored only if `via_area` is set.
    std::uint64_t cost = 0;
};

struct NodeCounts {
    std::uint32_t node_count = 0, implicit_link_count = 0, link_record_count = 0;
    [[nodiscard]] std::uint32_t get_link_count() const { return implicit_link_count + link_record_count; }
};

[[nodiscard]] std::vector<std::byte> write_nodes(std::span<const NodeRecord> nodes, std::span<const LinkRecord> links);

/// Inline, so that a game that uses no nodes does not link the rest of this section's code.
[[nodiscard]] inline NodeCounts read_node_counts(ByteReader& reader) noexcept {
    return {reader.read_index(max_node_count + 1), reader.read_index(std::size_t{max_node_count} * 4 + 1),
            reader.read_count()};
}

/// Fills spans sized by `read_node_counts`. If `reader.is_ok()` afterwards, `polygon`, `from` and `to` are valid.
void read_nodes(ByteReader& reader, std::size_t polygon_count, std::span<NodeRecord> nodes,
                std::span<LinkRecord> links) noexcept;

}  // namespace navgraph::formats
