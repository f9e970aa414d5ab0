// Measures how flow samples and removals scale with the number of obstacles, and loading with the number of off-mesh
// links. Exits with 1 if a ratio exceeds its target.
#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <stdexcept>

#include "support/generated_levels.hpp"
#include "unit/runtime/test_world.hpp"

namespace {

using namespace navgraph;
using namespace navgraph::support;

constexpr int repetition_count = 7;

void require_found(Status status) {
    if (status != Status::found)
        throw std::runtime_error(fmt::format("a measured call returned {}", to_string(status)));
}

template <class Work>
double measure_microseconds(Work work) {
    const std::clock_t start = std::clock();
    work();
    return 1e6 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// Returns the mean microseconds per `sample_field` call for 2,000 units at random positions.
double measure_flow_sample(const baker::Scene& scene, int obstacle_count) {
    TestWorld world(scene, {}, {.landmarks = false});
    Random random(1);
    FlowField field;
    const Vec3 goal = world.build_large_field(random, 0.5, field);
    for (int i = 0; i < obstacle_count; ++i) world.add_random_obstacle(random);
    require_found(world.node_query.build_field({&goal, 1}, field));
    std::vector<Vec3> units;
    for (int attempt = 0; units.size() < 2000; ++attempt) {
        if (attempt == 100'000) throw std::runtime_error("the obstacles enclose the field's goal");
        if (const Vec3 point = world.pick_random_point(random); world.is_covered_by(field, point))
            units.push_back(point);
    }
    double min_time = HUGE_VAL;
    for (int repetition = 0; repetition < repetition_count; ++repetition)
        min_time = std::min(min_time, measure_microseconds([&] {
                                FlowSample sample;
                                for (const Vec3 unit : units)
                                    require_found(world.node_query.sample_field(field, unit, sample));
                            }));
    return min_time / static_cast<double>(units.size());
}

/// Returns the mean microseconds to remove one of `obstacle_count` crates from open floor.
double measure_removal(std::size_t obstacle_count) {
    constexpr std::size_t removal_count = 60;
    TestWorld world(make_open_floor(100), {}, {.landmarks = false});
    Random random(1);
    std::vector<Box> crates;
    std::vector<ObstacleId> ids(obstacle_count);
    for (ObstacleId& id : ids) {
        crates.push_back({{random.next_float(2, 98), 0.5F, random.next_float(2, 98)},
                          {0.5F, 0.5F, 0.5F},
                          make_direction(random.next_float(0, 360))});
        require_found(world.obstacles.add(crates.back(), id));
    }
    double min_time = HUGE_VAL;
    for (int repetition = 0; repetition < repetition_count; ++repetition) {
        double total_time = 0;
        for (std::size_t removal = 0; removal < removal_count; ++removal) {
            const std::size_t index = random.next_index(obstacle_count);
            total_time += measure_microseconds([&] { require_found(world.obstacles.remove(ids[index])); });
            require_found(world.obstacles.add(crates[index], ids[index]));
        }
        min_time = std::min(min_time, total_time);
    }
    return min_time / removal_count;
}

/// Returns the microseconds of `Graph::load` per link.
double measure_load(std::size_t link_count) {
    const std::vector<std::byte> bytes = bake_floor_with_links(link_count);
    double min_time = HUGE_VAL;
    for (int repetition = 0; repetition < 3; ++repetition)
        min_time = std::min(min_time, measure_microseconds([&] {
                                if (!Graph::load(bytes)) throw std::runtime_error("a fresh bake does not load");
                            }));
    return min_time / static_cast<double>(link_count);
}

/// Returns whether the ratio is at most `max_ratio`.
bool print_ratio(const char* name, double base_time, double time, double max_ratio) {
    const bool is_within_target = time <= max_ratio * base_time;
    fmt::print("{} {}: {:.2f} -> {:.2f} us, {:.1f}x (target {}x)\n", is_within_target ? "pass" : "FAIL", name,
               base_time, time, time / base_time, max_ratio);
    std::fflush(stdout);
    return is_within_target;
}

}  // namespace

int main() try {
    const baker::Scene open_floor = make_open_floor(100), town = make_landscape({.size = 200});
    bool has_failed = !print_ratio("flow sample on a 100 m floor, 0 -> 300 obstacles",
                                   measure_flow_sample(open_floor, 0), measure_flow_sample(open_floor, 300), 2);
    has_failed |= !print_ratio("frame of 2,000 units in a town, 0 -> 300 obstacles",
                               2000 * measure_flow_sample(town, 0), 2000 * measure_flow_sample(town, 300), 2);
    has_failed |= !print_ratio("removal, 62 -> 1,000 obstacles", measure_removal(62), measure_removal(1000), 3);
    // The larger graph no longer fits in the processor's caches.
    has_failed |= !print_ratio("load per link, 1,250 -> 10,000 links", measure_load(1250), measure_load(10'000), 2);
    return has_failed ? 1 : 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
}
