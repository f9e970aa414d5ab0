navgraph_test_folder(settings navgraph::baker)
