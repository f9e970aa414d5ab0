import {
    BufferAttribute,
    DoubleSide,
    Group,
    LineBasicMaterial,
    LineSegments,
    MeshLambertMaterial,
    Raycaster,
    Vector3,
} from "three";
import type { Layout } from "./layout";
import { getCategoryColor, stairsColor } from "./palette";
import { type FloorPoint, getAttributes, type Point } from "./protocol";
import { createChunkedMesh, createGeometry, disposeChildren } from "./shapes";

export const colourings = ["Floor", "Area", "Region"] as const;
export type Colouring = (typeof colourings)[number];

/** What the pointer is on: the surface if it has an `attributeIndex`, else the level. */
export interface Hit extends FloorPoint {
    distance: number;
    attributeIndex?: number;
    object?: string;
}

/** Raises the navmesh above the level's triangles, to prevent z-fighting. */
const surfaceOffset = 0.03;

/** Where the agent's centre can be. */
export class SurfaceLayer {
    readonly root = new Group();
    private colors: BufferAttribute[] = [];

    load(layout: Layout) {
        disposeChildren(this.root);
        const material = new MeshLambertMaterial({ vertexColors: true, flatShading: true, side: DoubleSide });
        const outlineMaterial = new LineBasicMaterial({
            color: "#ffffff",
            transparent: true,
            opacity: 0.55,
            depthWrite: false,
        });
        this.colors = layout.graph.floors.map((floor) => {
            // With three bytes a colour, browsers would pad the whole buffer again for every chunk.
            const color = new BufferAttribute(new Uint8Array(4 * floor.attributes.length).fill(255), 4, true);
            const meshes = createChunkedMesh(
                { position: new BufferAttribute(floor.vertices, 3), color },
                floor.indices,
                material,
            );
            const outline = new LineSegments(createGeometry(floor.outline), outlineMaterial);
            meshes.position.y = surfaceOffset;
            outline.position.y = 1.5 * surfaceOffset;
            this.root.add(new Group().add(meshes, outline));
            return color;
        });
    }

    paint({ graph }: Layout, colouring: Colouring) {
        const color = getCategoryColor(0);
        for (const [floor, attribute] of this.colors.entries()) {
            let painted = -1;
            for (const [vertex, attributeIndex] of graph.floors[floor].attributes.entries()) {
                if (attributeIndex !== painted) {
                    const { area, region, stairs } = getAttributes(graph, attributeIndex);
                    const index = { Floor: floor, Area: area, Region: region }[colouring];
                    color.set(colouring === "Floor" && stairs !== null ? stairsColor : getCategoryColor(index));
                    painted = attributeIndex;
                }
                attribute.setXYZ(vertex, color.r, color.g, color.b);
            }
            attribute.needsUpdate = true;
        }
    }

    findHits(ray: Raycaster, layout: Layout): Hit[] {
        return this.root.children.flatMap(
            (group, floor) => (group.visible && this.intersect(ray, floor, layout)) || [],
        );
    }

    /** Returns the walkable surface at a position in the level's frame, on any storey, visible or not. */
    findAt([x, y, z]: Point, layout: Layout): Hit | null {
        const tolerance = 0.25;
        for (const floor of this.root.children.keys()) {
            const origin = new Vector3(x, y + layout.getFloorOffset(floor) + tolerance, z);
            const hit = this.intersect(new Raycaster(origin, new Vector3(0, -1, 0), 0, 2 * tolerance), floor, layout);
            if (hit) return hit;
        }
        return null;
    }

    private intersect(ray: Raycaster, floor: number, layout: Layout): Hit | null {
        const [first] = ray.intersectObject(this.root.children[floor].children[0]);
        if (!first?.face) return null;
        const { x, y, z } = first.point;
        return {
            position: [x, y - layout.getFloorOffset(floor) - surfaceOffset, z],
            floor,
            distance: first.distance,
            attributeIndex: layout.graph.floors[floor].attributes[first.face.a],
        };
    }
}
