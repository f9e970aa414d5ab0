include(CMakePackageConfigHelpers)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/navgraph)
foreach(part IN ITEMS formats runtime c baker cli)
  if(TARGET navgraph_${part})
    install(TARGETS navgraph_${part} EXPORT navgraphTargets)
    if(IS_DIRECTORY ${PROJECT_SOURCE_DIR}/${part}/include)
      install(DIRECTORY ${PROJECT_SOURCE_DIR}/${part}/include/ TYPE INCLUDE)
    endif()
  endif()
endforeach()
install(EXPORT navgraphTargets NAMESPACE navgraph:: DESTINATION ${package_directory})

write_basic_package_version_file(${PROJECT_BINARY_DIR}/navgraphConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/navgraphConfig.cmake ${CMAKE_CURRENT_LIST_DIR}/NavgraphBake.cmake
              ${PROJECT_BINARY_DIR}/navgraphConfigVersion.cmake
        DESTINATION ${package_directory})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC)

if(PROJECT_IS_TOP_LEVEL)
  # `cpack` makes an archive; `cpack -G DEB` makes a Debian package that depends on the baker's shared libraries.
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_VENDOR navgraph)
  set(CPACK_PACKAGE_CONTACT navgraph)
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "/node_modules/" "^${PROJECT_SOURCE_DIR}/build[^/]*/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
