#include "support/threaded_bake.hpp"

#include <fmt/format.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <chrono>
#include <stdexcept>
#include <thread>

namespace navgraph::support {
namespace {

/// Blocks one task on each thread of the current arena until `thread_count` of them are running at once.
void wait_for_threads(int thread_count) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    std::atomic<int> running_count = 0;
    const auto wait_at_barrier = [&](int /*index*/) {
        for (++running_count; running_count < thread_count; std::this_thread::sleep_for(std::chrono::milliseconds(1)))
            if (std::chrono::steady_clock::now() > deadline)
                throw std::runtime_error(fmt::format("{} of {} threads started", running_count.load(), thread_count));
    };
    tbb::parallel_for(0, thread_count, wait_at_barrier, tbb::simple_partitioner{});
}

}  // namespace

std::vector<std::byte> bake_on_threads(const baker::Scene& scene, const baker::Settings& settings, int thread_count) {
    const tbb::global_control thread_limit(tbb::global_control::max_allowed_parallelism, thread_count);
    int bake_concurrency = 0;
    // With no thread limit of its own, the baker runs in the caller's arena.
    const baker::BakeOptions options{
        .progress = [&](std::size_t, std::size_t) { bake_concurrency = tbb::this_task_arena::max_concurrency(); }};
    std::vector<std::byte> bytes;
    tbb::task_arena(thread_count).execute([&] {
        wait_for_threads(thread_count);
        bytes = baker::bake(scene, settings, options).bytes;
    });
    if (bake_concurrency != thread_count)
        throw std::runtime_error(fmt::format("the bake had {} threads, not {}", bake_concurrency, thread_count));
    return bytes;
}

}  // namespace navgraph::support
