// Not inline: a game links each section's writer along with its reader, so the writers must be small.
#include <navgraph/formats/bytes.hpp>

namespace navgraph::formats {

void ByteWriter::write_varint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) write_u8(static_cast<std::uint8_t>(value | 0x80));
    write_u8(static_cast<std::uint8_t>(value));
}

void ByteWriter::write_fixed(std::uint64_t value, int byte_count) {
    for (int i = 0; i < byte_count; ++i) write_u8(static_cast<std::uint8_t>(value >> 8 * i));
}

}  // namespace navgraph::formats
