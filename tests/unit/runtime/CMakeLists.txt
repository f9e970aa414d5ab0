find_library(NAVGRAPH_XXHASH_LIBRARY xxhash REQUIRED)
navgraph_add_test_directory(navgraph_support navgraph_navmesh Boost::headers ${NAVGRAPH_XXHASH_LIBRARY})
# The obstacle tests check the inside of the cut mesh too.
target_include_directories(runtime_tests PRIVATE ${PROJECT_SOURCE_DIR}/runtime/src)
