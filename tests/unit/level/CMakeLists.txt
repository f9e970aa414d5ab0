navgraph_add_test_directory(navgraph_support PkgConfig::navgraph_stb)
target_include_directories(level_tests PRIVATE ${PROJECT_SOURCE_DIR}/baker ${PROJECT_SOURCE_DIR}/baker/src)
target_link_libraries(level_tests PRIVATE navgraph_navmesh)
