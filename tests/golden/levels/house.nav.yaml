# Small, but with every kind of record: areas, named floors, stairs, each kind of link, warnings and pruned floor.
files:
  - {file: level.glb, rotation: 20}
  - {file: hills.glb, position: [-12, 0, 0], scale: [0.1, 0.05, 0.1]}
  - {file: hills.glb, position: [-12, 0, 8], scale: [0.04, 0.01, 0.04]}
grid_origin: [0.5, -1]
nodes_per_tile: 2
agent: {radius: 0.3, jump_distance: 1.2, drop_height: 3}
floors: [ground, loft]
areas: {mud: 3, water: 5}
min_island_area: 1
rules: [{object: Chimney, role: ignore}]
volumes:
  - {min: [-1.9, 0, 0], max: [-1.1, 1, 6], area: water}
links:
  - {name: lift, from: [7, 0, 3], to: [15, 2.88, 1], cost: 5}
  - {name: chute, from: [15, 2.88, -2], to: [-10, 0, 2], two_way: false}
  - {name: rope, from: [7, 0, 3], to: [7, 9, 3]}
