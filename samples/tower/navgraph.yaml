# Applies to the levels in this directory and below. Every key is optional; docs/settings.md lists them all.
tile_size: 4
nodes_per_tile: 5
agent: {radius: 0.4, height: 1.8, max_step: 0.4, max_slope: 45}
floors: [hall, gallery, library, roof]
