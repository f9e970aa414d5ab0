find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)
include(NavgraphBakerDependencies)
string(REGEX MATCH "-fsanitize" sanitized "${CMAKE_CXX_FLAGS}")

# Settings for test code. The product is fully optimised; this code only has to compile quickly.
function(navgraph_configure_test target)
  navgraph_configure(${target})
  navgraph_set_optimization(${target} -Og)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
endfunction()

# Adds the current directory as the program NAME_tests, linked to the other arguments. Its tests have the label NAME.
function(navgraph_add_test_directory)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  add_executable(${name}_tests)
  navgraph_add_sources(${name}_tests . BATCH_SIZE 12)
  navgraph_configure_test(${name}_tests)
  navgraph_reuse_precompiled_header(${name}_tests navgraph_test_pch)
  target_compile_definitions(${name}_tests PRIVATE NAVGRAPH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_tests PRIVATE GTest::gmock_main fmt::fmt ${ARGN})
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES LABELS ${name} ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

navgraph_add_precompiled_header(navgraph_test_pch -O1 <filesystem> <fstream> <random> <thread> <gmock/gmock.h>)
target_link_libraries(navgraph_test_pch PRIVATE GTest::gmock)

file(GLOB directories CONFIGURE_DEPENDS */CMakeLists.txt unit/*/CMakeLists.txt integration/*/CMakeLists.txt)
if(sanitized)
  # Timings would mean nothing, and the packaging tests spend minutes on building what the others already run.
  list(FILTER directories EXCLUDE REGEX "/(benchmarks|packaging)/CMakeLists.txt$")
endif()
foreach(directory IN LISTS directories)
  cmake_path(GET directory PARENT_PATH directory)
  add_subdirectory(${directory})
endforeach()
