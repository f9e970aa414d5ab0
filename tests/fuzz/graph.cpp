// The input is a graph file. It is loaded unchanged and, if that fails, with its size and checksum repaired. Every kind
// of query is run on a graph that loads.
#include <cstdlib>
#include <tuple>

#include <navgraph/formats/container.hpp>
#include <navgraph/formats/hash.hpp>

#include "fuzz/fuzzer.hpp"
#include "golden/queries.hpp"
#include "support/random.hpp"

using namespace navgraph;

namespace {

std::vector<std::byte> repair_size_and_checksum(std::span<const std::byte> file) {
    constexpr std::size_t size_offset = 8, word_size = 8;
    std::vector<std::byte> bytes(file.begin(), file.end());
    if (bytes.size() < size_offset + 2 * word_size) return bytes;
    const auto write_word = [&](std::size_t offset, std::uint64_t value) {
        for (std::size_t i = 0; i < word_size; ++i) bytes[offset + i] = static_cast<std::byte>(value >> 8 * i);
    };
    write_word(size_offset, bytes.size());
    write_word(bytes.size() - word_size, formats::hash_bytes(std::span(bytes).first(bytes.size() - word_size)));
    return bytes;
}

/// A small file may describe a very large level, so allocations above 4 MB fail, as they would under a game's memory
/// budget.
constexpr Allocator capped_allocator{
    [](void*, std::size_t size) { return size <= std::size_t{4} << 20 ? std::malloc(size) : nullptr; },
    [](void*, void* memory, std::size_t) { std::free(memory); }};

}  // namespace

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity, unsigned seed) {
    support::Random random(seed);
    const std::vector<std::byte> file = repair_size_and_checksum(std::as_bytes(std::span(data, size)));
    std::vector<formats::Section> sections;
    if (formats::check_container(file) == formats::ContainerError::none) sections = formats::read_sections(file);
    if (sections.empty() || random.next_bool(0.3)) return LLVMFuzzerMutate(data, size, capacity);
    fuzz::mutate_bytes(sections[random.next_index(sections.size())].bytes);
    return fuzz::replace_input(data, capacity, formats::write_container(sections));
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::span<const std::byte> file = std::as_bytes(std::span(data, size));
    Result<Graph> graph = Graph::load(file, capped_allocator);
    if (!graph) graph = Graph::load(repair_size_and_checksum(file), capped_allocator);
    if (!graph) return 0;
    std::ignore = support::run_all_queries(*graph, 2);
    return 0;
}
