# A project of its own, as a game's would be:
#   cmake -S samples/find_path -B build/find_path -DCMAKE_PREFIX_PATH=<where navgraph is installed>
#   cmake --build build/find_path && cd build/find_path && ./find_path
cmake_minimum_required(VERSION 4.4)
project(find_path LANGUAGES CXX)

set(NAVGRAPH_GIT "" CACHE STRING "Build the runtime from this repository instead of using an installed navgraph")
if(NAVGRAPH_GIT)
  include(FetchContent)
  FetchContent_Declare(navgraph GIT_REPOSITORY ${NAVGRAPH_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(navgraph)
else()
  find_package(navgraph REQUIRED)
endif()

add_executable(find_path main.cpp)
target_link_libraries(find_path PRIVATE navgraph::runtime)

# Writes tower.navgraph in the build directory, and again whenever the level or its settings change.
navgraph_bake(levels LEVELS ../tower/tower.glb)
