cmake_minimum_required(VERSION 4.4)
project(navgraph VERSION 1.0.0 LANGUAGES C CXX DESCRIPTION "Navigation graphs for games with more than one floor")

option(NAVGRAPH_BAKER "Build the baker and the command line" ${PROJECT_IS_TOP_LEVEL})
option(NAVGRAPH_VIEWER "Build `navgraph view`, which needs Node.js and npm, and once the network" OFF)
option(NAVGRAPH_INSTALL "Install navgraph with this project" ${PROJECT_IS_TOP_LEVEL})
option(NAVGRAPH_UNITY_BUILD "Compile the sources of each directory together, which is much faster" ON)
option(NAVGRAPH_WARNINGS_AS_ERRORS "Enable compiler warnings, and fail the build on one" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(GNUInstallDirs)
include(NavgraphBake)
include(NavgraphTargets)

add_subdirectory(formats)
add_subdirectory(runtime)
if(NAVGRAPH_BAKER)
  add_subdirectory(baker)
endif()

if(NAVGRAPH_INSTALL)
  include(NavgraphInstall)
endif()

if(PROJECT_IS_TOP_LEVEL)
  # Off by default, so that a plain build needs only what scripts/setup installs.
  option(BUILD_TESTING "Build the tests, the benchmarks and the samples' generators" OFF)
  if(BUILD_TESTING AND NAVGRAPH_BAKER)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(samples/tower)
  endif()
endif()
