// The game's side of navgraph: load a baked graph, and ask for a path from the tower's porch to its lookout.
#include <cstdio>
#include <fstream>
#include <iterator>
#include <vector>

#include <navgraph/navgraph.hpp>

int main(int argc, char** argv) {
    const char* file_name = argc > 1 ? argv[1] : "tower.navgraph";
    std::ifstream file(file_name, std::ios::binary);
    if (!file) {
        std::fprintf(stderr, "cannot open %s\nusage: find_path [GRAPH]\n", file_name);
        return 2;
    }
    const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});

    const auto graph = navgraph::Graph::load(std::as_bytes(std::span(bytes)));
    if (!graph) {
        std::fprintf(stderr, "%s: %s\n", file_name, graph.error().message());
        return 2;
    }

    navgraph::Query query(*graph);  // One for each thread.
    navgraph::Path path;            // Reused from call to call.
    const navgraph::Status status = query.find_path({-2, 0, 14}, {26, 10.8F, 10}, path);
    if (status != navgraph::Status::found) {
        std::fprintf(stderr, "no path: %s\n", navgraph::to_string(status));
        return 1;
    }

    for (const navgraph::Waypoint& waypoint : path.waypoints())
        std::printf("%6.2f %6.2f %6.2f  floor %u  %s\n", waypoint.position.x, waypoint.position.y, waypoint.position.z,
                    waypoint.floor, navgraph::to_string(waypoint.kind));
    std::printf("%.1f m from floor %u to floor %u\n", path.length(), path.waypoints().front().floor,
                path.waypoints().back().floor);
}
