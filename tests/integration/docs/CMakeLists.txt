# Compiles the examples of one page, in order, as the body of a function in `harness`, and runs them on the sample tower.
function(navgraph_add_manual_examples page language harness library)
  set(manual ${PROJECT_SOURCE_DIR}/docs/${page}.md)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manual})
  file(READ ${manual} text)
  string(REGEX MATCHALL "```${language}\n[^`]*" examples "${text}")
  string(REGEX REPLACE ";?```${language}\n" "" examples "${examples}")
  file(CONFIGURE OUTPUT ${page}.inc CONTENT "@examples@" @ONLY)
  add_executable(${page}_examples ${harness})
  # The oldest standards that the headers promise.
  set_target_properties(${page}_examples PROPERTIES CXX_STANDARD 20 CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF
                                                    C_STANDARD 99 C_EXTENSIONS OFF)
  target_include_directories(${page}_examples PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${page}_examples PRIVATE ${library})
  add_test(NAME docs.${page} COMMAND ${page}_examples ${PROJECT_BINARY_DIR}/tests/tower.navgraph)
  set_tests_properties(docs.${page} PROPERTIES FIXTURES_REQUIRED tower LABELS docs)
endfunction()

navgraph_add_manual_examples(runtime cpp runtime_examples.cpp navgraph::runtime)
navgraph_add_manual_examples(c-api c c_api_examples.c navgraph::c)

add_test(NAME docs.warning_codes
         COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/warning_codes.cmake)
set_tests_properties(docs.warning_codes PROPERTIES LABELS docs)
