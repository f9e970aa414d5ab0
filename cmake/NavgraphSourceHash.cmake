# Lists the sources that can affect a chunk's bytes: the builder and every layer below it.
function(navgraph_list_chunk_sources root result)
  set(patterns formats/*.?pp runtime/include/*.?pp runtime/src/*.?pp baker/include/*.?pp baker/builder/*.?pp)
  list(TRANSFORM patterns PREPEND "${root}/")
  file(GLOB_RECURSE files ${ARGN} ${patterns})
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# As a script, writes to OUTPUT the definition of `chunk_source_hash` for the project in ROOT.
if(CMAKE_SCRIPT_MODE_FILE)
  navgraph_list_chunk_sources("${ROOT}" files)
  foreach(file IN LISTS files)
    file(SHA256 "${file}" hash)
    string(APPEND hashes ${hash})
  endforeach()
  string(SHA256 hash "${hashes}")
  string(SUBSTRING ${hash} 0 16 hash)
  file(WRITE "${OUTPUT}" "#include \"pipeline/chunk_source_hash.hpp\"\n\n"
                         "const std::uint64_t navgraph::baker::chunk_source_hash = 0x${hash};\n")
endif()
