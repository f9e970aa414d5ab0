// Runs the sample game without a window. Its screenshots are saved in this test's build directory.
#include <gtest/gtest.h>

#include <algorithm>

#include <navgraph/baker/bake_level.hpp>

#include "support/glb_writer.hpp"
#include "support/level_builder.hpp"
#include "view.hpp"

namespace sample {
namespace {

namespace fs = std::filesystem;

void bake_level_file(const fs::path& level) {
    ASSERT_EQ(baker::bake_level({level}, {.cache = {.folder = {}}}).error, "");
}

fs::path copy_and_bake_tower() {
    const fs::path directory =
        fs::path(NAVGRAPH_SCRATCH_DIR) / testing::UnitTest::GetInstance()->current_test_info()->name();
    fs::remove_all(directory);
    fs::copy(NAVGRAPH_SOURCE_DIR "/samples/tower", directory);
    bake_level_file(directory / "tower.glb");
    return directory / "tower.glb";
}

struct SampleGame : testing::Test {
    ~SampleGame() override {
        SDL_DestroyRenderer(renderer);
        SDL_FreeSurface(screen);
    }

    void press_key(SDL_Keycode key) { view.handle_event({.key = {.type = SDL_KEYDOWN, .keysym = {.sym = key}}}); }
    void move_mouse(Vec3 position, Uint8 button = 0) {
        const auto x = static_cast<int>(view.to_screen(position).x);
        const auto y = static_cast<int>(view.to_screen(position).y);
        view.handle_event({.motion = {.type = SDL_MOUSEMOTION, .x = x, .y = y}});
        if (button != 0) view.handle_event({.button = {.type = SDL_MOUSEBUTTONDOWN, .button = button, .x = x, .y = y}});
    }
    void show_floor(int floor) {
        for (int i = 0; i < 9; ++i) press_key(SDLK_DOWN);
        for (int i = 0; i < floor; ++i) press_key(SDLK_UP);
    }
    void run_frames(int frame_count) {
        for (; frame_count > 0; --frame_count) game.update(0.1F);
    }
    std::vector<Uint32> take_screenshot(const std::string& name) {
        view.draw();
        EXPECT_EQ(SDL_SaveBMP(screen, (level.parent_path() / (name + ".bmp")).string().c_str()), 0);
        const auto* pixels = static_cast<const Uint32*>(screen->pixels);
        return {pixels, pixels + View::width * View::height};
    }

    fs::path level = copy_and_bake_tower();
    Game game{level};
    SDL_Surface* screen = SDL_CreateRGBSurfaceWithFormat(0, View::width, View::height, 32, SDL_PIXELFORMAT_RGB888);
    SDL_Renderer* renderer = SDL_CreateSoftwareRenderer(screen);
    View view{game, renderer};
    Vec3 lookout{26, 10.8F, 10};
};

TEST_F(SampleGame, TheHeroAndTheWholeCrowdClimbTheTowerPastBuildings) {
    show_floor(3);
    move_mouse(lookout, SDL_BUTTON_LEFT);
    move_mouse(lookout, SDL_BUTTON_RIGHT);
    show_floor(0);
    for (const Vec3 position : {Vec3{5, 0, 14}, Vec3{11, 0, 10}, Vec3{5, 0, 14}, Vec3{6, 0, 12}}) {
        move_mouse(position);
        press_key(SDLK_b);
    }
    EXPECT_EQ(game.navigation->obstacles.count(), 2U);
    run_frames(4);
    std::vector<Uint32> before = take_screenshot("plain");
    for (const SDL_Keycode key : {SDLK_f, SDLK_i, SDLK_r, SDLK_F3, SDLK_UP}) {
        press_key(key);
        EXPECT_FALSE(std::exchange(before, take_screenshot(SDL_GetKeyName(key))) == before) << SDL_GetKeyName(key);
    }
    run_frames(900);
    EXPECT_LT(distance(game.hero.position, lookout), 0.2);
    EXPECT_EQ(std::ranges::count_if(game.crowd,
                                    [&](const Unit& unit) { return distance(unit.point.position, lookout) < 0.2; }),
              Game::crowd_size);
}

TEST_F(SampleGame, TheCrowdKeepsGoingAfterAClickBesideTheFloorOrABuildingOnItsGoal) {
    show_floor(0);
    const Vec3 goal{6, 0, 12};
    move_mouse(goal, SDL_BUTTON_RIGHT);
    move_mouse({27, 0, 1}, SDL_BUTTON_RIGHT);
    EXPECT_LT(distance(game.crowd_goal.position, goal), 0.2);
    move_mouse(goal);
    press_key(SDLK_b);
    run_frames(900);
    for (const Unit& unit : game.crowd) ASSERT_LT(distance(unit.point.position, goal), 2);
}

TEST_F(SampleGame, AChangedLevelShowsABannerUntilItsNewBakeIsLoaded) {
    const Uint32 corner = take_screenshot("fresh")[0];
    EXPECT_EQ(game.warning, "");
    game.toggle_building({10, 10}, 0);
    show_floor(3);
    support::LevelBuilder yard;
    yard.add_slab({0, 40}, {0, 30}, 0);
    support::write_glb(yard.get_scene(), level);
    game.poll_files();
    EXPECT_NE(take_screenshot("stale")[0], corner);

    bake_level_file(level);
    game.poll_files();
    EXPECT_EQ(game.warning, "");
    move_mouse({38, 0, 28}, SDL_BUTTON_LEFT);
    run_frames(150);
    EXPECT_EQ(take_screenshot("reloaded")[0], corner);
    EXPECT_LT(distance(game.hero.position, {38, 0, 28}), 0.2);
    EXPECT_EQ(game.navigation->obstacles.count(), 1U);
}

}  // namespace
}  // namespace sample
