#include <algorithm>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <vector>

#include <navgraph/navgraph.hpp>

namespace {

int move_count = 0, line_count = 0;

void walk_to(navgraph::Vec3 /*position*/) { ++move_count; }
void show_line(navgraph::Vec3 /*from*/, navgraph::Vec3 /*to*/) { ++line_count; }
void animate(navgraph::Travel /*kind*/, bool /*entered*/) {}
int report(const char* message) { return std::puts(message), 1; }

}  // namespace

int main(int argc, char** argv) {
    std::ifstream file(argc > 1 ? argv[1] : "", std::ios::binary);
    const std::vector<char> contents(std::istreambuf_iterator<char>(file), {});
    const auto bytes = std::as_bytes(std::span(contents));
    const navgraph::Vec3 start{-2, 0, 14}, goal{26, 10.8F, 10};
#include "runtime.inc"
    return status == navgraph::Status::found && move_count > 4 && line_count > 20 && unit.position != start ? 0 : 1;
}
