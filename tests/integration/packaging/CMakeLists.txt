# Each test consumes navgraph as a game would, in a directory outside the checkout.
set(methods installed archive fetched baker)
find_program(NAVGRAPH_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(NAVGRAPH_DPKG_SHLIBDEPS)
  list(APPEND methods debian)
endif()
foreach(method IN LISTS methods)
  add_test(NAME Packaging.${method}
           COMMAND ${CMAKE_COMMAND} -DMETHOD=${method} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR}
                   -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER} "-DFLAGS=${CMAKE_CXX_FLAGS}"
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/use_navgraph.cmake)
  # Installing writes a manifest into the build directory.
  set_tests_properties(Packaging.${method} PROPERTIES LABELS packaging RESOURCE_LOCK install_manifest)
endforeach()

# Only so that the linters know how these are compiled.
add_library(packaging_sources OBJECT EXCLUDE_FROM_ALL bake_in_memory/main.cpp ${PROJECT_SOURCE_DIR}/samples/find_path/main.cpp)
navgraph_configure(packaging_sources)
target_link_libraries(packaging_sources PRIVATE navgraph::baker)
