find_package(CLI11 REQUIRED)

add_executable(navgraph_cli)
add_executable(navgraph::cli ALIAS navgraph_cli)
navgraph_add_sources(navgraph_cli . BATCH_SIZE 12)
set_target_properties(navgraph_cli PROPERTIES OUTPUT_NAME navgraph EXPORT_NAME cli
                                              RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
navgraph_configure(navgraph_cli)
navgraph_set_optimization(navgraph_cli -O1)
navgraph_reuse_precompiled_header(navgraph_cli navgraph_cold_pch)
target_include_directories(navgraph_cli PRIVATE .)
target_compile_definitions(navgraph_cli PRIVATE NAVGRAPH_VERSION="${PROJECT_VERSION}")
target_link_libraries(navgraph_cli PRIVATE navgraph::baker CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
# CLI11 takes long to compile, so edits to other files should not recompile it. It is not built at -O0, because the
# linker would then choose its unoptimised copies of inline functions for the whole program.
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
