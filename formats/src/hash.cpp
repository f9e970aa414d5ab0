#include <navgraph/formats/hash.hpp>

#include <array>
#include <bit>
#include <cstring>

namespace navgraph::formats {
namespace {

static_assert(std::endian::native == std::endian::little, "the hash reads words in place");

// The constants and rounds of the XXH64 specification.
constexpr std::array<std::uint64_t, 5> primes{0x9E3779B185EBCA87, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9,
                                              0x85EBCA77C2B2AE63, 0x27D4EB2F165667C5};

template <class Word>
std::uint64_t read_word(std::span<const std::byte>& bytes) {
    Word word = 0;
    std::memcpy(&word, bytes.data(), sizeof word);
    bytes = bytes.subspan(sizeof word);
    return word;
}

std::uint64_t apply_round(std::uint64_t lane, std::uint64_t word) {
    return std::rotl(lane + word * primes[1], 31) * primes[0];
}

std::uint64_t hash_stripes(std::span<const std::byte>& bytes) {
    std::array<std::uint64_t, 4> lanes{primes[0] + primes[1], primes[1], 0, 0 - primes[0]};
    while (bytes.size() >= sizeof lanes)
        for (std::uint64_t& lane : lanes) lane = apply_round(lane, read_word<std::uint64_t>(bytes));
    std::uint64_t hash =
        std::rotl(lanes[0], 1) + std::rotl(lanes[1], 7) + std::rotl(lanes[2], 12) + std::rotl(lanes[3], 18);
    for (const std::uint64_t lane : lanes) hash = (hash ^ apply_round(0, lane)) * primes[0] + primes[3];
    return hash;
}

}  // namespace

std::uint64_t hash_bytes(std::span<const std::byte> bytes) noexcept {
    std::uint64_t hash = bytes.size();
    hash += bytes.size() >= 32 ? hash_stripes(bytes) : primes[4];
    while (bytes.size() >= 8)
        hash = std::rotl(hash ^ apply_round(0, read_word<std::uint64_t>(bytes)), 27) * primes[0] + primes[3];
    if (bytes.size() >= 4)
        hash = std::rotl(hash ^ read_word<std::uint32_t>(bytes) * primes[0], 23) * primes[1] + primes[2];
    while (!bytes.empty()) hash = std::rotl(hash ^ read_word<std::uint8_t>(bytes) * primes[4], 11) * primes[0];
    hash = (hash ^ hash >> 33) * primes[1];
    hash = (hash ^ hash >> 29) * primes[2];
    return hash ^ hash >> 32;
}

}  // namespace navgraph::formats
