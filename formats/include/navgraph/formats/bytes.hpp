#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <navgraph/formats/vec.hpp>

namespace navgraph::formats {

/// Appends little-endian values. For tools only: unlike the readers, it uses the standard allocator.
class ByteWriter {
public:
    void reserve(std::size_t size) { bytes_.reserve(size); }
    void write_u8(std::uint8_t value) { bytes_.push_back(std::byte{value}); }
    void write_u16(std::uint16_t value) { write_fixed(value, 2); }
    void write_u32(std::uint32_t value) { write_fixed(value, 4); }
    void write_u64(std::uint64_t value) { write_fixed(value, 8); }
    void write_f32(float value) { write_u32(std::bit_cast<std::uint32_t>(value)); }
    void write_vec3(Vec3 value) {
        for (const float component : {value.x, value.y, value.z}) write_f32(component);
    }
    /// Writes an unsigned LEB128 varint: seven bits per byte, least significant first.
    void write_varint(std::uint64_t value);
    /// Writes a zigzag varint: 0, -1, 1, -2... are encoded as 0, 1, 2, 3...
    void write_signed_varint(std::int64_t value) {
        write_varint(static_cast<std::uint64_t>(value) << 1 ^ static_cast<std::uint64_t>(value >> 63));
    }
    void write_bytes(std::span<const std::byte> bytes) { bytes_.insert(bytes_.end(), bytes.begin(), bytes.end()); }
    void write_string(std::string_view write_string) {
        write_varint(write_string.size());
        write_bytes(std::as_bytes(std::span(write_string)));
    }

    [[nodiscard]] std::span<const std::byte> get_bytes() const { return bytes_; }
    [[nodiscard]] std::vector<std::byte> release_bytes() { return std::move(bytes_); }

private:
    void write_fixed(std::uint64_t value, int byte_count);

    std::vector<std::byte> bytes_;
};

/// Reads what ByteWriter wrote. After any error, every read returns zero and `is_ok()` is false, so callers check once.
class ByteReader {
public:
    explicit ByteReader(std::span<const std::byte> bytes) : next_(bytes.data()), end_(bytes.data() + bytes.size()) {}

    std::uint8_t read_u8() { return next_ != end_ ? static_cast<std::uint8_t>(*next_++) : fail(); }
    std::uint16_t read_u16() { return static_cast<std::uint16_t>(read_fixed(2)); }
    std::uint32_t read_u32() { return static_cast<std::uint32_t>(read_fixed(4)); }
    std::uint64_t read_u64() { return read_fixed(8); }
    /// Fails on NaN and infinity.
    float read_f32() {
        const auto value = std::bit_cast<float>(read_u32());
        return std::isfinite(value) ? value : static_cast<float>(fail());
    }
    Vec3 read_vec3() { return {read_f32(), read_f32(), read_f32()}; }
    std::uint64_t read_varint() {
        std::uint64_t value = 0;
        for (int shift = 0; shift < 64; shift += 7) {
            const std::uint8_t byte = read_u8();
            value |= std::uint64_t{byte & 0x7fU} << shift;
            if (byte < 0x80) return value;
        }
        return fail();
    }
    /// Reads a zigzag varint. Fails above 32 bits, so that sums of the results cannot overflow 64 bits.
    std::int64_t read_signed_varint() {
        const std::uint32_t value = read_index(UINT32_MAX);
        return static_cast<std::int64_t>(value >> 1) ^ -static_cast<std::int64_t>(value & 1);
    }
    /// Reads a varint, and fails unless it is less than `limit`.
    std::uint32_t read_index(std::size_t limit) {
        const std::uint64_t value = read_varint();
        return value < limit ? static_cast<std::uint32_t>(value) : fail();
    }
    /// Reads an item count. Each item takes at least one byte, so a count above the remaining size fails, and a corrupt
    /// count cannot cause a large allocation.
    std::uint32_t read_count() {
        return read_index(get_remaining_size() < UINT32_MAX ? get_remaining_size() + 1 : UINT32_MAX);
    }
    std::span<const std::byte> read_bytes(std::size_t size) {
        if (size > get_remaining_size()) size = fail();
        next_ += size;
        return {next_ - size, size};
    }
    std::string_view read_string() {
        const auto bytes = read_bytes(read_count());
        return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    }

    /// Fails unless `condition` is true, and returns `is_ok()`.
    bool require(bool condition) {
        if (!condition) fail();
        return ok_;
    }
    [[nodiscard]] bool is_ok() const { return ok_; }
    [[nodiscard]] std::size_t get_remaining_size() const { return static_cast<std::size_t>(end_ - next_); }

private:
    std::uint8_t fail() {
        ok_ = false;
        next_ = end_;
        return 0;
    }
    std::uint64_t read_fixed(int byte_count) {
        std::uint64_t value = 0;
        for (int i = 0; i < byte_count; ++i) value |= std::uint64_t{read_u8()} << 8 * i;
        return value;
    }

    const std::byte* next_;
    const std::byte* end_;
    bool ok_ = true;
};

}  // namespace navgraph::formats
