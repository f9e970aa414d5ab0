find_program(NAVGRAPH_NODE NAMES node nodejs)
find_program(NAVGRAPH_NPM NAMES npm.cmd npm)
if(NOT NAVGRAPH_NODE OR NOT NAVGRAPH_NPM)
  message(FATAL_ERROR "The viewer needs Node.js 26 or later, and npm. Install them, or set NAVGRAPH_VIEWER=OFF.")
endif()
find_package(Threads REQUIRED)
pkg_check_modules(navgraph_httplib REQUIRED IMPORTED_TARGET cpp-httplib)

# Packages go into the build directory, so that the sources may be read-only.
set(output_directory ${CMAKE_CURRENT_BINARY_DIR})
set(manifests package.json package-lock.json .npmrc build.mjs)
list(TRANSFORM manifests PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
add_custom_command(
  OUTPUT ${output_directory}/packages.stamp
  COMMAND ${CMAKE_COMMAND} -E copy ${manifests} ${output_directory}
  COMMAND ${NAVGRAPH_NPM} ci --prefer-offline --loglevel=error --$<IF:$<BOOL:${BUILD_TESTING}>,include,omit>=dev
  COMMAND ${CMAKE_COMMAND} -E touch ${output_directory}/packages.stamp
  DEPENDS ${manifests}
  COMMENT "Installing the viewer's packages"
  VERBATIM)

file(GLOB page CONFIGURE_DEPENDS page/*)
add_custom_command(
  OUTPUT ${output_directory}/page_bytes.cpp
  COMMAND ${NAVGRAPH_NODE} build.mjs ${CMAKE_CURRENT_SOURCE_DIR}/page page_bytes.cpp
  DEPENDS ${page} ${output_directory}/packages.stamp
  COMMENT "Bundling the viewer's page"
  VERBATIM)

add_library(navgraph_viewer OBJECT ${output_directory}/page_bytes.cpp)
navgraph_add_sources(navgraph_viewer server)
navgraph_configure(navgraph_viewer)
navgraph_set_optimization(navgraph_viewer -O1)
navgraph_reuse_precompiled_header(navgraph_viewer navgraph_cold_pch)
set_source_files_properties(${output_directory}/page_bytes.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
target_include_directories(navgraph_viewer PUBLIC .. PRIVATE server ../cli ../src)
target_compile_definitions(navgraph_viewer INTERFACE NAVGRAPH_VIEWER)
target_link_libraries(navgraph_viewer PRIVATE navgraph::baker navgraph_navmesh Boost::headers fmt::fmt nlohmann_json::nlohmann_json
                                              yaml-cpp PkgConfig::navgraph_httplib Threads::Threads)
target_link_libraries(navgraph_cli PRIVATE navgraph_viewer)
