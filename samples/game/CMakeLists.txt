# Needs SDL2 and SDL2_gfx (libsdl2-dev, libsdl2-gfx-dev). As a project of its own:
#   cmake -S samples/game -B build/game -DCMAKE_PREFIX_PATH=<where navgraph is installed> && cmake --build build/game
#   navgraph bake samples/tower/tower.glb && build/game/sample_game samples/tower/tower.glb
cmake_minimum_required(VERSION 4.4)
if(NOT TARGET navgraph::runtime)
  project(sample_game LANGUAGES CXX)
  find_package(navgraph REQUIRED)
endif()
find_package(SDL2 2.0.18 REQUIRED)
find_library(SDL2_GFX_LIBRARY SDL2_gfx REQUIRED)

add_library(sample_game_logic STATIC game.cpp view.cpp)
target_compile_features(sample_game_logic PUBLIC cxx_std_23)
target_include_directories(sample_game_logic PUBLIC .)
target_link_libraries(sample_game_logic PUBLIC navgraph::runtime SDL2::SDL2 PRIVATE ${SDL2_GFX_LIBRARY})

add_executable(sample_game main.cpp)
target_link_libraries(sample_game PRIVATE sample_game_logic)
