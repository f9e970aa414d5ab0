# The tower is in the repository. To write it again: make_tower samples/tower/tower.glb, then run fbx/convert.py.
add_executable(make_tower make_tower.cpp)
navgraph_configure(make_tower)
target_link_libraries(make_tower PRIVATE navgraph_support)
