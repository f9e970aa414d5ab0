#include "support/path_oracles/path_quality.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <ranges>
#include <stdexcept>

#include "support/baked_level.hpp"

namespace navgraph::support {

std::string PathQualityReport::format_summary() const {
    return fmt::format(
        "{} pairs ({} reachable), mean {:.4f}, worst {:.3f} (limit {:.2f}), {} too costly, {} too cheap, {} with the "
        "wrong status, {:.1f} us\n  worst: {}{}",
        pair_count, ratio_count, get_mean_ratio(), worst_ratio, max_ratio, too_costly_count, too_cheap_count,
        wrong_status_count, 1e6 * search_seconds / static_cast<double>(timed_search_count), worst_pair,
        first_violation.empty() ? "" : "\n  first violation: " + first_violation);
}

void PathQualityReport::merge(const PathQualityReport& other) {
    max_ratio = std::max(max_ratio, other.max_ratio);
    pair_count += other.pair_count;
    ratio_count += other.ratio_count;
    too_costly_count += other.too_costly_count;
    too_cheap_count += other.too_cheap_count;
    wrong_status_count += other.wrong_status_count;
    ratio_sum += other.ratio_sum;
    if (other.worst_ratio > worst_ratio) {
        worst_ratio = other.worst_ratio;
        worst_pair = other.worst_pair;
    }
    if (first_violation.empty()) first_violation = other.first_violation;
    search_seconds += other.search_seconds;
    timed_search_count += other.timed_search_count;
}

Vec3 pick_surface_point(Query& query, Random& random) {
    std::uint64_t seed = random.next_index(1U << 30);
    SurfacePoint point;
    if (query.random_point(seed, point) != Status::found) throw std::runtime_error("random_point found no surface");
    return point.position;
}

PathQualityChecker::PathQualityChecker(Query& query, Relief relief) : query_(&query), mesh_(query) {
    if (relief == Relief::hilly || !mesh_.has_uniform_cost()) subdivision_.emplace(mesh_);
    report_.max_ratio = is_exact() ? 1.05 : 1.10;
}

void PathQualityChecker::set_source(Vec3 source, SearchDirection direction) {
    source_ = source;
    direction_ = direction;
    if (subdivision_)
        subdivision_->search_from(mesh_.locate_point(source), direction);
    else
        visibility_.emplace(mesh_, mesh_.locate_point(source), direction);
}

PathQualityChecker::Optimum PathQualityChecker::compute_optimum(Vec3 target) const {
    const OracleLocation location = mesh_.locate_point(target);
    if (subdivision_) {
        // The margin is the oracle's error of 2% plus the 3% by which a path's cost may differ from the walked cost.
        const double cost = subdivision_->compute_cost(location);
        // Its points on a cost boundary are 0.125 m apart, so it can also walk half of that too far at the highest
        // cost.
        const double max_cost = std::ranges::max(mesh_.polygons | std::views::transform(&OracleMesh::Polygon::cost));
        return {cost, 0.95 * cost - PathQualityReport::cost_allowance - 0.0625 * max_cost};
    }
    const VisibilityOracle::Costs costs = visibility_->compute_costs(location);
    return {costs.walked, 0.999 * costs.plan - 0.02, costs.plan};
}

double PathQualityChecker::measure_plan_cost() const {
    double cost = 0;
    const std::span<const Waypoint> waypoints = path_.waypoints();
    for (std::size_t i = 1; i < waypoints.size(); ++i) {
        if (is_off_mesh(waypoints[i - 1].kind)) return unreachable_cost;
        cost += distance(plan(waypoints[i - 1].position), plan(waypoints[i].position)) * mesh_.polygons[0].cost;
    }
    return cost;
}

void PathQualityChecker::record_result(const char* call, Vec3 start, Vec3 goal, Status status, const Optimum& optimum) {
    const auto describe_pair = [&] {
        return fmt::format("{} {}: {}, cost {:.3f}, optimum {:.3f}", call, format_query_options(start, goal),
                           to_string(status), path_.cost(), optimum.cost);
    };
    const auto record_violation = [&](std::size_t& count) {
        ++count;
        if (report_.first_violation.empty()) report_.first_violation = describe_pair();
    };
    ++report_.pair_count;
    if (status != (optimum.cost == unreachable_cost ? Status::unreachable : Status::found)) {
        record_violation(report_.wrong_status_count);
        return;
    }
    if (status != Status::found) return;
    const double excess_cost = path_.cost() - PathQualityReport::cost_allowance;
    if (!(excess_cost <= report_.max_ratio * optimum.cost)) record_violation(report_.too_costly_count);
    if (path_.cost() < optimum.lower_bound) record_violation(report_.too_cheap_count);
    // Rounding dominates the ratio of two costs this small.
    if (optimum.cost < 0.01) return;
    ++report_.ratio_count;
    // On the oracle's own route, the costs differ only by which tread gives a corner its height.
    const bool is_oracle_route =
        optimum.plan_cost != unreachable_cost && measure_plan_cost() <= 1.0005 * optimum.plan_cost;
    report_.ratio_sum += is_oracle_route ? measure_plan_cost() / optimum.plan_cost : path_.cost() / optimum.cost;
    if (excess_cost <= report_.worst_ratio * optimum.cost) return;
    report_.worst_ratio = excess_cost / optimum.cost;
    report_.worst_pair = describe_pair();
}

void PathQualityChecker::check_path(Vec3 target, std::uint32_t max_steps) {
    const bool is_forward = direction_ == SearchDirection::from_source;
    const Vec3 start = is_forward ? source_ : target, goal = is_forward ? target : source_;
    const auto start_time = std::chrono::steady_clock::now();
    Status status = query_->find_path(start, goal, path_, {.max_steps = max_steps});
    if (max_steps == 0) {
        report_.search_seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start_time).count();
        ++report_.timed_search_count;
    }
    while (status == Status::out_of_budget) status = query_->resume_path(path_, max_steps);
    record_result(max_steps == 0 ? "find_path" : "sliced find_path", start, goal, status, compute_optimum(target));
}

void PathQualityChecker::check_nearest(std::span<const Vec3> goals) {
    Optimum best;
    Vec3 best_goal = goals.front();
    for (const Vec3 goal : goals) {
        const Optimum optimum = compute_optimum(goal);
        best.lower_bound = std::min(best.lower_bound, optimum.lower_bound);
        if (optimum.cost >= best.cost) continue;
        best.cost = optimum.cost;
        best.plan_cost = optimum.plan_cost;
        best_goal = goal;
    }
    std::uint32_t goal_index = 0;
    const Status status = query_->find_nearest(source_, goals, path_, goal_index);
    if (status == Status::found) best.lower_bound = compute_optimum(goals[goal_index]).lower_bound;
    record_result("find_nearest", source_, best_goal, status, best);
}

void PathQualityChecker::check_pair(Vec3 start, Vec3 goal) {
    for (const SearchDirection direction : {SearchDirection::from_source, SearchDirection::to_source}) {
        set_source(start, direction);
        check_path(goal, 0);
    }
}

Vec3 PathQualityChecker::pick_target(Random& random, bool is_near) {
    for (int attempt = 0; is_near && attempt < 10; ++attempt) {
        const float range = random.next_float(1, 10);
        const Vec3 offset{random.next_float(-range, range), 0, random.next_float(-range, range)};
        if (SurfacePoint point; query_->snap(source_ + offset, point) == Status::found) return point.position;
    }
    return pick_surface_point(*query_, random);
}

void PathQualityChecker::check_random_pairs(Random& random, std::size_t source_count, std::size_t pairs_per_source) {
    for (std::size_t source_index = 0; source_index < source_count; ++source_index) {
        const Vec3 source = pick_surface_point(*query_, random);
        for (const SearchDirection direction : {SearchDirection::from_source, SearchDirection::to_source}) {
            set_source(source, direction);
            for (std::size_t i = 0; i < pairs_per_source / 2; ++i) {
                const bool is_near = random.next_bool(0.4);
                if (direction == SearchDirection::from_source && random.next_bool(0.1)) {
                    std::array<Vec3, 3> goals;
                    for (Vec3& goal : goals) goal = pick_target(random, is_near);
                    check_nearest(goals);
                    continue;
                }
                const std::size_t max_steps = random.next_bool(0.1) ? 1 + random.next_index(20) : 0;
                check_path(pick_target(random, is_near), static_cast<std::uint32_t>(max_steps));
            }
        }
    }
}

std::vector<std::string> find_partial_path_errors(Query& query, Random& random, std::size_t source_count,
                                                  std::size_t& path_count) {
    constexpr int attempts_per_source = 100, max_paths_per_source = 10;
    const OracleMesh mesh(query);
    std::vector<std::string> errors;
    Path path;
    for (std::size_t source_index = 0; source_index < source_count; ++source_index) {
        const Vec3 start = pick_surface_point(query, random);
        const VisibilityOracle oracle(mesh, mesh.locate_point(start));
        const auto is_reachable = [&](Vec3 point) {
            return oracle.compute_costs(mesh.locate_point(point)).plan != unreachable_cost;
        };
        const std::size_t max_path_count = path_count + max_paths_per_source;
        for (int attempt = 0; attempt < attempts_per_source && path_count < max_path_count; ++attempt) {
            const Vec3 goal = pick_surface_point(query, random);
            if (is_reachable(goal)) continue;
            ++path_count;
            const Status status = query.find_path(start, goal, path, {.allow_partial = true});
            const double expected = oracle.measure_reachable_distance(goal);
            const bool has_valid_end = status == Status::partial && is_reachable(path.waypoints().back().position);
            const double actual = has_valid_end ? distance(path.waypoints().back().position, goal) : HUGE_VAL;
            if (actual > expected + 0.1)
                errors.push_back(fmt::format("{}: {}, ends {:.3f} m from the goal, expected {:.3f} m",
                                             format_query_options(start, goal), to_string(status), actual, expected));
        }
    }
    return errors;
}

}  // namespace navgraph::support
