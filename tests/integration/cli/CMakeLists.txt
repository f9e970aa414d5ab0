navgraph_add_test_directory(navgraph::baker navgraph_support nlohmann_json::nlohmann_json PkgConfig::navgraph_stb)
add_dependencies(cli_tests navgraph_cli)
target_compile_definitions(cli_tests PRIVATE NAVGRAPH_PROGRAM="$<TARGET_FILE:navgraph_cli>" CMAKE_PROGRAM="${CMAKE_COMMAND}"
                                             SANITIZED=$<BOOL:${sanitized}>)
