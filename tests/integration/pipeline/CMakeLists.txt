navgraph_test_folder(pipeline navgraph::baker navgraph_support)
