navgraph_add_library(runtime)
navgraph_add_sources(navgraph_runtime src)
navgraph_disable_exceptions(navgraph_runtime)
target_link_libraries(navgraph_runtime PUBLIC navgraph::formats)

# The interfaces of the internal modules that the baker also uses. They are not installed.
add_library(navgraph_navmesh INTERFACE)
target_include_directories(navgraph_navmesh INTERFACE src/core/include src/navmesh/include src/pathfinding/include
                                                      src/graph/include src/node_graph/include)
target_link_libraries(navgraph_runtime PRIVATE $<BUILD_LOCAL_INTERFACE:navgraph_navmesh>)

# The C API. It exports only its own functions, so a process may hold another version of the C++ runtime beside it.
add_library(navgraph_c SHARED)
add_library(navgraph::c ALIAS navgraph_c)
navgraph_add_sources(navgraph_c c_api)
navgraph_configure(navgraph_c)
navgraph_disable_exceptions(navgraph_c)
navgraph_set_optimization(navgraph_c -O2)
set_target_properties(navgraph_c PROPERTIES EXPORT_NAME c CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                                            INTERFACE_COMPILE_FEATURES "")
if(NOT PROJECT_IS_TOP_LEVEL AND NOT NAVGRAPH_INSTALL)
  set_target_properties(navgraph_c PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
target_include_directories(navgraph_c INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                                $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(navgraph_c PRIVATE navgraph::runtime)
target_link_options(navgraph_c PRIVATE $<$<PLATFORM_ID:Linux,Android>:LINKER:--exclude-libs=ALL,--gc-sections>)
