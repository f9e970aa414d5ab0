# The runtime and those of its tests that need no baker, for scripts/cross. GRAPHS is a directory that another machine baked.
cmake_minimum_required(VERSION 4.4)
project(navgraph_on_another_platform LANGUAGES C CXX)
enable_testing()

# Windows looks for a library beside the program.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(NAVGRAPH_WARNINGS_AS_ERRORS ON CACHE BOOL "")
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../..)
find_package(Threads REQUIRED)
add_subdirectory(${root} navgraph)
add_subdirectory(${root}/tests/golden golden)

add_executable(c_api_test ${root}/tests/integration/c_api/c_api_test.c)
target_link_libraries(c_api_test PRIVATE navgraph::c)
add_executable(threads_test ${root}/tests/integration/threads/threads_test.cpp)
target_link_libraries(threads_test PRIVATE navgraph::runtime Threads::Threads)
foreach(program IN ITEMS c_api_test threads_test)
  add_test(NAME ${program} COMMAND ${program} ${GRAPHS}/tower.navgraph)
endforeach()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${root}/tests/golden/hashes.txt)
file(STRINGS ${root}/tests/golden/hashes.txt lines)
foreach(line IN LISTS lines)
  string(REGEX MATCH "^([^:]+):.*answers (.+)" _ "${line}")
  add_test(NAME same_query_results.${CMAKE_MATCH_1} COMMAND golden hash ${GRAPHS}/${CMAKE_MATCH_1}.navgraph)
  set_tests_properties(same_query_results.${CMAKE_MATCH_1} PROPERTIES PASS_REGULAR_EXPRESSION "^${CMAKE_MATCH_2}[\r\n]*$")
endforeach()
