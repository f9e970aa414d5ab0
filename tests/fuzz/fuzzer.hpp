#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// libFuzzer's interface. Without libFuzzer, replay.cpp calls LLVMFuzzerTestOneInput and provides a stub
// LLVMFuzzerMutate.
extern "C" {
int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity, unsigned seed);
std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t capacity);
}

namespace navgraph::fuzz {

/// Applies one of libFuzzer's built-in mutations to `bytes`.
template <class Bytes>
void mutate_bytes(Bytes& bytes) {
    const std::size_t size = bytes.size();
    bytes.resize(size + 64);
    bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), size, bytes.size()));
}

/// Copies up to `capacity` of `bytes` over the input `data`, and returns the new size, as a custom mutator must.
inline std::size_t replace_input(std::uint8_t* data, std::size_t capacity, std::span<const std::byte> bytes) {
    const std::size_t size = std::min(bytes.size(), capacity);
    std::copy_n(bytes.begin(), size, reinterpret_cast<std::byte*>(data));
    return size;
}

}  // namespace navgraph::fuzz
