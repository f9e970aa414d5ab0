// navgraph from C: a path up the sample tower.
#include <navgraph/navgraph.h>
#include <stdio.h>

int main(int argc, char** argv) {
    static char bytes[1 << 22];
    FILE* file = argc == 2 ? fopen(argv[1], "rb") : nullptr;
    if (!file) return fputs("usage: c_sample tower.navgraph\n", stderr), 2;
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);

    navgraph_graph* graph;
    const char* message;
    if (navgraph_graph_load(bytes, size, nullptr, &graph, &message) != NAVGRAPH_FOUND)
        return fprintf(stderr, "%s: %s\n", argv[1], message), 2;

    navgraph_query* query;
    navgraph_path* path;
    navgraph_query_create(graph, &query);
    navgraph_path_create(graph, &path);
    const navgraph_vec3 porch = {-2, 0, 14}, lookout = {26, 10.8F, 10};
    const navgraph_status status = navgraph_find_path(query, porch, lookout, nullptr, path);

    navgraph_waypoint waypoints[64];
    const uint32_t count = navgraph_path_waypoints(path, waypoints, 64);
    for (uint32_t i = 0; i < count && i < 64; ++i)
        printf("%6.2f %6.2f %6.2f\n", waypoints[i].position.x, waypoints[i].position.y, waypoints[i].position.z);
    printf("%s, %.1f m\n", navgraph_status_name(status), navgraph_path_length(path));

    navgraph_destroy(path);
    navgraph_destroy(query);
    navgraph_destroy(graph);
    return status == NAVGRAPH_FOUND ? 0 : 1;
}
