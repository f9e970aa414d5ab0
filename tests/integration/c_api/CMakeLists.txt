# The baked tower, for the tests here and in other directories that require the fixture.
set(tower ${PROJECT_BINARY_DIR}/tests/tower.navgraph)
add_test(NAME c_api.bake_tower COMMAND navgraph_cli bake ${PROJECT_SOURCE_DIR}/samples/tower/tower.glb -o ${tower} --force)
set_tests_properties(c_api.bake_tower PROPERTIES FIXTURES_SETUP tower LABELS c_api
                                                 ENVIRONMENT NAVGRAPH_CACHE=${CMAKE_CURRENT_BINARY_DIR}/cache)

add_executable(c_api_test c_api_test.c)
add_executable(c_sample ${PROJECT_SOURCE_DIR}/samples/c/main.c)
# The header promises C99, and scripts/cross builds this test with compilers that lack C23.
set_target_properties(c_api_test PROPERTIES C_STANDARD 99)
set_target_properties(c_sample PROPERTIES C_STANDARD 23)
foreach(program IN ITEMS c_api_test c_sample)
  set_target_properties(${program} PROPERTIES C_EXTENSIONS OFF COMPILE_WARNING_AS_ERROR ${NAVGRAPH_WARNINGS_AS_ERRORS})
  target_compile_options(${program} PRIVATE $<$<C_COMPILER_ID:GNU,Clang>:-Wall -Wextra -pedantic>)
  target_link_libraries(${program} PRIVATE navgraph::c)
  add_test(NAME c_api.${program} COMMAND ${program} ${tower})
  set_tests_properties(c_api.${program} PROPERTIES FIXTURES_REQUIRED tower LABELS c_api)
endforeach()

find_program(NAVGRAPH_MCS mcs)
find_program(NAVGRAPH_MONO mono)
add_test(NAME c_api.csharp_compiles COMMAND ${NAVGRAPH_MCS} -out:Sample.exe ${PROJECT_SOURCE_DIR}/samples/csharp/Sample.cs)
add_test(NAME c_api.csharp_runs COMMAND ${NAVGRAPH_MONO} Sample.exe ${tower})
set_tests_properties(c_api.csharp_compiles PROPERTIES FIXTURES_SETUP csharp LABELS c_api)
set_tests_properties(c_api.csharp_runs PROPERTIES FIXTURES_REQUIRED "tower;csharp" LABELS c_api
  ENVIRONMENT LD_LIBRARY_PATH=$<TARGET_FILE_DIR:navgraph_c>
  PASS_REGULAR_EXPRESSION "^from floor 0 to floor 3\ncovered: the path ends 2 m from the goal\narrived 11 m up\n$")
# Mono cannot load a library that needs a sanitizer.
if(NOT NAVGRAPH_MCS OR NOT NAVGRAPH_MONO OR sanitized)
  set_tests_properties(c_api.csharp_compiles c_api.csharp_runs PROPERTIES DISABLED ON)
endif()
