# Bakes each of levels/*.nav.yaml into the working directory, on one thread and on all cores, and compares hashes of the
# graph and of its query results with hashes.txt. With RECORD it writes that file instead.
cmake_minimum_required(VERSION 4.4)

# A graph records the relative path to its level, so the levels are copied to make that path the same everywhere.
set(tests ${CMAKE_CURRENT_LIST_DIR}/..)
file(REMOVE_RECURSE baked)
file(COPY ${CMAKE_CURRENT_LIST_DIR}/levels/ ${tests}/fixtures/exports/level.glb
          ${tests}/fixtures/exports/level_gltfpack_cc.glb ${tests}/../samples/tower/tower.glb DESTINATION baked)

file(GLOB levels baked/*.nav.yaml)
foreach(level IN LISTS levels)
  cmake_path(GET level STEM name)
  set(bytes "")
  # The program limits -j to the core count. The GoldenLevels test covers more threads than cores.
  foreach(thread_option IN ITEMS --threads=1 "")
    execute_process(COMMAND ${NAVGRAPH} bake ${level} -c ${level} --force --no-cache ${thread_option} OUTPUT_QUIET
                    COMMAND_ERROR_IS_FATAL ANY)
    file(SHA256 baked/${name}.navgraph hash)
    string(SUBSTRING ${hash} 0 16 hash)
    if(bytes AND NOT hash STREQUAL bytes)
      message(FATAL_ERROR "${name} bakes to different bytes on several threads")
    endif()
    set(bytes ${hash})
  endforeach()
  execute_process(COMMAND ${GOLDEN} hash baked/${name}.navgraph OUTPUT_VARIABLE query_hash
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  string(APPEND actual "${name}: bytes ${bytes}, answers ${query_hash}\n")
endforeach()

if(RECORD)
  file(WRITE ${CMAKE_CURRENT_LIST_DIR}/hashes.txt "${actual}")
endif()
file(READ ${CMAKE_CURRENT_LIST_DIR}/hashes.txt expected)
if(NOT actual STREQUAL expected)
  message(FATAL_ERROR "Expected:\n${expected}Actual:\n${actual}If this change is intended, run scripts/update-golden.")
endif()
