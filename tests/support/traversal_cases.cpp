#include "support/traversal_cases.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace navgraph::support {
namespace {

using BuildFunction = std::function<void(LevelBuilder&)>;

constexpr Range case_extent_x{0, 12}, case_extent_z{0, 8}, wall_extent_y{0, 3};
constexpr Vec3 stairs_foot{4, 0, 4};

Range make_centred_range(float centre, float width) { return {centre - width / 2, centre + width / 2}; }

std::string format_centimetres(float length) { return std::to_string(std::lround(length * 100)); }

/// Builds a 12 m by 8 m level with the feature under test at its centre.
TraversalCase make_case(const std::string& name, const BuildFunction& build) {
    LevelBuilder level;
    build(level);
    return {name, std::move(level).get_scene(), {2, 0, 2}, {10, 0, 6}, {6, 0, 4}};
}

TraversalCase make_floor_case(const std::string& name, const BuildFunction& build) {
    return make_case(name, [&](LevelBuilder& level) {
        level.add_slab(case_extent_x, case_extent_z, 0);
        build(level);
    });
}

/// Builds two storeys. `build` adds the geometry between `stairs_foot` and `head`.
TraversalCase make_two_storey_case(const std::string& name, Vec3 head, const BuildFunction& build) {
    LevelBuilder level;
    level.begin_object("ground");
    level.add_slab({0, head.x + 8}, case_extent_z, 0);
    level.begin_object("upper");
    level.add_slab({head.x, head.x + 8}, case_extent_z, head.y);
    level.begin_object("ascent");
    build(level);
    return {name, std::move(level).get_scene(), {1.5F, 0, 2}, head + Vec3{5, 0, 2}, (stairs_foot + head) * 0.5F};
}

TraversalCase mark_blocked(TraversalCase test_case, const std::string& rule) {
    test_case.blocking_rule = rule;
    return test_case;
}

/// Adds a vertical quad that faces left of the direction from `from` to `to`, with x to the right and z up.
void add_wall_quad(LevelBuilder& level, Vec2 from, Vec2 to, Range y = wall_extent_y) {
    level.add_quad({at_height(from, y.min), at_height(to, y.min), at_height(to, y.max), at_height(from, y.max)});
}

/// Adds two rooms as a BSP compiler outputs them: only inward faces, and no floor under the wall.
void add_carved_rooms(LevelBuilder& level, Range door) {
    const auto add_floor_and_ceiling = [&](Range x, Range z) {
        level.add_floor_quad(x, z, 0);
        level.with_flipped_faces([&] { level.add_floor_quad(x, z, wall_extent_y.max); });
    };
    add_floor_and_ceiling({0, 5.75F}, case_extent_z);
    add_floor_and_ceiling({5.75F, 6.25F}, door);
    add_floor_and_ceiling({6.25F, 12}, case_extent_z);
    const std::vector<Vec2> outline{{0, 0},  {5.75F, 0}, {5.75F, door.min}, {6.25F, door.min}, {6.25F, 0}, {12, 0},
                                    {12, 8}, {6.25F, 8}, {6.25F, door.max}, {5.75F, door.max}, {5.75F, 8}, {0, 8}};
    for (std::size_t i = 0; i < outline.size(); ++i)
        add_wall_quad(level, outline[i], outline[(i + 1) % outline.size()]);
}

std::vector<TraversalCase> make_width_cases(float width) {
    const Range gap = make_centred_range(4, width);
    const Flight flight{.foot = stairs_foot, .width = width};
    return {
        make_floor_case("door",
                        [&](LevelBuilder& level) {
                            level.add_wall_with_door({5.9F, 6.1F}, wall_extent_y, case_extent_z, gap, 2.2F);
                        }),
        make_floor_case(
            "passage",
            [&](LevelBuilder& level) { level.add_wall_with_door({4, 8}, wall_extent_y, case_extent_z, gap, 3); }),
        make_floor_case("door_in_quads",
                        [&](LevelBuilder& level) {
                            add_wall_quad(level, {6, 0}, {6, gap.min});
                            add_wall_quad(level, {6, gap.max}, {6, 8});
                        }),
        make_case("carved_door", [&](LevelBuilder& level) { add_carved_rooms(level, gap); }),
        make_case("catwalk",
                  [&](LevelBuilder& level) {
                      level.add_slab({0, 4}, case_extent_z, 0);
                      level.add_slab({4, 8}, gap, 0);
                      level.add_slab({8, 12}, case_extent_z, 0);
                  }),
        make_staircase_case("staircase", flight),
        make_two_storey_case("walled_staircase", flight.get_head(),
                             [&](LevelBuilder& level) {
                                 level.add_stairs(flight);
                                 level.add_wall_with_door({flight.foot.x, flight.get_head().x}, {0, 6}, case_extent_z,
                                                          gap, 6);
                             }),
    };
}

void add_width_cases(std::vector<TraversalCase>& cases) {
    for (const float radius : {0.3F, 0.15F, 0.4F, 0.6F, 1.0F})
        for (const bool is_wide : {true, false})
            for (TraversalCase& test_case : make_width_cases(2 * radius + (is_wide ? 0.15F : -0.05F))) {
                test_case.name += (is_wide ? "_wide_radius_" : "_narrow_radius_") + format_centimetres(radius);
                test_case.blocking_rule = is_wide ? "" : "narrow";
                test_case.agent.radius = radius;
                cases.push_back(std::move(test_case));
            }
}

void add_headroom_cases(std::vector<TraversalCase>& cases) {
    for (const float height : {1.9F, 1.75F})
        for (const float thickness : {0.05F, 0.2F, 3.0F})
            cases.push_back(mark_blocked(
                make_floor_case("lintel_at_" + format_centimetres(height) + "_thick_" + format_centimetres(thickness),
                                [&](LevelBuilder& level) {
                                    level.add_wall_with_door(make_centred_range(6, thickness), wall_extent_y,
                                                             case_extent_z, {3, 5}, height);
                                }),
                height < test_agent.height ? "low" : ""));
    cases.push_back(mark_blocked(make_floor_case("thin_rail",
                                                 [](LevelBuilder& level) {
                                                     level.add_box(make_centred_range(6, 0.04F), {0.9F, 0.94F},
                                                                   case_extent_z);
                                                 }),
                                 "low"));
}

TraversalCase make_ramp_case(const std::string& name, float rise_over_run) {
    const Vec3 head = stairs_foot + Vec3{3 / rise_over_run, 3, 0};
    return make_two_storey_case(name, head,
                                [&](LevelBuilder& level) { level.add_ramp({stairs_foot.x, head.x}, {0, 3}, {3, 5}); });
}

void add_slope_cases(std::vector<TraversalCase>& cases) {
    cases.push_back(make_ramp_case("ramp_20", 0.364F));
    cases.push_back(make_ramp_case("ramp_45", 1));
    cases.push_back(mark_blocked(make_ramp_case("ramp_55", 1.428F), "slope"));
    cases.push_back(make_case("trench_45", [](LevelBuilder& level) {
        level.add_slab({0, 4}, case_extent_z, 0);
        level.add_ramp({4, 6}, {0, -2}, case_extent_z);
        level.add_ramp({6, 8}, {-2, 0}, case_extent_z);
        level.add_slab({8, 12}, case_extent_z, 0);
    }));
    cases.push_back(mark_blocked(make_floor_case("ridge_55",
                                                 [](LevelBuilder& level) {
                                                     level.add_ramp({5.3F, 6}, {0, 1}, case_extent_z);
                                                     level.add_ramp({6, 6.7F}, {1, 0}, case_extent_z);
                                                 }),
                                 "slope"));
}

void add_stairs_cases(std::vector<TraversalCase>& cases) {
    for (const NamedFlight& named_flight : get_walkable_flights()) {
        cases.push_back(make_staircase_case(named_flight.name, named_flight.flight));
        cases.back().agent = named_flight.agent;
    }

    const Flight full_flight{.foot = stairs_foot};
    cases.push_back(make_two_storey_case("stairs_of_quads", full_flight.get_head(), [&](LevelBuilder& level) {
        for (int step = 0; step < full_flight.step_count; ++step) {
            const Vec3 corner = full_flight.foot + Vec3{full_flight.run * step, full_flight.rise * step, 0};
            add_wall_quad(level, {corner.x, 3}, {corner.x, 5}, {corner.y, corner.y + full_flight.rise});
            level.add_floor_quad({corner.x, corner.x + full_flight.run}, {3, 5}, corner.y + full_flight.rise);
        }
    }));

    const Flight lower{.foot = stairs_foot, .step_count = 8};
    const Flight upper{.foot = lower.get_head() + Vec3{0, test_agent.max_step + 0.03F - lower.rise, 0},
                       .step_count = 8};
    cases.push_back(mark_blocked(make_two_storey_case("one_tall_riser", upper.get_head(),
                                                      [&](LevelBuilder& level) {
                                                          level.add_stairs(lower);
                                                          level.add_box({upper.foot.x, upper.get_head().x},
                                                                        {0, upper.foot.y},
                                                                        make_centred_range(4, upper.width));
                                                          level.add_stairs(upper);
                                                      }),
                                 "step"));
}

void add_ledge_cases(std::vector<TraversalCase>& cases) {
    for (const float step : {0.1F, 0.2F, 0.3F, 0.4F, 0.45F, 0.47F, 0.5F, 0.55F, 0.6F}) {
        TraversalCase ledge = make_floor_case("ledge_50_step_" + format_centimetres(step), [](LevelBuilder& level) {
            level.add_box({6, 12}, {0, 0.5F}, case_extent_z);
        });
        ledge.goal.y = 0.5F;
        ledge.agent.max_step = step;
        cases.push_back(mark_blocked(ledge, step < 0.5F ? "step" : ""));
    }
    cases.push_back(make_floor_case("thin_kerb", [](LevelBuilder& level) {
        level.add_box(make_centred_range(6, 0.1F), {0, 0.3F}, case_extent_z);
    }));
    cases.push_back(mark_blocked(make_floor_case("thin_low_wall",
                                                 [](LevelBuilder& level) {
                                                     level.add_box(make_centred_range(6, 0.05F), {0, 0.45F},
                                                                   case_extent_z);
                                                 }),
                                 "step"));
}

void add_floor_gap_cases(std::vector<TraversalCase>& cases) {
    for (const float width : {0.1F, 0.17F, 0.25F})
        cases.push_back(make_case("planks_" + format_centimetres(width), [&](LevelBuilder& level) {
            for (int plank = 0; (width + 0.03F) * plank < case_extent_x.max; ++plank)
                level.add_box(make_centred_range((width + 0.03F) * plank, width), {-0.04F, 0}, case_extent_z);
        }));
    for (const float gap : {0.8F, 0.4F})
        cases.push_back(mark_blocked(make_case("gap_" + format_centimetres(gap),
                                               [&](LevelBuilder& level) {
                                                   level.add_slab({0, 6 - gap / 2}, case_extent_z, 0);
                                                   level.add_slab({6 + gap / 2, 12}, case_extent_z, 0);
                                               }),
                                     "gap"));
    cases.push_back(make_case("overlapping_slabs", [](LevelBuilder& level) {
        level.add_slab({0, 7}, case_extent_z, 0);
        level.add_slab({0, 7}, case_extent_z, 0);
        level.add_slab({5, 12}, case_extent_z, 0);
    }));
}

void add_thin_wall_cases(std::vector<TraversalCase>& cases) {
    const std::vector<TraversalCase> barriers{
        make_floor_case("quad_wall", [](LevelBuilder& level) { add_wall_quad(level, {6, 0}, {6, 8}); }),
        make_floor_case("boxes_touching_at_a_corner",
                        [](LevelBuilder& level) {
                            level.add_box({4, 6}, wall_extent_y, {4, 8});
                            level.add_box({6, 8}, wall_extent_y, {0, 4});
                        }),
    };
    for (const float radius : {0.3F, 0.05F, 0.0F})
        for (TraversalCase test_case : barriers) {
            test_case.name += "_radius_" + format_centimetres(radius);
            test_case.agent.radius = radius;
            cases.push_back(mark_blocked(test_case, "narrow"));
        }
}

}  // namespace

TraversalCase make_staircase_case(const std::string& name, const Flight& flight) {
    return make_two_storey_case(name, flight.get_head(), [&](LevelBuilder& level) { level.add_stairs(flight); });
}

std::vector<NamedFlight> get_walkable_flights() {
    Agent short_step_agent = test_agent;
    short_step_agent.max_step = 0.25F;
    return {
        {"stairs_18_by_28", {.foot = stairs_foot}},
        {"stairs_25_by_30_step_25",
         {.foot = stairs_foot, .rise = 0.25F, .run = 0.3F, .step_count = 12},
         short_step_agent},
        {"stairs_floating", {.foot = stairs_foot, .tread_style = TreadStyle::floating}},
        {"stairs_bevelled", {.foot = stairs_foot, .tread_style = TreadStyle::bevelled}},
        {"stairs_22_by_18", {.foot = stairs_foot, .rise = 0.22F, .run = 0.18F, .step_count = 14}},
        {"stairs_wide_and_shallow", {.foot = stairs_foot, .width = 4, .rise = 0.12F, .run = 0.5F, .step_count = 25}},
    };
}

const std::vector<TraversalCase>& get_traversal_cases() {
    static const std::vector<TraversalCase> cases = [] {
        std::vector<TraversalCase> result;
        for (const auto add_cases : {add_width_cases, add_headroom_cases, add_slope_cases, add_stairs_cases,
                                     add_ledge_cases, add_floor_gap_cases, add_thin_wall_cases})
            add_cases(result);
        return result;
    }();
    return cases;
}

const TraversalCase& get_traversal_case(std::string_view name) {
    const auto found = std::ranges::find(get_traversal_cases(), name, &TraversalCase::name);
    if (found == get_traversal_cases().end())
        throw std::invalid_argument("no traversal case is called " + std::string(name));
    return *found;
}

}  // namespace navgraph::support
