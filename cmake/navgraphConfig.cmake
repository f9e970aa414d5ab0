# Gives navgraph::runtime and navgraph_bake(); navgraph::baker and navgraph::cli too, where they were installed.
include("${CMAKE_CURRENT_LIST_DIR}/navgraphTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/NavgraphBake.cmake")

set(navgraph_runtime_FOUND TRUE)
set(_navgraph_missing "")
if(TARGET navgraph::baker)
  # The baker's headers need none of its libraries, so their files are enough. Their packages would define targets such
  # as glm::glm, which clash with a game's own copies. A missing file matters only to a target that links the baker.
  set(navgraph_baker_FOUND TRUE)
  set_property(TARGET navgraph::baker PROPERTY INTERFACE_LINK_LIBRARIES navgraph::runtime)
  foreach(_navgraph_library IN ITEMS tinygltf draco meshoptimizer assimp yaml-cpp fmt tbb xxhash stb)
    find_library(NAVGRAPH_${_navgraph_library}_LIBRARY ${_navgraph_library})
    mark_as_advanced(NAVGRAPH_${_navgraph_library}_LIBRARY)
    set_property(TARGET navgraph::baker APPEND PROPERTY INTERFACE_LINK_LIBRARIES "${NAVGRAPH_${_navgraph_library}_LIBRARY}")
    if(NOT NAVGRAPH_${_navgraph_library}_LIBRARY)
      set(navgraph_baker_FOUND FALSE)
      string(APPEND _navgraph_missing " The baker needs the library ${_navgraph_library}.")
    endif()
  endforeach()
endif()

foreach(_navgraph_component IN LISTS navgraph_FIND_COMPONENTS)
  if(navgraph_FIND_REQUIRED_${_navgraph_component} AND NOT navgraph_${_navgraph_component}_FOUND)
    set(navgraph_FOUND FALSE)
    set(navgraph_NOT_FOUND_MESSAGE "The component '${_navgraph_component}' is not available.${_navgraph_missing}")
  endif()
endforeach()
unset(_navgraph_missing)
