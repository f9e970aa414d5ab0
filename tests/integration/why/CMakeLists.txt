navgraph_test_folder(why navgraph_support)
target_sources(why_tests PRIVATE ../hard_levels/trial.cpp)
