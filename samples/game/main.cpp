// A top-down game on any baked level. Leave `navgraph watch LEVEL` running, and it picks up each new export.
#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <utility>

#include "view.hpp"

namespace {

void run_game(const char* level) {
    sample::Game game(level);
    SDL_Window* window = nullptr;
    SDL_Renderer* renderer = nullptr;
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(sample::View::width, sample::View::height, 0, &window, &renderer) != 0)
        throw std::runtime_error(SDL_GetError());
    SDL_SetWindowTitle(window, "navgraph sample game");
    sample::View view(game, renderer);

    constexpr Uint64 frame_milliseconds = 16;
    for (Uint64 frame = 0, last_start = SDL_GetTicks64();; ++frame) {
        const Uint64 start = SDL_GetTicks64();
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            if (event.type == SDL_QUIT || (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE)) return;
            view.handle_event(event);
        }
        if (frame % 15 == 0) game.poll_files();
        game.update(std::min(static_cast<float>(start - std::exchange(last_start, start)) / 1000, 0.1F));
        view.draw();
        SDL_Delay(static_cast<Uint32>(frame_milliseconds - std::min(frame_milliseconds, SDL_GetTicks64() - start)));
    }
}

}  // namespace

int main(int argc, char** argv) {
    try {
        if (argc != 2) throw std::runtime_error("usage: sample_game LEVEL, after navgraph bake LEVEL");
        run_game(argv[1]);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
    SDL_Quit();
    return 0;
}
