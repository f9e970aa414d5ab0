#include <algorithm>
#include <chrono>
#include <ctime>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "feature_benchmark.hpp"

namespace navgraph::support {

void ResultTable::set_cell(const std::string& row, const std::string& text) {
    if (!std::ranges::contains(rows_, row)) rows_.push_back(row);
    cells_[{row, columns_.size() - 1}] = text;
}

void ResultTable::set_time(const std::string& row, double seconds) {
    const auto [scale, unit] = seconds < 1e-3 ? std::pair(1e6, "µs")
                               : seconds < 1  ? std::pair(1e3, "ms")
                                              : std::pair(1.0, "s");
    const double value = seconds * scale;
    set_cell(row, fmt::format("{:.{}f} {}", value, value < 1 ? 2 : value < 10 ? 1 : 0, unit));
}

void ResultTable::time_calls(const std::string& row, const std::function<void(std::size_t)>& call) {
    if (!is_row_selected(row)) return;
    std::clock_t start = std::clock();
    call(0);
    std::size_t call_count = 1;
    if (std::clock() - start < CLOCKS_PER_SEC / 5) {
        start = std::clock();
        call_count = 0;
    }
    // Some calls cost a hundred times as much as others, so a small sample is unreliable.
    while (std::clock() - start < (call_count < 100 ? CLOCKS_PER_SEC / 2 : CLOCKS_PER_SEC / 25))
        for (const std::size_t end = call_count + call_count / 4 + 1; call_count < end;) call(++call_count);
    set_time(row, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / static_cast<double>(call_count));
}

std::vector<double> ResultTable::time_interleaved(std::span<const TimedRun> runs) {
    std::vector<double> best(runs.size());
    double total_seconds = 0;
    for (int round = 0; round < 3 || (round < 5 && total_seconds < 0.3); ++round) {
        for (std::size_t i = 0; i < runs.size(); ++i) {
            if (!is_row_selected(runs[i].row)) continue;
            if (runs[i].prepare) runs[i].prepare();
            const auto start = std::chrono::steady_clock::now();
            runs[i].run();
            const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
            best[i] = round == 0 ? seconds : std::min(best[i], seconds);
            total_seconds += seconds;
            set_time(runs[i].row, best[i]);
        }
    }
    return best;
}

void ResultTable::print_markdown() const {
    fmt::print("| | {} |\n|---|", fmt::join(columns_, " | "));
    for (std::size_t column = 0; column < columns_.size(); ++column) fmt::print("--:|");
    for (const std::string& row : rows_) {
        fmt::print("\n| {} |", row);
        for (std::size_t column = 0; column < columns_.size(); ++column)
            fmt::print(" {} |", cells_.contains({row, column}) ? cells_.at({row, column}) : "");
    }
    fmt::print("\n");
}

}  // namespace navgraph::support
