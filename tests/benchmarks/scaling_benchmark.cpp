// Measures how a bake's time and peak memory scale with a level's area, storeys, triangles and empty space.
#include <algorithm>
#include <array>
#include <ctime>
#include <functional>
#include <stdexcept>

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <navgraph/baker/bake.hpp>

#include "support/generated_levels.hpp"
#include "support/level_builder.hpp"

namespace navgraph::support {
namespace {

using baker::Scene;
using SceneFactory = std::function<Scene()>;

const baker::Settings benchmark_settings{.tile_size = 4, .nodes_per_tile = 5, .agent = {.radius = 0.4F}};

/// Runs vary by about 10%, and a large level no longer fits in the processor's caches.
constexpr double tolerance = 1.25;
constexpr double max_megabytes = 2000;

struct BakeCost {
    double triangle_count = 0, node_count = 0, seconds = 0;
    /// The process's memory before the bake, which is mostly the scene, and its peak memory.
    double megabytes_before = 0, megabytes = 0;

    [[nodiscard]] double get_added_megabytes() const { return megabytes - megabytes_before; }
};

double get_peak_megabytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

/// Isolates the peak memory measurement: a child process's peak starts at the memory that it inherits.
BakeCost run_in_child_process(const std::function<BakeCost()>& work) {
    std::array<int, 2> pipe_ends{};
    if (pipe(pipe_ends.data()) != 0) throw std::runtime_error("cannot make a pipe");
    BakeCost cost;
    const pid_t child = fork();
    if (child == 0) {
        try {
            cost = work();
            _exit(write(pipe_ends[1], &cost, sizeof cost) == sizeof cost ? 0 : 1);
        } catch (const std::exception& error) {
            fmt::print(stderr, "{}\n", error.what());
            _exit(1);
        }
    }
    close(pipe_ends[1]);
    const bool has_result = child > 0 && read(pipe_ends[0], &cost, sizeof cost) == sizeof cost;
    close(pipe_ends[0]);
    if (child > 0) waitpid(child, nullptr, 0);
    if (!has_result) throw std::runtime_error("a bake failed");
    return cost;
}

BakeCost bake_once(const Scene& scene, unsigned thread_count) {
    BakeCost cost{.triangle_count = static_cast<double>(scene.triangles.size()),
                  .megabytes_before = get_peak_megabytes()};
    const std::clock_t start = std::clock();
    cost.node_count =
        static_cast<double>(baker::bake(scene, benchmark_settings, {.threads = thread_count}).contents.nodes);
    cost.seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    cost.megabytes = get_peak_megabytes();
    return cost;
}

/// The reported time is the mean processor time of `bake_count` bakes.
BakeCost measure_bake(const SceneFactory& make_scene, int bake_count = 1, unsigned thread_count = 1) {
    return run_in_child_process([&] {
        const Scene scene = make_scene();
        BakeCost cost;
        double seconds = 0;
        for (int bake = 0; bake < bake_count; ++bake) {
            cost = run_in_child_process([&] { return bake_once(scene, thread_count); });
            seconds += cost.seconds;
        }
        cost.seconds = seconds / bake_count;
        return cost;
    });
}

Scene make_block_of_flats(int storey_count) {
    return make_building({.storey_count = storey_count, .rooms_per_side = 6});
}

/// Splits each triangle into nine.
Scene subdivide_triangles(Scene scene) {
    std::vector<baker::Triangle> fine;
    fine.reserve(9 * scene.triangles.size());
    for (const baker::Triangle& triangle : scene.triangles) {
        const auto get_vertex = [&](int u, int v) {
            return triangle.a + (triangle.b - triangle.a) * (static_cast<float>(u) / 3) +
                   (triangle.c - triangle.a) * (static_cast<float>(v) / 3);
        };
        for (int u = 0; u < 3; ++u) {
            for (int v = 0; u + v < 3; ++v) {
                fine.push_back({get_vertex(u, v), get_vertex(u + 1, v), get_vertex(u, v + 1), triangle.part});
                if (u + v < 2)
                    fine.push_back(
                        {get_vertex(u + 1, v), get_vertex(u + 1, v + 1), get_vertex(u, v + 1), triangle.part});
            }
        }
    }
    scene.triangles = std::move(fine);
    return scene;
}

Scene make_two_buildings(Vec3 offset) {
    Scene scene = make_block_of_flats(6);
    const Scene other = LevelTransform{.offset = offset}.apply(scene);
    scene.triangles.append_range(other.triangles);
    return scene;
}

/// Prints a row, and returns whether time and memory grew no faster than `work_ratio`.
bool compare_sizes(const char* change, double work_ratio, const SceneFactory& make_small,
                   const SceneFactory& make_large) {
    // The sizes alternate in batches of equal work, since a single short bake avoids machine load more easily than a
    // long one.
    BakeCost small{.seconds = HUGE_VAL}, large = small;
    for (int round = 0; round < 3; ++round) {
        small = std::ranges::min(small, measure_bake(make_small, static_cast<int>(work_ratio)), {}, &BakeCost::seconds);
        large = std::ranges::min(large, measure_bake(make_large), {}, &BakeCost::seconds);
    }
    const double time_ratio = large.seconds / small.seconds,
                 memory_ratio = large.get_added_megabytes() / small.get_added_megabytes();
    const bool is_target_met = std::max(time_ratio, memory_ratio) <= work_ratio * tolerance;
    fmt::print("| {} | {:.0f} → {:.0f} | {:.0f} → {:.0f} ({:.1f}x) | {:.0f} → {:.0f} ({:.1f}x) |{}\n", change,
               small.triangle_count / 1e3, large.triangle_count / 1e3, small.seconds * 1e3, large.seconds * 1e3,
               time_ratio, small.get_added_megabytes(), large.get_added_megabytes(), memory_ratio,
               is_target_met ? "" : " MISSED");
    return is_target_met;
}

bool print_scaling_table() {
    fmt::print("| Change | Thousand triangles | Bake on one thread, ms | Peak memory added, MB |\n|---|---|---|---|\n");
    const auto make_country_factory = [](float size) { return [=] { return make_countryside(size); }; };
    const auto make_flats_factory = [](int storey_count) { return [=] { return make_block_of_flats(storey_count); }; };
    const auto make_terrain_factory = [](float cell_size) {
        return [=] { return make_landscape({.size = 200, .cell_size = cell_size}); };
    };
    const auto make_pair_factory = [](Vec3 offset) { return [=] { return make_two_buildings(offset); }; };
    bool is_target_met =
        compare_sizes("Open country, 10 times the area", 10, make_country_factory(316), make_country_factory(1000));
    is_target_met &=
        compare_sizes("A building, from 12 to 120 storeys", 10, make_flats_factory(12), make_flats_factory(120));
    is_target_met &= compare_sizes("A town, 10 times the ground's triangles", 10, make_terrain_factory(1),
                                   make_terrain_factory(0.316F));
    is_target_met &= compare_sizes("A building, each triangle as 9", 9, make_flats_factory(12),
                                   [] { return subdivide_triangles(make_block_of_flats(12)); });
    is_target_met &= compare_sizes("Two buildings, from 128 m to 18 km apart", 1, make_pair_factory({128, 0, 0}),
                                   make_pair_factory({12'800, 0, 12'800}));

    const BakeCost largest = measure_bake(make_country_factory(2000), 1, 0);
    fmt::print(
        "\n2 km x 2 km of country, with {:.1f} million triangles and {:.1f} million nodes, bakes in {:.1f} s of "
        "processor time on all cores. The process peaks at {:.0f} MB, of which {:.0f} MB is the scene.{}\n",
        largest.triangle_count / 1e6, largest.node_count / 1e6, largest.seconds, largest.megabytes,
        largest.megabytes_before, largest.megabytes < max_megabytes ? "" : " MISSED");
    return is_target_met && largest.megabytes < max_megabytes;
}

}  // namespace
}  // namespace navgraph::support

int main() {
    try {
        return navgraph::support::print_scaling_table() ? 0 : 1;
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 2;
    }
}
