cmake_minimum_required(VERSION 4.4)

set(temporary /tmp)
foreach(variable IN ITEMS TEMP TMPDIR)
  if(IS_DIRECTORY "$ENV{${variable}}")
    file(TO_CMAKE_PATH "$ENV{${variable}}" temporary)
  endif()
endforeach()
string(RANDOM LENGTH 8 id)
# The space exposes unquoted paths. A failed test keeps the directory for inspection.
set(work_directory "${temporary}/navgraph ${METHOD} ${id}")
file(MAKE_DIRECTORY "${work_directory}")

function(run_command)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${work_directory}" COMMAND_ECHO STDOUT COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(build_and_expect project program expected)
  run_command(${CMAKE_COMMAND} -S "${project}" -B build -G "${GENERATOR}" "-DCMAKE_CXX_COMPILER=${COMPILER}"
      "-DCMAKE_CXX_FLAGS=${FLAGS}" ${ARGN})
  run_command(${CMAKE_COMMAND} --build build)
  execute_process(COMMAND "${work_directory}/build/${program}" WORKING_DIRECTORY "${work_directory}/build" OUTPUT_VARIABLE output
                  COMMAND_ERROR_IS_FATAL ANY)
  if(NOT output MATCHES "${expected}")
    message(FATAL_ERROR "${program} did not print '${expected}', but:\n${output}")
  endif()
endfunction()

# With the system's packages and libraries hidden, as on a machine that has none of the baker's.
function(build_sample)
  file(COPY "${SOURCE}/samples/find_path" "${SOURCE}/samples/tower" DESTINATION "${work_directory}" PATTERN *.navgraph EXCLUDE)
  build_and_expect(find_path find_path "stairs.* m from floor 0 to floor 3" "-DCMAKE_FIND_ROOT_PATH=${work_directory}"
                   -DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY
                   -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY ${ARGN})
endfunction()

function(make_package generator pattern)
  run_command(${CMAKE_CPACK_COMMAND} --config "${BUILD}/CPackConfig.cmake" -G ${generator} -B "${work_directory}/packages")
  file(GLOB package "${work_directory}/packages/${pattern}")
  set(package "${package}" PARENT_SCOPE)
endfunction()

if(METHOD MATCHES "installed|baker|fetched")
  # Moved after installing, as a directory of third-party libraries often is.
  run_command(${CMAKE_COMMAND} --install "${BUILD}" --prefix "${work_directory}/original prefix")
  file(RENAME "${work_directory}/original prefix" "${work_directory}/prefix")
endif()

if(METHOD STREQUAL "installed")
  build_sample("-DCMAKE_PREFIX_PATH=${work_directory}/prefix")
elseif(METHOD STREQUAL "baker")
  file(COPY "${CMAKE_CURRENT_LIST_DIR}/bake_in_memory" DESTINATION "${work_directory}")
  build_and_expect(bake_in_memory bake_in_memory "found, 5.0 m" "-DCMAKE_PREFIX_PATH=${work_directory}/prefix")
elseif(METHOD STREQUAL "archive")
  make_package(TGZ *.tar.gz)
  file(ARCHIVE_EXTRACT INPUT "${package}" DESTINATION "${work_directory}/unpacked")
  file(GLOB prefix "${work_directory}/unpacked/*")
  build_sample("-DCMAKE_PREFIX_PATH=${prefix}")
elseif(METHOD STREQUAL "debian")
  make_package(DEB *.deb)
  run_command(dpkg-deb --extract "${package}" unpacked)
  build_sample("-DCMAKE_PREFIX_PATH=${work_directory}/unpacked/usr")
elseif(METHOD STREQUAL "fetched")
  # A repository of the files as they are now, committed or not.
  file(COPY "${SOURCE}/CMakeLists.txt" "${SOURCE}/cmake" "${SOURCE}/formats" "${SOURCE}/runtime"
       DESTINATION "${work_directory}/repository")
  run_command(git -C repository init --quiet --initial-branch=main)
  run_command(git -C repository add .)
  run_command(git -C repository -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false
      commit --quiet -m "Snapshot")
  build_sample("-DNAVGRAPH_GIT=file://${work_directory}/repository" "-DNAVGRAPH_EXECUTABLE=${work_directory}/prefix/bin/navgraph")
else()
  message(FATAL_ERROR "unknown METHOD: ${METHOD}")
endif()

file(REMOVE_RECURSE "${work_directory}")
