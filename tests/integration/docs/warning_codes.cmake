# Usage: cmake -DROOT=<source directory> -P warning_codes.cmake
# Fails unless the manual's table of warnings and warning_codes.hpp both list exactly the codes in the baker's sources. A
# code is a snake_case string literal, other than a nav_ tag, in a file that uses a list of warnings.
cmake_minimum_required(VERSION 4.4)

file(GLOB_RECURSE sources ${ROOT}/baker/src/*.?pp ${ROOT}/baker/builder/*.?pp)
list(FILTER sources EXCLUDE REGEX "/settings/")
foreach(source IN LISTS sources)
  file(READ ${source} text)
  if(text MATCHES "warnings|Warning")
    string(REGEX MATCHALL "\"[a-z]+(_[a-z]+)+\"" literals "${text}")
    list(APPEND source_codes ${literals})
  endif()
endforeach()
list(TRANSFORM source_codes REPLACE "\"" "")
list(FILTER source_codes EXCLUDE REGEX "^nav_")
list(REMOVE_DUPLICATES source_codes)

file(READ ${ROOT}/docs/preparing-levels.md page)
string(REGEX MATCH "\n\\| Code \\| Cause \\|(\n\\|[^\n]*)+" table "${page}")
string(REGEX MATCHALL "\n\\| `[a-z_]+`" documented_codes "${table}")
list(TRANSFORM documented_codes REPLACE "[^a-z_]" "")

file(READ ${ROOT}/baker/src/settings/warning_codes.hpp header)
string(REGEX MATCHALL "\"[a-z_]+\"" declared_codes "${header}")
list(TRANSFORM declared_codes REPLACE "\"" "")

function(compare_codes file codes)
  set(missing_codes ${source_codes})
  list(REMOVE_ITEM missing_codes ${codes})
  list(REMOVE_ITEM codes ${source_codes})
  if(missing_codes OR codes OR NOT source_codes)
    message(SEND_ERROR "The warning codes in ${file} differ from the sources.\n"
                       "Missing from the file: ${missing_codes}\nMissing from the sources: ${codes}")
  endif()
endfunction()

compare_codes(docs/preparing-levels.md "${documented_codes}")
compare_codes(baker/src/settings/warning_codes.hpp "${declared_codes}")
