add_test(NAME source_hash.covers_chunk_code
         COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/source_hash_test.cmake)
set_tests_properties(source_hash.covers_chunk_code PROPERTIES LABELS source_hash)
