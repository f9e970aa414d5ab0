files: [tower.glb]
floors: [hall, gallery, library, roof]
