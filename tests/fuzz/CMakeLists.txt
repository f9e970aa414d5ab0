# Each fuzz_NAME replays the files in inputs/NAME as a test. With NAVGRAPH_FUZZERS it is a libFuzzer program too.
option(NAVGRAPH_FUZZERS "Build the fuzzers, which need Clang" OFF)

if(NAVGRAPH_FUZZERS)
  # Only code that input reaches guides the fuzzers. Counting in the bake's inner loops would only slow them.
  target_compile_options(navgraph_formats PRIVATE -fsanitize=fuzzer-no-link)
  target_compile_options(navgraph_runtime PRIVATE -fsanitize=fuzzer-no-link)
  target_compile_options(navgraph_baker PRIVATE -fsanitize=fuzzer-no-link)
  get_target_property(readers navgraph_builder_objects SOURCES)
  list(FILTER readers INCLUDE REGEX "(cache|stitch)[^/]*\\.cpp$")
  set_property(SOURCE ${readers} TARGET_DIRECTORY navgraph_builder_objects
               APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
endif()

function(navgraph_fuzzer name)
  add_executable(fuzz_${name} ${name}.cpp)
  navgraph_configure_test(fuzz_${name})
  navgraph_reuse_precompiled_header(fuzz_${name} navgraph_test_pch)
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/baker ${PROJECT_SOURCE_DIR}/baker/src)
  target_link_libraries(fuzz_${name} PRIVATE navgraph_navmesh GTest::gmock fmt::fmt ${ARGN})
  if(NAVGRAPH_FUZZERS)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(fuzz_${name} PRIVATE replay.cpp)
  endif()
  file(GLOB inputs CONFIGURE_DEPENDS inputs/${name}/*)
  add_test(NAME fuzz.${name} COMMAND fuzz_${name} ${inputs})
  set_tests_properties(fuzz.${name} PROPERTIES LABELS fuzz)
endfunction()

navgraph_fuzzer(cache navgraph_support)
navgraph_fuzzer(gltf navgraph::baker nlohmann_json::nlohmann_json)
navgraph_fuzzer(graph navgraph_golden_queries)
navgraph_fuzzer(settings navgraph_support)
