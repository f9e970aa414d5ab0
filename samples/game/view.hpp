#pragma once

#include <SDL.h>

#include "game.hpp"

namespace sample {

/// Draws one storey from above, and translates keyboard and mouse events into game commands.
class View {
public:
    static constexpr int width = 1120, height = 720;

    View(Game& game, SDL_Renderer* renderer) : game_(game), renderer_(renderer), floor_(game.hero.floor) {}

    void handle_event(const SDL_Event& event);
    void draw();
    [[nodiscard]] SDL_FPoint to_screen(Vec3 point) const;

private:
    [[nodiscard]] float get_pixels_per_metre() const;
    [[nodiscard]] Vec2 to_level(int x, int y) const;
    void draw_line(Vec3 from, Vec3 to, Color color);
    void draw_quad(const std::array<Vec3, 4>& corners, Color color);
    void draw_square(Vec3 centre, float half_size, Color color);
    void draw_text(int x, int y, const std::string& text, Color color);
    void draw_actors();
    void draw_panel();

    Game& game_;
    SDL_Renderer* renderer_;
    std::uint32_t floor_;
    Vec2 cursor_;
    bool show_graph_ = false, show_range_ = true, show_field_ = false, show_influence_ = false;
};

}  // namespace sample
