"""Exports the tower as FBX: blender --background --python samples/tower/fbx/convert.py"""
from pathlib import Path

import bpy
import numpy

numpy.bool = bool  # Blender 3.4's glTF importer uses this name, which NumPy 1.24 lacks.

directory = Path(__file__).resolve().parent
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=str(directory.parent / "tower.glb"))
bpy.ops.export_scene.fbx(filepath=str(directory / "tower.fbx"))
