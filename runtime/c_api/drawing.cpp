#include "handles.hpp"

using namespace navgraph;
using namespace navgraph::c;

namespace {

const NodeGraph& get_parent_nodes(const Handle& handle) {
    return static_cast<const navgraph_nodes*>(handle.get_parent())->value;
}

uint32_t pack_color(Color color) {
    return uint32_t{color.red} << 24 | uint32_t{color.green} << 16 | uint32_t{color.blue} << 8 | color.alpha;
}

void forward_line(void* user, Vec3 from, Vec3 to, Color color) {
    const auto& draw = *static_cast<const navgraph_draw*>(user);
    if (draw.line != nullptr) draw.line(draw.user, to_c(from), to_c(to), pack_color(color));
}

void forward_quad(void* user, const std::array<Vec3, 4>& corners, Color color) {
    const auto& draw = *static_cast<const navgraph_draw*>(user);
    const std::array points{to_c(corners[0]), to_c(corners[1]), to_c(corners[2]), to_c(corners[3])};
    if (draw.quad != nullptr) draw.quad(draw.user, points.data(), pack_color(color));
}

}  // namespace

template <>
Status DrawableHandle<Graph>::draw(const DebugDraw& draw) const {
    draw_connections(value, draw);
    return Status::found;
}

template <>
Status DrawableHandle<NodeGraph>::draw(const DebugDraw& draw) const {
    draw_links(value, draw);
    draw_nodes(value, draw);
    return Status::found;
}

template <>
Status DrawableHandle<Query>::draw(const DebugDraw& draw) const {
    draw_surface(value, draw);
    return Status::found;
}

template <>
Status DrawableHandle<Path>::draw(const DebugDraw& draw) const {
    draw_path(value.waypoints(), draw);
    return Status::found;
}

template <>
Status DrawableHandle<MovementRange>::draw(const DebugDraw& draw) const {
    return draw_range(get_parent_nodes(*this), value, draw);
}

template <>
Status DrawableHandle<FlowField>::draw(const DebugDraw& draw) const {
    return draw_field(get_parent_nodes(*this), value, draw);
}

template <>
Status DrawableHandle<InfluenceMap>::draw(const DebugDraw& draw) const {
    return draw_influence(get_parent_nodes(*this), value, 1, draw);
}

navgraph_status navgraph_debug_draw(const void* handle, const navgraph_draw* draw) {
    return call_if_not_null(
        [&] {
            navgraph_draw callbacks = *draw;
            return static_cast<const Handle*>(handle)->draw({forward_line, forward_quad, &callbacks, draw->floor});
        },
        handle, draw);
}
