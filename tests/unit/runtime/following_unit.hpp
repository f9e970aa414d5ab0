#pragma once

#include <string>

#include "unit/runtime/test_world.hpp"

namespace navgraph::support {

/// A unit that a PathFollower moves by `step_length` in each frame, with a record of what it reported.
struct FollowingUnit {
    static constexpr float step_length = 0.2F;

    FollowingUnit(Query& unit_query, Vec3 start, const FollowOptions& options = {})
        : query(&unit_query), follower(options), step{start} {}

    void run_frames(int frame_count, PlanBudget* budget = nullptr) {
        for (; frame_count > 0; --frame_count) {
            status = follower.step(*query, step.position, step_length * 10, 0.1F, step, budget);
            plan_count += static_cast<int>(step.replanned);
            trajectory.push_back(step.position);
            for (const FollowEvent& event : follower.events())
                events += std::string(event.entered ? " +" : " -") + to_string(event.kind);
        }
    }

    void expect_arrival(Vec3 target) {
        run_frames(1);
        for (int frame = 0; frame < 1000 && !step.arrived; ++frame) run_frames(1);
        EXPECT_EQ(status, Status::found);
        EXPECT_TRUE(step.arrived);
        EXPECT_LT(distance(step.position, target), 0.01);
    }

    Query* query;
    PathFollower follower;
    FollowStep step;
    Status status{};
    int plan_count = 0;
    std::vector<Vec3> trajectory;
    std::string events;
};

}  // namespace navgraph::support
