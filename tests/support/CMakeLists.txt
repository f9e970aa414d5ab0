find_package(embree REQUIRED)
find_path(NAVGRAPH_RECAST_INCLUDE Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(NAVGRAPH_RECAST_LIBRARY Recast REQUIRED)
find_library(NAVGRAPH_DETOUR_LIBRARY Detour REQUIRED)

# Levels, the triangle checker and Recast, for every test and benchmark. Include them as "support/NAME.hpp".
add_library(navgraph_support STATIC)
navgraph_add_sources(navgraph_support . BATCH_SIZE 12)
navgraph_configure(navgraph_support)
navgraph_set_optimization(navgraph_support -O1)
navgraph_reuse_precompiled_header(navgraph_support navgraph_test_pch)
# The triangle checker and the path oracles take most of the suite's time, so they are optimised even where the product
# is instrumented.
set_source_files_properties(triangle_checker.cpp triangle_index.cpp path_oracles/oracle_mesh.cpp
                            path_oracles/subdivision_oracle.cpp path_oracles/visibility_oracle.cpp
                            path_oracles/visibility_windows.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                            COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU,Clang>:-O3;-fno-sanitize=all>")
target_include_directories(navgraph_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
# The path oracles read the polygons that a query sees.
target_include_directories(navgraph_support PRIVATE ${PROJECT_SOURCE_DIR}/runtime/src)
target_include_directories(navgraph_support SYSTEM PUBLIC ${NAVGRAPH_RECAST_INCLUDE})
target_link_libraries(navgraph_support
  PUBLIC navgraph::baker fmt::fmt GTest::gmock
  PRIVATE navgraph_navmesh embree TBB::tbb TinyGLTF::TinyGLTF nlohmann_json::nlohmann_json
          ${NAVGRAPH_RECAST_LIBRARY} ${NAVGRAPH_DETOUR_LIBRARY})
