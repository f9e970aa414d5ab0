navgraph_add_test_directory(navgraph_support rapidcheck Boost::headers)
# RapidCheck uses std::aligned_storage, which C++23 deprecates.
target_compile_options(real_levels_tests PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
