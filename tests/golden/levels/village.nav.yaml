# Turned, mirrored and quantised buildings on uneven ground, far from the origin.
files:
  - {file: hills.glb, position: [3000, -2, -500], scale: [3, 1, 3], rotation: 7}
  - {file: tower.glb, position: [3020, 0, -470], rotation: 33}
  - {file: level_gltfpack_cc.glb, position: [3070, -1, -490], rotation: -101, scale: [-1.5, 1.1, 1.5]}
agent: {radius: 0.25, max_step: 0.3, max_slope: 40, jump_distance: 2, drop_height: 4}
nodes_per_tile: 3
areas: {mud: 3, road: 0.5}
volumes:
  - {polygon: [[3000, -495], [3090, -430], [3088, -426], [3000, -491]], area: road}
