# The compiler settings that every target of this project shares.
function(navgraph_configure target)
  # Games include the headers, and their engines choose the standard.
  target_compile_features(${target} PRIVATE cxx_std_23 INTERFACE cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF POSITION_INDEPENDENT_CODE ON
                                             COMPILE_WARNING_AS_ERROR ${NAVGRAPH_WARNINGS_AS_ERRORS})
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /fp:precise /utf-8)
  else()
    if(NAVGRAPH_WARNINGS_AS_ERRORS)
      target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
    endif()
    # Fused multiply-add rounds differently, and the same level must give the same bytes on every machine.
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math -ffunction-sections
                                             -fdata-sections)
    # The larger heap spares GCC most of its garbage collections.
    target_compile_options(${target} PRIVATE
      $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition --param=ggc-min-heapsize=600000>)
  endif()
endfunction()

# navgraph_add_sources(<target> <directory>... [BATCH_SIZE <count>] [INCLUDE <regex> | EXCLUDE <regex>])
#
# Adds every .cpp file under the directories. The files of one directory share unity translation units, so that their
# templates are instantiated once. BATCH_SIZE limits how many files an edit recompiles.
function(navgraph_add_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "BATCH_SIZE;INCLUDE;EXCLUDE" "")
  if(NOT arg_BATCH_SIZE)
    set(arg_BATCH_SIZE 7)
  endif()
  list(TRANSFORM arg_UNPARSED_ARGUMENTS APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  foreach(mode IN ITEMS INCLUDE EXCLUDE)
    if(arg_${mode})
      list(FILTER sources ${mode} REGEX ${arg_${mode}})
    endif()
  endforeach()
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${NAVGRAPH_UNITY_BUILD} UNITY_BUILD_MODE GROUP
                                             UNITY_BUILD_RELOCATABLE ON)
  # GCC takes an included source file for a header, and would warn about its anonymous namespace.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  foreach(source IN LISTS sources)
    cmake_path(NORMAL_PATH source OUTPUT_VARIABLE directory)
    cmake_path(RELATIVE_PATH directory BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    cmake_path(GET directory PARENT_PATH directory)
    string(MAKE_C_IDENTIFIER ${directory} group)
    list(LENGTH files_${group} index)
    list(APPEND files_${group} ${source})
    math(EXPR batch "${index} / ${arg_BATCH_SIZE}")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group}_${batch})
  endforeach()
endfunction()

# Overrides the release optimisation level, for code in which a higher one costs build time and gains no speed.
function(navgraph_set_optimization target flag)
  target_compile_options(${target} PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang,AppleClang>>:${flag}>)
  # At -O1 GCC would otherwise call even the standard library's one-line accessors.
  if(flag STREQUAL "-O1")
    target_compile_options(${target} PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:-finline-small-functions>)
  endif()
  # The sanitized build is a Debug build at -O1, which only hot code needs.
  if(NOT flag STREQUAL "-O2")
    target_compile_options(${target} PRIVATE $<$<AND:$<CONFIG:Debug>,$<CXX_COMPILER_ID:Clang>>:-O0>)
  endif()
endfunction()

# Intel's Skylake family does not cache decoded jumps that cross a 32-byte boundary, which costs it 3%.
function(navgraph_align_jumps target)
  set(flag -Wa,-mbranches-within-32B-boundaries)
  include(CheckCompilerFlag)
  check_compiler_flag(CXX ${flag} NAVGRAPH_CAN_ALIGN_JUMPS)
  target_compile_options(${target} PRIVATE $<$<BOOL:${NAVGRAPH_CAN_ALIGN_JUMPS}>:${flag}>)
endfunction()

# Adds the static library `navgraph::<name>`, whose public headers are in the current directory's `include`.
function(navgraph_add_library name)
  add_library(navgraph_${name} STATIC)
  add_library(navgraph::${name} ALIAS navgraph_${name})
  set_target_properties(navgraph_${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(navgraph_${name}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE src)
  navgraph_configure(navgraph_${name})
  navgraph_align_jumps(navgraph_${name})
endfunction()

# For code that ships inside a game.
function(navgraph_disable_exceptions target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti)
  endif()
endfunction()

# navgraph_add_precompiled_header(<name> <optimization flag> <header>...)
#
# Adds a target that only holds a precompiled header. GCC can use a header from -O1 at -Og, and one from -O2 at -O3.
# It repeats a header's pending template instantiations in every unit, so <chrono> and nlohmann cost more than they save.
function(navgraph_add_precompiled_header name flag)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  navgraph_configure(${name})
  navgraph_set_optimization(${name} ${flag})
  target_link_libraries(${name} PRIVATE fmt::fmt)
  target_precompile_headers(${name} PRIVATE <algorithm> <array> <cmath> <functional> <map> <memory> <mutex> <numeric>
                                            <optional> <ranges> <span> <string> <vector> <fmt/format.h> ${ARGN})
endfunction()

# Makes `target` reuse the precompiled header of `provider`.
function(navgraph_reuse_precompiled_header target provider)
  target_precompile_headers(${target} REUSE_FROM ${provider})
  # Executables otherwise get -fPIE, and a precompiled header is valid only for the options that built it.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-fPIC>)
endfunction()
