// Times every feature through C++, C, the command line and the viewer's server, and prints a Markdown table.
// The exit status is 1 when the asset pipeline misses a target.
#include <fmt/format.h>

#include "feature_benchmark.hpp"
#include "support/generated_levels.hpp"
#include "support/level_builder.hpp"

namespace navgraph::support {
namespace {

std::vector<BenchmarkCase> make_benchmark_cases() {
    const LevelTransform rotation{.degrees = 13};
    const auto make_house = [=] {
        return rotation.apply(make_building({.storey_count = 2, .rooms_per_side = 3, .stairwell_count = 1, .seed = 7}));
    };
    const auto make_block = [=] {
        return rotation.apply(make_building({.storey_count = 6, .rooms_per_side = 8, .stairwell_count = 3, .seed = 7}));
    };
    const Vec3 room_centre = rotation.apply(BuildingParams::get_room_centre(0, 0, 0));
    return {{.name = "House", .make_scene = make_house, .seed_position = room_centre, .times_imports = true},
            {"Block, 1", make_block, room_centre, 1},
            {"Block, 2", make_block, room_centre, 2},
            {.name = "Block, 5", .make_scene = make_block, .seed_position = room_centre, .times_imports = true},
            {"Block, 16", make_block, room_centre, 16},
            {"Block, 5, small agent", make_block, room_centre, 5, {.radius = 0.1F, .height = 0.5F, .max_step = 0.2F}},
            {.name = "Country",
             .make_scene = [] { return make_countryside(1000); },
             .seed_position = {500, 0, 500},
             .has_targets = true}};
}

}  // namespace
}  // namespace navgraph::support

int main(int argc, char** argv) {
    using namespace navgraph::support;
    const std::vector<std::string> arguments(argv, argv + argc);
    if (argc < 2 || argc > 4) {
        fmt::print(stderr, "usage: feature_benchmark NAVGRAPH_PROGRAM [ROW_PREFIX [COLUMN_NAME]]\n");
        return 2;
    }
    ResultTable table(argc > 2 ? arguments[2] : "");
    int status = 0;
    try {
        for (const BenchmarkCase& level : make_benchmark_cases()) {
            if (argc > 3 && level.name != arguments[3]) continue;
            table.start_column(level.name);
            if (!time_case(table, level, std::filesystem::absolute(arguments[1]))) status = 1;
        }
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        status = 2;
    }
    table.print_markdown();
    return status;
}
