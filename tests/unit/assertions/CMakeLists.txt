navgraph_add_test_directory(navgraph::runtime)
