include_guard(GLOBAL)
cmake_policy(VERSION 4.4)

# navgraph_bake(<target> LEVELS <level>...
#               [OUTPUT_DIRECTORY <directory> | OUTPUT <graph>] [SETTINGS <file>] [SET <key=value>...]
#               [AGENTS <name>...] [STRICT] [OUTPUTS_VARIABLE <variable>])
#
# Adds a target, built by default, that bakes each level when it or anything it reads has changed.
# docs/asset-pipeline.md describes the arguments.
function(navgraph_bake target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "STRICT" "OUTPUT;OUTPUT_DIRECTORY;SETTINGS;OUTPUTS_VARIABLE" "LEVELS;SET;AGENTS")
  list(LENGTH arg_LEVELS level_count)
  if(arg_UNPARSED_ARGUMENTS OR level_count EQUAL 0)
    message(FATAL_ERROR "navgraph_bake: expected <target> LEVELS <level>..., but got: ${ARGV}")
  elseif(arg_OUTPUT AND (arg_OUTPUT_DIRECTORY OR level_count GREATER 1))
    message(FATAL_ERROR "navgraph_bake: OUTPUT names the graph of one level; use OUTPUT_DIRECTORY alone for several")
  endif()
  _navgraph_find_program(program)

  set(work_directory "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.navgraph")
  # CMake parses the depfile itself, with the same syntax as Ninja.
  set(options --cache "${work_directory}/cache" --depfile-format ninja)
  if(arg_SETTINGS)
    cmake_path(ABSOLUTE_PATH arg_SETTINGS NORMALIZE)
    list(APPEND options -c "${arg_SETTINGS}")
  endif()
  foreach(setting IN LISTS arg_SET)
    list(APPEND options --set "${setting}")
  endforeach()
  if(arg_STRICT)
    list(APPEND options --strict)
  endif()

  set(clear_old_dependencies "")
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    # These generators add each depfile to the inputs of earlier runs, so one deleted mask would bake on every build.
    set(clear_old_dependencies COMMAND "${CMAKE_COMMAND}" -E rm -f "CMakeFiles/${target}.dir/compiler_depend.internal")
  endif()

  set(all_graphs "")
  foreach(level IN LISTS arg_LEVELS)
    cmake_path(ABSOLUTE_PATH level NORMALIZE)
    if(IS_DIRECTORY "${level}")
      message(FATAL_ERROR "navgraph_bake: ${level} is a directory; list its levels, for example with file(GLOB)")
    endif()
    cmake_path(GET level FILENAME level_name)
    string(REGEX REPLACE "(\\.nav\\.ya?ml|\\.[^.]*)$" "" stem "${level_name}")
    set(output "${arg_OUTPUT}")
    if(NOT output)
      cmake_path(APPEND output "${arg_OUTPUT_DIRECTORY}" "${stem}.navgraph")
    endif()
    cmake_path(ABSOLUTE_PATH output BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
    _navgraph_list_graphs(graphs "${output}" ${arg_AGENTS})
    string(MD5 id "${output}")
    _navgraph_list_settings("${work_directory}/${id}.settings" "${level}" "${stem}")
    add_custom_command(
      OUTPUT ${graphs}
      COMMAND "${program}" bake "${level}" -o "${output}" ${options} --depfile "${work_directory}/${id}.d"
      ${clear_old_dependencies}
      DEPENDS "${program}" "${level}" "${work_directory}/${id}.settings"
      DEPFILE "${work_directory}/${id}.d"
      COMMENT "Baking ${level_name}"
      VERBATIM)
    list(APPEND all_graphs ${graphs})
  endforeach()

  add_custom_target(${target} ALL DEPENDS ${all_graphs})
  if(arg_OUTPUTS_VARIABLE)
    set(${arg_OUTPUTS_VARIABLE} "${all_graphs}" PARENT_SCOPE)
  endif()
endfunction()

# A cross build, or one of the runtime alone, takes the program from the host.
function(_navgraph_find_program result)
  if(TARGET navgraph::cli AND NOT NAVGRAPH_EXECUTABLE AND NOT CMAKE_CROSSCOMPILING)
    set(${result} "$<TARGET_FILE:navgraph::cli>" PARENT_SCOPE)
    return()
  endif()
  find_program(NAVGRAPH_EXECUTABLE navgraph HINTS "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../../bin" NO_CMAKE_FIND_ROOT_PATH)
  if(NOT NAVGRAPH_EXECUTABLE)
    message(FATAL_ERROR "navgraph_bake needs the navgraph program: install it, set NAVGRAPH_EXECUTABLE to it, "
                        "or set NAVGRAPH_BAKER to ON before adding navgraph to the build")
  endif()
  set(${result} "${NAVGRAPH_EXECUTABLE}" PARENT_SCOPE)
endfunction()

# The files that a bake to `output` writes for the agents that follow it.
function(_navgraph_list_graphs result output)
  set(graphs "")
  cmake_path(GET output EXTENSION LAST_ONLY extension)
  foreach(agent IN LISTS ARGN)
    cmake_path(REPLACE_EXTENSION output LAST_ONLY "${agent}${extension}" OUTPUT_VARIABLE graph)
    list(APPEND graphs "${graph}")
  endforeach()
  if(NOT graphs)
    set(graphs "${output}")
  endif()
  # Ninja expects a rule's first output first in the depfile, which is sorted.
  list(SORT graphs)
  set(${result} "${graphs}" PARENT_SCOPE)
endfunction()

# A depfile cannot name a settings file that does not exist yet. So `list_file` changes whenever one appears.
function(_navgraph_list_settings list_file level stem)
  # In brackets, a glob's special characters stand for themselves.
  string(REGEX REPLACE "([[*?])" "[\\1]" stem "${stem}")
  string(REGEX REPLACE "([[*?])" "[\\1]" directory "${level}")
  cmake_path(GET directory PARENT_PATH directory)
  set(patterns "${directory}/${stem}.nav.y*ml")
  set(previous "")
  while(NOT directory STREQUAL previous)
    cmake_path(APPEND directory "navgraph.y*ml" OUTPUT_VARIABLE pattern)
    list(APPEND patterns "${pattern}")
    set(previous "${directory}")
    cmake_path(GET directory PARENT_PATH directory)
  endwhile()
  file(GLOB found CONFIGURE_DEPENDS ${patterns})
  file(CONFIGURE OUTPUT "${list_file}" CONTENT "@found@\n" @ONLY)
endfunction()
