# Turns triangles in memory into a graph's sections. Its objects are part of navgraph::baker.
add_library(navgraph_builder_objects OBJECT)
navgraph_add_sources(navgraph_builder_objects .)
navgraph_configure(navgraph_builder_objects)
navgraph_align_jumps(navgraph_builder_objects)
target_include_directories(navgraph_builder_objects SYSTEM PUBLIC ${NAVGRAPH_SIMDE_INCLUDE})
target_include_directories(navgraph_builder_objects PUBLIC .. ../include)
target_link_libraries(navgraph_builder_objects
  PUBLIC navgraph::runtime navgraph_navmesh Boost::headers fmt::fmt TBB::tbb
  PRIVATE PkgConfig::navgraph_xxhash)
navgraph_reuse_precompiled_header(navgraph_builder_objects navgraph_hot_pch)
