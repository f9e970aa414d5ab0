// An editor that links the installed baker. It can import a file too, so that it needs the importers' libraries.
#include <cstdio>

#include <navgraph/baker/bake.hpp>
#include <navgraph/baker/import.hpp>
#include <navgraph/navgraph.hpp>

int main(int argc, char** argv) {
    navgraph::baker::Scene scene{.triangles = {{{0, 0, 0}, {0, 0, 20}, {20, 0, 0}}}};
    if (argc > 1) scene = navgraph::baker::import_file(argv[1]).scene;

    const auto graph = navgraph::Graph::load(navgraph::baker::bake(scene).bytes);
    if (!graph) return 1;
    navgraph::Query query(*graph);
    navgraph::Path path;
    const navgraph::Status status = query.find_path({2, 0, 2}, {5, 0, 6}, path);
    std::printf("%s, %.1f m\n", navgraph::to_string(status), path.length());
}
