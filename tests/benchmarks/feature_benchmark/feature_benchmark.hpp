#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "support/baked_level.hpp"

namespace navgraph::support {

/// A column of the table.
struct BenchmarkCase {
    std::string name;
    std::function<baker::Scene()> make_scene;
    /// A point on unobstructed floor from which most of the level is reachable. Its height is taken from the nearest
    /// triangle.
    Vec3 seed_position;
    std::uint32_t nodes_per_tile = 5;
    Agent agent;
    /// Whether to time the other formats, which do not depend on the settings.
    bool times_imports = false;
    /// Whether the targets of the asset pipeline apply.
    bool has_targets = false;
};

/// Rows and columns are in the order of their first use.
class ResultTable {
public:
    /// Only rows whose names start with `row_prefix` are timed.
    explicit ResultTable(std::string row_prefix) : row_prefix_(std::move(row_prefix)) {}

    [[nodiscard]] bool is_row_selected(const std::string& row) const { return row.starts_with(row_prefix_); }
    /// Returns whether any row whose name starts with `prefix` may be selected.
    [[nodiscard]] bool is_any_row_selected(const std::string& prefix) const {
        return is_row_selected(prefix) || row_prefix_.starts_with(prefix);
    }
    void start_column(const std::string& name) { columns_.push_back(name); }
    void set_cell(const std::string& row, const std::string& text);
    void set_time(const std::string& row, double seconds);

    /// Records the mean processor time of `call(0)`, `call(1)` and so on. The first call is excluded unless it is slow.
    void time_calls(const std::string& row, const std::function<void(std::size_t)>& call);
    struct TimedRun {
        std::string row;
        std::function<void()> run, prepare;
    };
    /// Returns the best wall time of three to five runs, each after `prepare`, or 0 for a row that is not selected. The
    /// rows are interleaved, so that they run under the same machine load.
    std::vector<double> time_interleaved(std::span<const TimedRun> runs);
    double time_runs(const std::string& row, const std::function<void()>& run,
                     const std::function<void()>& prepare = {}) {
        return time_interleaved(std::array{TimedRun{row, run, prepare}})[0];
    }

    void print_markdown() const;

private:
    std::string row_prefix_;
    std::vector<std::string> rows_, columns_;
    std::map<std::pair<std::string, std::size_t>, std::string> cells_;
};

/// Deterministic random points, all reachable from `origin`.
class QueryPoints {
public:
    QueryPoints(const Graph& graph, Vec3 origin);
    Vec3 operator[](std::size_t i) const { return points_[i % points_.size()]; }
    [[nodiscard]] std::span<const Vec3> get_first(std::size_t count) const { return std::span(points_).first(count); }

private:
    std::vector<Vec3> points_;
};

/// Throws unless `status` is `found`.
void require_found(Status status);

void time_cpp_api(ResultTable& table, std::span<const std::byte> bytes, const QueryPoints& points);
void time_c_api(ResultTable& table, std::span<const std::byte> bytes, const QueryPoints& points);
/// Bakes `level` with `program`, and times every interface on the result. Returns false if a target is missed.
bool time_case(ResultTable& table, const BenchmarkCase& level, const std::filesystem::path& program);

}  // namespace navgraph::support
