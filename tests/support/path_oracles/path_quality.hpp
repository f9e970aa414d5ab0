#pragma once

#include <optional>
#include <string>

#include "support/path_oracles/subdivision_oracle.hpp"
#include "support/path_oracles/visibility_oracle.hpp"
#include "support/random.hpp"

namespace navgraph::support {

/// Whether a level has hills that the cheapest path may avoid. Stairs and ramps are not hills.
enum class Relief : std::uint8_t { flat, hilly };

struct PathQualityReport {
    /// A path may cost this much more than `max_ratio` times the optimum.
    static constexpr double cost_allowance = 0.25;
    /// Applies to uniform cost without hills.
    static constexpr double max_mean_ratio = 1.003;

    double max_ratio = 0;
    /// `ratio_count` omits unreachable pairs.
    std::size_t pair_count = 0, ratio_count = 0;
    std::size_t too_costly_count = 0, too_cheap_count = 0, wrong_status_count = 0;
    double ratio_sum = 0;
    /// The maximum of (cost - `cost_allowance`) / optimum.
    double worst_ratio = 0;
    /// Descriptions that give the pair's coordinates.
    std::string worst_pair, first_violation;
    /// The time in unsliced `find_path` calls, and their number.
    double search_seconds = 0;
    std::size_t timed_search_count = 0;

    [[nodiscard]] double get_mean_ratio() const { return ratio_sum / static_cast<double>(ratio_count); }
    [[nodiscard]] std::size_t get_violation_count() const {
        return too_costly_count + too_cheap_count + wrong_status_count;
    }
    [[nodiscard]] std::string format_summary() const;
    void merge(const PathQualityReport& other);
};

/// Compares a query's paths with the oracles. The query's filter and obstacles must not change while it exists.
class PathQualityChecker {
public:
    explicit PathQualityChecker(Query& query, Relief relief = Relief::flat);
    PathQualityChecker(const PathQualityChecker&) = delete;
    PathQualityChecker& operator=(const PathQualityChecker&) = delete;

    /// Checks `find_path` in both directions between two points of the surface.
    void check_pair(Vec3 start, Vec3 goal);
    /// Checks about `pairs_per_source` pairs for each of `source_count` random sources: short and long trips, in both
    /// directions. Some use a sliced search or `find_nearest`.
    void check_random_pairs(Random& random, std::size_t source_count, std::size_t pairs_per_source);

    [[nodiscard]] const PathQualityReport& get_report() const { return report_; }
    /// Returns whether the exact oracle, and so the tighter bounds, apply.
    [[nodiscard]] bool is_exact() const { return !subdivision_; }

private:
    struct Optimum {
        /// The cost of the best known route, and the lowest cost that a correct path can have.
        double cost = unreachable_cost, lower_bound = unreachable_cost;
        /// The exact optimum in plan view, if the cost is uniform.
        double plan_cost = unreachable_cost;
    };

    void set_source(Vec3 source, SearchDirection direction);
    [[nodiscard]] Optimum compute_optimum(Vec3 target) const;
    [[nodiscard]] Vec3 pick_target(Random& random, bool is_near);
    [[nodiscard]] double measure_plan_cost() const;
    void check_path(Vec3 target, std::uint32_t max_steps);
    void check_nearest(std::span<const Vec3> goals);
    void record_result(const char* call, Vec3 start, Vec3 goal, Status status, const Optimum& optimum);

    Query* query_;
    OracleMesh mesh_;
    std::optional<SubdivisionOracle> subdivision_;
    std::optional<VisibilityOracle> visibility_;
    Vec3 source_;
    SearchDirection direction_ = SearchDirection::from_source;
    Path path_;
    PathQualityReport report_;
};

/// Returns a point of the query's passable surface. Throws if there is none.
[[nodiscard]] Vec3 pick_surface_point(Query& query, Random& random);

/// Requests partial paths to random unreachable goals, and returns a message for each that does not end at the nearest
/// reachable point, within 0.1 m. Adds the number of paths checked to `path_count`.
[[nodiscard]] std::vector<std::string> find_partial_path_errors(Query& query, Random& random, std::size_t source_count,
                                                                std::size_t& path_count);

}  // namespace navgraph::support
