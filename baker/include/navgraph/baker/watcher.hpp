#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include <navgraph/baker/bake_level.hpp>
#include <navgraph/baker/find_levels.hpp>

namespace navgraph::baker {

/// Keeps the graphs of a set of levels and directories up to date while they are edited. It starts no thread. It polls,
/// because change notifications differ between platforms and miss edits on network drives.
class Watcher {
public:
    using Clock = std::chrono::steady_clock;
    using Listener = std::function<void(const LevelReport&)>;

    /// The recommended interval between calls to `poll`.
    static constexpr std::chrono::milliseconds interval{25};

    /// `listener` receives the initial state of each level, every graph written, each new error and each recovery. It
    /// is called during `poll`, and calls are serialized. A report with an error may have an empty `level`.
    Watcher(LevelRequest request, LevelOptions options, Listener listener);
    Watcher(const Watcher&) = delete;
    Watcher& operator=(const Watcher&) = delete;
    ~Watcher();

    /// Bakes the levels whose files have changed and then remained unchanged for a debounce interval. The first call
    /// bakes every stale level. A level that fails keeps its last graph and is retried. Its error is reported only
    /// after it has persisted for a short time, because a file that an exporter is still writing also fails to load.
    void poll(Clock::time_point now = Clock::now());

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace navgraph::baker
