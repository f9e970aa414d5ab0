#pragma once

#include "builder/probe/blocked_connections.hpp"

namespace navgraph::baker {

/// Returns the smallest change to `agent` that traverses `connection` in a rebake of its neighbourhood, or nullopt if
/// no reasonable change does.
[[nodiscard]] std::optional<Agent> find_passing_agent(const BlockedConnection& connection, const Agent& agent,
                                                      const LevelIndex& index, const Settings& settings);

/// Returns `agent`, with a slightly smaller radius if a bake of the whole level requires it. An agent of another size
/// has different scanlines, on which a marginal opening may close. `likely_bounds` is baked first, because a path
/// within it avoids the full bake.
[[nodiscard]] Agent fit_agent_to_route(const Agent& agent, const Level& level, Settings settings, Vec3 start, Vec3 goal,
                                       const std::optional<Bounds>& likely_bounds);

/// Returns whether a new bake of `level`, restricted to `search_bounds` if given, has a path from `start` to `goal`.
[[nodiscard]] bool is_reachable_after_rebake(const Level& level, const Settings& settings, Vec3 start, Vec3 goal,
                                             const std::optional<Bounds>& search_bounds = {});

/// Returns the differences in --set syntax.
[[nodiscard]] std::vector<std::string> format_agent_changes(const Agent& before, const Agent& after);

/// Returns the level edit that removes `violation`, as the start of a sentence.
[[nodiscard]] std::string format_level_remedy(const Violation& violation, const Level& level, const Agent& agent);

/// Returns a suggestion with the `links` entry that connects `from` and `to`.
[[nodiscard]] std::string format_link_remedy(Vec3 from, Vec3 to);

}  // namespace navgraph::baker
