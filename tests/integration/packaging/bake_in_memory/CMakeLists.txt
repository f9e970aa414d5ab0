cmake_minimum_required(VERSION 4.4)
project(bake_in_memory LANGUAGES CXX)

find_package(navgraph REQUIRED)

# An editor's own copy of a library that the baker uses too.
add_library(glm INTERFACE)
add_library(glm::glm ALIAS glm)

add_executable(bake_in_memory main.cpp)
target_link_libraries(bake_in_memory PRIVATE navgraph::baker glm::glm)
