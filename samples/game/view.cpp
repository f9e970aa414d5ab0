#include "view.hpp"

#include <SDL2_gfxPrimitives.h>

#include <algorithm>

namespace sample {
namespace {

constexpr int panel_width = 220, margin = 36;
constexpr SDL_FPoint screen_centre{panel_width + (View::width - panel_width) / 2.0F, View::height / 2.0F};
constexpr Color white{235, 238, 245}, grey{150, 158, 175}, unit_color{255, 160, 70}, hero_color{255, 240, 120};

Vec2 compute_plan_centre(const Bounds& bounds) { return plan(bounds.min + bounds.max) * 0.5F; }

}  // namespace

float View::get_pixels_per_metre() const {
    const auto [min, max] = game_.navigation->graph.bounds();
    return std::min((width - panel_width - 2 * margin) / (max.x - min.x), (height - 2 * margin) / (max.z - min.z));
}

SDL_FPoint View::to_screen(Vec3 point) const {
    const Vec2 offset = (plan(point) - compute_plan_centre(game_.navigation->graph.bounds())) * get_pixels_per_metre();
    return {screen_centre.x + offset.x, screen_centre.y + offset.z};
}

Vec2 View::to_level(int x, int y) const {
    const Vec2 offset{static_cast<float>(x) - screen_centre.x, static_cast<float>(y) - screen_centre.y};
    return compute_plan_centre(game_.navigation->graph.bounds()) + offset * (1 / get_pixels_per_metre());
}

void View::handle_event(const SDL_Event& event) {
    const auto top_floor = static_cast<std::uint32_t>(game_.navigation->graph.floors().size() - 1);
    floor_ = std::min(floor_, top_floor);
    if (event.type == SDL_MOUSEMOTION) cursor_ = to_level(event.motion.x, event.motion.y);
    if (event.type == SDL_MOUSEBUTTONDOWN) {
        const Vec3 point = game_.find_floor_point(to_level(event.button.x, event.button.y), floor_);
        if (event.button.button == SDL_BUTTON_LEFT) game_.send_hero(point);
        if (event.button.button == SDL_BUTTON_RIGHT) game_.send_crowd(point);
    }
    if (event.type != SDL_KEYDOWN || event.key.repeat != 0) return;
    const SDL_Keycode key = event.key.keysym.sym;
    if (key == SDLK_UP && floor_ < top_floor) ++floor_;
    if (key == SDLK_DOWN && floor_ > 0) --floor_;
    if (key == SDLK_b) game_.toggle_building(cursor_, floor_);
    if (key == SDLK_s) game_.scatter_crowd();
    show_range_ ^= key == SDLK_r;
    show_field_ ^= key == SDLK_f;
    show_influence_ ^= key == SDLK_i;
    show_graph_ ^= key == SDLK_F3;
}

void View::draw_line(Vec3 from, Vec3 to, Color color) {
    SDL_SetRenderDrawColor(renderer_, color.red, color.green, color.blue, color.alpha);
    SDL_RenderDrawLineF(renderer_, to_screen(from).x, to_screen(from).y, to_screen(to).x, to_screen(to).y);
}

void View::draw_quad(const std::array<Vec3, 4>& corners, Color color) {
    std::array<SDL_Vertex, 4> vertices{};
    for (std::size_t i = 0; i < 4; ++i)
        vertices[i] = {to_screen(corners[i]), {color.red, color.green, color.blue, color.alpha}, {}};
    constexpr std::array triangles{0, 1, 2, 0, 2, 3};
    SDL_RenderGeometry(renderer_, nullptr, vertices.data(), 4, triangles.data(), 6);
}

void View::draw_square(Vec3 centre, float half_size, Color color) {
    const SDL_FPoint corner = to_screen(centre - Vec3{half_size, 0, half_size});
    const float side = std::max(2.0F, 2 * half_size * get_pixels_per_metre());
    const SDL_FRect box{corner.x, corner.y, side, side};
    SDL_SetRenderDrawColor(renderer_, color.red, color.green, color.blue, color.alpha);
    SDL_RenderFillRectF(renderer_, &box);
}

void View::draw_text(int x, int y, const std::string& text, Color color) {
    stringRGBA(renderer_, static_cast<Sint16>(x), static_cast<Sint16>(y), text.c_str(), color.red, color.green,
               color.blue, 255);
}

void View::draw_actors() {
    for (const Building& building : game_.buildings)
        if (building.floor == floor_) draw_square(building.box.centre, building.box.half_size.x, {185, 85, 75});
    for (const Unit& unit : game_.crowd)
        if (unit.point.floor == floor_) draw_square(unit.point.position, 0.09F, unit_color);
    if (game_.crowd_goal.floor == floor_)
        for (const Vec3 arm : {Vec3{0.4F, 0, 0.4F}, Vec3{0.4F, 0, -0.4F}})
            draw_line(game_.crowd_goal.position - arm, game_.crowd_goal.position + arm, white);
    if (game_.hero.floor == floor_) draw_square(game_.hero.position, 0.35F, hero_color);
}

void View::draw_panel() {
    const std::span<const Floor> floors = game_.navigation->graph.floors();
    int y = margin + 8;
    for (auto floor = static_cast<std::uint32_t>(floors.size()); floor-- > 0; y += 18) {
        const auto unit_count =
            std::ranges::count(game_.crowd, floor, [](const Unit& unit) { return unit.point.floor; });
        draw_text(16, y,
                  (floor == floor_ ? "> Floor " : "  Floor ") + std::to_string(floor) + "  " +
                      std::to_string(unit_count) + " units",
                  floor == floor_ ? white : grey);
    }
    for (const char* help :
         {"Left click   move hero", "Right click  send crowd", "Up, Down     floor", "B   building",
          "S   scatter crowd", "R   movement range", "F   flow field", "I   influence", "F3  graph", "Esc quit"})
        draw_text(16, y += 18, help, grey);
    if (game_.warning.empty()) return;
    boxRGBA(renderer_, 0, 0, width, 27, 190, 40, 40, 255);
    draw_text(16, 10, game_.warning, white);
}

void View::draw() {
    SDL_SetRenderDrawBlendMode(renderer_, SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(renderer_, 18, 21, 28, 255);
    SDL_RenderClear(renderer_);
    const DebugDraw debug_draw{
        [](void* view, Vec3 from, Vec3 to, Color color) { static_cast<View*>(view)->draw_line(from, to, color); },
        [](void* view, const std::array<Vec3, 4>& corners, Color color) {
            static_cast<View*>(view)->draw_quad(corners, color);
        },
        this, floor_};
    const Navigation& navigation = *game_.navigation;
    draw_surface(navigation.query, debug_draw);
    if (show_influence_) draw_influence(navigation.nodes, navigation.influence, 2, debug_draw);
    if (show_range_) draw_range(navigation.nodes, navigation.range, debug_draw);
    if (show_field_) draw_field(navigation.nodes, navigation.field, debug_draw);
    if (show_graph_) {
        draw_links(navigation.nodes, debug_draw);
        draw_nodes(navigation.nodes, debug_draw);
    }
    draw_connections(navigation.graph, debug_draw);
    std::vector<Waypoint> waypoints{{game_.hero.position, Travel::walk, game_.hero.floor}};
    waypoints.insert(waypoints.end(), game_.follower.ahead().begin(), game_.follower.ahead().end());
    draw_path(waypoints, debug_draw);
    draw_actors();
    draw_panel();
    SDL_RenderPresent(renderer_);
}

}  // namespace sample
