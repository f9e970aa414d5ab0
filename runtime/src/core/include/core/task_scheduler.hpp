#pragma once

#include <cstddef>

namespace navgraph::detail {

/// Runs loops with independent iterations, serially by default. The runtime starts no threads; the baker supplies a
/// parallel `run`.
struct TaskScheduler {
    using TaskFunction = void (*)(const void* task, std::size_t index);

    void (*run)(std::size_t count, TaskFunction function,
                const void* task) = [](std::size_t count, TaskFunction function, const void* task) {
        for (std::size_t index = 0; index < count; ++index) function(task, index);
    };

    template <class Task>
    void parallel_for(std::size_t count, const Task& task) const {
        run(
            count, [](const void* erased_task, std::size_t index) { (*static_cast<const Task*>(erased_task))(index); },
            &task);
    }
};

}  // namespace navgraph::detail
