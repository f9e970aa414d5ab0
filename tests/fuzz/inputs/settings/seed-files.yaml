masks:
  - {file: a.png, min: [0, 0], max: [3, 2], top: 1, tolerance: 99, colors: {blocked: red, mud: ['#0000ff', white]}}
image: {pixels_per_node: 16, coverage: full}
files: [b.glb, {file: 'kit\c.fbx', position: [1, 0, 4], rotation: 90, scale: [1, 2, 1], import: {scale: 100}}]
levels: {include: ['maps/**', '*.nav.yaml'], exclude: [kit/, '*_old.*']}
