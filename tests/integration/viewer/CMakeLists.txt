if(NOT NAVGRAPH_VIEWER)
  return()
endif()

# The tests are bundled into the viewer's build directory, where Node.js finds the packages.
set(bundle_directory ${PROJECT_BINARY_DIR}/baker/viewer)
file(GLOB sources CONFIGURE_DEPENDS *.ts)
foreach(name IN ITEMS page server glb)
  add_custom_command(
    OUTPUT ${bundle_directory}/${name}.test.mjs
    COMMAND ${NAVGRAPH_NPM} exec --offline -- esbuild ${CMAKE_CURRENT_SOURCE_DIR}/${name}.test.ts --bundle
            --platform=node --format=esm --packages=external --log-level=warning --outfile=${name}.test.mjs
    DEPENDS ${sources}
    WORKING_DIRECTORY ${bundle_directory}
    VERBATIM)
  list(APPEND bundles ${bundle_directory}/${name}.test.mjs)
  add_test(NAME Viewer.${name} COMMAND ${NAVGRAPH_NODE} ${bundle_directory}/${name}.test.mjs)
  set_tests_properties(Viewer.${name} PROPERTIES LABELS viewer ENVIRONMENT
                       "NAVGRAPH_PROGRAM=$<TARGET_FILE:navgraph_cli>;NAVGRAPH_SOURCE_DIR=${PROJECT_SOURCE_DIR}")
endforeach()
add_custom_target(viewer_tests ALL DEPENDS ${bundles})
add_dependencies(viewer_tests navgraph_cli)
