navgraph_add_test_directory(navgraph::baker navgraph_support PkgConfig::navgraph_stb)
add_dependencies(export_tests navgraph_cli)
target_compile_definitions(export_tests PRIVATE NAVGRAPH_PROGRAM="$<TARGET_FILE:navgraph_cli>")
