#include <navgraph/navgraph.h>
#include <stdio.h>

static navgraph_vec3 walked_to;

static void walk_to(navgraph_vec3 position) { walked_to = position; }
static int report(const char* message) { return puts(message), 1; }

int main(int argc, char** argv) {
    static char bytes[1 << 22];
    FILE* file = argc > 1 ? fopen(argv[1], "rb") : NULL;
    if (!file) return report("cannot open the graph");
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    const navgraph_vec3 start = {-2, 0, 14}, goal = {26, 10.8F, 10};
#include "c-api.inc"
    return walked_to.z > 0 ? 0 : 1;
}
