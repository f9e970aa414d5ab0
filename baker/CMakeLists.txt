# The runtime has no such check: a game builds it with whatever compiler its platform has.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "The baker needs GCC 16 or later, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
                      "Set CXX to a newer one, and delete the build directory.")
endif()
include(NavgraphBakerDependencies)
include(NavgraphSourceHash)

# Boost 1.74 otherwise derives its hashes from std::unary_function, which Clang reports as deprecated.
set(boost_definitions $<$<CXX_COMPILER_ID:Clang>:BOOST_NO_CXX98_FUNCTION_BASE=>)
add_compile_definitions(${boost_definitions})
find_path(NAVGRAPH_SIMDE_INCLUDE simde/x86/sse2.h REQUIRED)
navgraph_add_precompiled_header(navgraph_hot_pch -O2 <simde/x86/sse2.h>)
target_include_directories(navgraph_hot_pch SYSTEM PRIVATE ${NAVGRAPH_SIMDE_INCLUDE})
navgraph_add_precompiled_header(navgraph_cold_pch -O1 <filesystem> <fstream>)
add_subdirectory(builder)

set(libraries TinyGLTF::TinyGLTF nlohmann_json::nlohmann_json draco::draco meshoptimizer::meshoptimizer assimp::assimp
              yaml-cpp::yaml-cpp fmt::fmt Boost::headers TBB::tbb glm::glm PkgConfig::navgraph_xxhash PkgConfig::navgraph_stb
              ZLIB::ZLIB)

# Only these sources loop over bytes, triangles, pixels or nodes. The others run once a file or an object, and compile
# in half the time at -O1.
set(hot_files assimp_scene ear_clipping gltf_document gltf_geometry obj_scene scene_builder scene_placement checks
              inverted_faces paint prepare_level triangle_batches level_digest canvas graphml render_mesh
              relaxed_connections shortest_paths)
list(JOIN hot_files | hot_pattern)
set(hot_pattern "/(${hot_pattern})\\.cpp$")
add_library(navgraph_baker_hot_objects OBJECT)
navgraph_add_sources(navgraph_baker_hot_objects src INCLUDE ${hot_pattern})
navgraph_configure(navgraph_baker_hot_objects)
navgraph_set_optimization(navgraph_baker_hot_objects -O2)
navgraph_reuse_precompiled_header(navgraph_baker_hot_objects navgraph_hot_pch)
target_include_directories(navgraph_baker_hot_objects PRIVATE src)
target_link_libraries(navgraph_baker_hot_objects PRIVATE navgraph_builder_objects ${libraries})

navgraph_add_library(baker)
target_sources(navgraph_baker PRIVATE $<TARGET_OBJECTS:navgraph_builder_objects> $<TARGET_OBJECTS:navgraph_baker_hot_objects>)
navgraph_add_sources(navgraph_baker src EXCLUDE ${hot_pattern})
navgraph_set_optimization(navgraph_baker -O1)
navgraph_reuse_precompiled_header(navgraph_baker navgraph_cold_pch)
target_link_libraries(navgraph_baker PUBLIC navgraph::runtime
                                     PRIVATE $<BUILD_LOCAL_INTERFACE:navgraph_builder_objects> ${libraries})
target_compile_definitions(navgraph_baker INTERFACE $<BUILD_INTERFACE:${boost_definitions}>)

if(NAVGRAPH_HEADER_LIBRARIES)
  file(CONFIGURE OUTPUT header_libraries.cpp CONTENT [[
#define TINYGLTF_IMPLEMENTATION
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <tiny_gltf.h>
]])
  target_sources(navgraph_baker PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/header_libraries.cpp)
endif()

# Cached chunks are valid only for the code that made them, whether or not its algorithm version was raised.
navgraph_list_chunk_sources(${PROJECT_SOURCE_DIR} chunk_sources CONFIGURE_DEPENDS)
set(hash_script ${PROJECT_SOURCE_DIR}/cmake/NavgraphSourceHash.cmake)
set(hash_source ${CMAKE_CURRENT_BINARY_DIR}/chunk_source_hash.cpp)
add_custom_command(
  OUTPUT ${hash_source}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${hash_source} -P ${hash_script}
  DEPENDS ${chunk_sources} ${hash_script}
  VERBATIM)
target_sources(navgraph_baker PRIVATE ${hash_source})
set_source_files_properties(${hash_source} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

add_subdirectory(cli)
if(NAVGRAPH_VIEWER)
  add_subdirectory(viewer)
endif()
