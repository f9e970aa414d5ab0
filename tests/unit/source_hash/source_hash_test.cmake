# Checks that the chunk cache's source hash changes with an edit to any directory that chunk code can call, and only then.
# Edits a copy of the project SOURCE in the working directory.
cmake_minimum_required(VERSION 4.4)

set(root ${CMAKE_CURRENT_BINARY_DIR}/project)
file(REMOVE_RECURSE ${root})
file(COPY ${SOURCE}/formats ${SOURCE}/runtime DESTINATION ${root})
file(COPY ${SOURCE}/baker/builder ${SOURCE}/baker/include ${SOURCE}/baker/cli DESTINATION ${root}/baker)

function(compute_source_hash project_root result)
  execute_process(COMMAND ${CMAKE_COMMAND} -DROOT=${project_root} -DOUTPUT=hash.cpp
                          -P ${SOURCE}/cmake/NavgraphSourceHash.cmake COMMAND_ERROR_IS_FATAL ANY)
  file(READ hash.cpp definition)
  set(${result} "${definition}" PARENT_SCOPE)
endfunction()

compute_source_hash(${SOURCE} previous_hash)
file(APPEND ${root}/baker/cli/main.cpp "\n")
compute_source_hash(${root} hash)
if(NOT hash STREQUAL previous_hash)
  message(FATAL_ERROR "The source hash depends on the project's location or on baker/cli")
endif()

# Edits the first header and the first source file of each directory.
file(GLOB_RECURSE sources RELATIVE ${root} ${root}/*.?pp)
list(FILTER sources EXCLUDE REGEX "^(baker/cli|runtime/c_api)/")
foreach(source IN LISTS sources)
  string(REGEX REPLACE "[^/]*(\\..pp)$" "*\\1" group ${source})
  if(group IN_LIST edited_groups)
    continue()
  endif()
  list(APPEND edited_groups ${group})
  file(APPEND ${root}/${source} "\n")
  compute_source_hash(${root} hash)
  if(hash STREQUAL previous_hash)
    message(FATAL_ERROR "An edit to ${source} does not change the source hash")
  endif()
  set(previous_hash "${hash}")
endforeach()
if(NOT "runtime/src/navmesh/*.cpp" IN_LIST edited_groups)
  message(FATAL_ERROR "No source file in runtime/src/navmesh was edited: ${edited_groups}")
endif()
file(REMOVE_RECURSE ${root})
