#include <fmt/format.h>

#include "builder/common/format_position.hpp"
#include "builder/probe/blocked_connections.hpp"

namespace navgraph::baker {

Barrier to_barrier(ViolationCause cause) {
    switch (cause) {
        case ViolationCause::narrow:
        case ViolationCause::wall:
            return Barrier::narrow;
        case ViolationCause::low:
            return Barrier::low;
        case ViolationCause::step:
        case ViolationCause::uneven:
            return Barrier::step;
        case ViolationCause::slope:
            return Barrier::slope;
        case ViolationCause::gap:
        case ViolationCause::faces_down:
            return Barrier::gap;
        case ViolationCause::obstacle:
        case ViolationCause::blocked:
        case ViolationCause::ignored:
            break;
    }
    return Barrier::excluded;
}

std::vector<std::string> get_object_names(const Violation& violation, const Level& level) {
    std::vector<std::string> names;
    for (const Triangle* triangle : violation.hit_triangles) {
        if (triangle == nullptr) continue;
        const std::string& name = level.get_tags(*triangle).name;
        if (!name.empty() && !std::ranges::contains(names, name)) names.push_back(name);
    }
    std::ranges::sort(names);
    return names;
}

std::string format_violation(const Violation& violation, const Level& level, const Agent& agent) {
    const std::vector<std::string> names = get_object_names(violation, level);
    // Formats the position, then the object names after the preposition for one or for two objects.
    const auto format_location = [&](const char* singular_preposition, const char* plural_preposition = "between") {
        std::string location = "at " + format_position(violation.position);
        if (names.empty()) return location;
        return names.size() == 1
                   ? fmt::format("{} {} \"{}\"", location, singular_preposition, names[0])
                   : fmt::format("{} {} \"{}\" and \"{}\"", location, plural_preposition, names[0], names[1]);
    };
    const float measured = violation.measured;
    switch (violation.cause) {
        case ViolationCause::narrow:
            return fmt::format("gap {:.2f} m wide {}; the agent needs {:.2f}{} (agent.radius is {})", measured,
                               format_location("on"), 2 * agent.radius,
                               measured < 2 * agent.radius - 0.005F ? "" : " plus a small margin", agent.radius);
        case ViolationCause::low:
            return fmt::format("headroom of {:.2f} m {}; agent.height is {}", measured, format_location("under"),
                               agent.height);
        case ViolationCause::step:
            return fmt::format("step of {:.2f} m {}; agent.max_step is {}", measured, format_location("on"),
                               agent.max_step);
        case ViolationCause::slope:
            return fmt::format("slope of {} degrees {}; agent.max_slope is {}", measured, format_location("on"),
                               agent.max_slope);
        case ViolationCause::gap:
            return fmt::format("hole {:.2f} m across {}; agent.jump_distance is {}", measured, format_location("in"),
                               agent.jump_distance);
        case ViolationCause::wall:
            return fmt::format("wall with no opening {}", format_location("in", "in"));
        case ViolationCause::obstacle:
            return fmt::format("the floor {} is marked as an obstacle or as blocked", format_location("on"));
        case ViolationCause::blocked:
            return fmt::format("a volume or a mask blocks the floor {}", format_location("on"));
        case ViolationCause::ignored:
            return fmt::format("the floor {} is ignored, by a rule, a tag or collision_only", format_location("on"));
        case ViolationCause::faces_down:
            return fmt::format("the floor {} faces down", format_location("on"));
        case ViolationCause::uneven:
            break;
    }
    return fmt::format("surface too uneven for the agent {}; agent.max_step is {} and agent.radius is {}",
                       format_location("on"), agent.max_step, agent.radius);
}

}  // namespace navgraph::baker
