#include "builder/common/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <vector>

#include <tbb/enumerable_thread_specific.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#include <tbb/task_arena.h>

namespace navgraph::baker {

std::size_t get_thread_count() { return static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()); }

void run_with_thread_limit(unsigned max_thread_count, Task task) {
    const unsigned thread_count = std::min(max_thread_count, static_cast<unsigned>(tbb::info::default_concurrency()));
    if (thread_count == 0 || thread_count == get_thread_count()) return task();
    tbb::task_arena(static_cast<int>(thread_count)).execute(task);
}

void run_isolated(Task task) { tbb::this_task_arena::isolate(task); }

void parallel_invoke(Task side_task, Task main_task) { tbb::parallel_invoke(side_task, main_task); }

void parallel_for(std::size_t count, IndexTask task) { tbb::parallel_for(std::size_t{0}, count, task); }

void parallel_for_unbatched(std::size_t count, IndexTask task) {
    tbb::parallel_for(std::size_t{0}, count, task, tbb::simple_partitioner{});
}

void for_each_largest_first(std::size_t count, FunctionRef<std::size_t(std::size_t)> get_size, IndexTask task) {
    std::vector<std::size_t> order(count), sizes(count);
    std::iota(order.begin(), order.end(), std::size_t{0});
    for (std::size_t i = 0; i < count; ++i) sizes[i] = get_size(i);
    std::sort(order.begin(), order.end(),
              [&](std::size_t a, std::size_t b) { return sizes[a] != sizes[b] ? sizes[a] > sizes[b] : a < b; });
    std::atomic<std::size_t> next = 0;
    parallel_for_unbatched(count, [&](std::size_t) { task(order[next++]); });
}

void parallel_for_ranges(std::size_t count, std::size_t grain_size, FunctionRef<void(std::size_t, std::size_t)> task) {
    using Range = tbb::blocked_range<std::size_t>;
    tbb::parallel_for(Range(0, count, grain_size), [&](const Range& range) { task(range.begin(), range.end()); });
}

detail::TaskScheduler make_task_scheduler() {
    return {[](std::size_t count, detail::TaskScheduler::TaskFunction function, const void* task) {
        tbb::task_group_context context(tbb::task_group_context::isolated);
        const auto run_task = [&](std::size_t index) { function(task, index); };
        tbb::parallel_for(std::size_t{0}, count, IndexTask(run_task), context);
    }};
}

struct ThreadSlots::Storage {
    tbb::enumerable_thread_specific<std::shared_ptr<void>> slots;
};

ThreadSlots::ThreadSlots() : storage_(std::make_unique<Storage>()) {}
ThreadSlots::~ThreadSlots() = default;

std::shared_ptr<void>& ThreadSlots::get_slot() { return storage_->slots.local(); }

}  // namespace navgraph::baker
