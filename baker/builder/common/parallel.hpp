#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "builder/common/function_ref.hpp"
#include "core/task_scheduler.hpp"

namespace navgraph::baker {

// The baker's interface to TBB, whose headers are slow to compile. All functions run on the caller's arena and wait
// for their tasks. If a task throws, tasks that have not started are cancelled and the exception is rethrown.

using Task = FunctionRef<void()>;
using IndexTask = FunctionRef<void(std::size_t index)>;

/// Returns the maximum number of threads in the caller's arena.
[[nodiscard]] std::size_t get_thread_count();

/// Runs `task` on at most `max_thread_count` threads. Uses the caller's arena if the limit is 0 or equals that arena's
/// concurrency.
void run_with_thread_limit(unsigned max_thread_count, Task task);

/// Like `run_with_thread_limit`, but returns the result of `function`.
template <class Function>
auto compute_with_thread_limit(unsigned max_thread_count, const Function& function) {
    std::optional<decltype(function())> result;
    run_with_thread_limit(max_thread_count, [&] { result.emplace(function()); });
    return std::move(result).value();  // NOLINT(bugprone-unchecked-optional-access)
}

/// Runs `task`. While it waits for its own parallel work, the calling thread steals no unrelated tasks.
void run_isolated(Task task);

/// Runs both tasks concurrently. `main_task` stays on the calling thread, whose heap holds the memory that earlier
/// stages freed.
void parallel_invoke(Task side_task, Task main_task);

/// Calls `task(i)` for each `i` in [0, `count`). Consecutive calls may be scheduled together.
void parallel_for(std::size_t count, IndexTask task);

/// Like `parallel_for`, but schedules each call separately. For long tasks.
void parallel_for_unbatched(std::size_t count, IndexTask task);

/// Calls `task(i)` in descending order of `get_size(i)`. For long tasks of uneven size, so that no thread starts a
/// large one last.
void for_each_largest_first(std::size_t count, FunctionRef<std::size_t(std::size_t index)> get_size, IndexTask task);

/// Divides [0, `count`) into ranges and calls `task(first, end)` for each. Ranges of at most `grain_size` indices are
/// not divided.
void parallel_for_ranges(std::size_t count, std::size_t grain_size,
                         FunctionRef<void(std::size_t first, std::size_t end)> task);

/// Like `parallel_for`, for short tasks: `task` is inlined into a loop over hundreds of indices.
template <class ShortTask>
void for_each_in_parallel(std::size_t count, const ShortTask& task) {
    parallel_for_ranges(count, 256, [&](std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i) task(static_cast<std::uint32_t>(i));
    });
}

/// Returns a parallel scheduler for the runtime's loaders. They need every task to run, so an exception elsewhere in
/// the bake does not cancel its loops.
[[nodiscard]] detail::TaskScheduler make_task_scheduler();

/// The type-erased storage of PerThread.
class ThreadSlots {
public:
    ThreadSlots();
    ~ThreadSlots();

    /// Returns the calling thread's slot, which is initially null.
    [[nodiscard]] std::shared_ptr<void>& get_slot();

private:
    struct Storage;
    std::unique_ptr<Storage> storage_;
};

/// One lazily constructed `State` for each thread.
template <class State>
class PerThread {
public:
    /// Returns the calling thread's state. That thread's first call constructs it from `arguments`.
    template <class... Arguments>
    [[nodiscard]] State& get_or_create(Arguments&... arguments) {
        std::shared_ptr<void>& slot = slots_.get_slot();
        if (!slot) slot = std::make_shared<State>(arguments...);
        return *static_cast<State*>(slot.get());
    }

private:
    ThreadSlots slots_;
};

}  // namespace navgraph::baker
