navgraph_add_library(formats)
navgraph_add_sources(navgraph_formats src)
navgraph_disable_exceptions(navgraph_formats)
# Every game links this library, so its code should be small.
navgraph_set_optimization(navgraph_formats -O2)
