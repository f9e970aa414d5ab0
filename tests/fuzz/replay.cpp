// Passes each file named on the command line to a fuzz target, as libFuzzer would.
#include <cstdio>
#include <fstream>
#include <iterator>

#include "fuzz/fuzzer.hpp"

std::size_t LLVMFuzzerMutate(std::uint8_t* /*data*/, std::size_t size, std::size_t /*capacity*/) { return size; }

int main(int argc, char** argv) {
    for (const char* name : std::span(argv, argc).subspan(1)) {
        std::fprintf(stderr, "%s\n", name);
        std::ifstream file(name, std::ios::binary);
        if (!file) return 1;
        const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
        LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
    }
    return argc > 1 ? 0 : 1;
}
