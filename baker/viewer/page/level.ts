import {
    BufferAttribute,
    BufferGeometry,
    EdgesGeometry,
    Group,
    LineBasicMaterial,
    LineSegments,
    MeshLambertMaterial,
    Plane,
    type Raycaster,
    Vector3,
} from "three";
import type { Layout } from "./layout";
import type { Level, Point } from "./protocol";
import { createChunkedMesh, disposeChildren } from "./shapes";
import type { Hit } from "./surface";

export const levelStyles = ["Cut", "Whole", "Faint", "Hidden"] as const;
export type LevelStyle = (typeof levelStyles)[number];

const maxOutlinedTriangleCount = 60_000;

/** Some of one storey's triangles, clipped by `planes`. */
interface Slice {
    floor: number;
    meshes: Group;
    material: MeshLambertMaterial;
    planes: Plane[];
}

/** Returns the triangles that reach into a band of heights, except those that carry a walkable surface. */
function selectBandTriangles({ corners }: Level, isGround: Uint8Array, bottom: number, top: number): number[] {
    const triangles: number[] = [];
    for (let triangle = 0; triangle < isGround.length; ++triangle) {
        const [a, b, c] = [corners[9 * triangle + 1], corners[9 * triangle + 4], corners[9 * triangle + 7]];
        if (!isGround[triangle] && Math.max(a, b, c) >= bottom && Math.min(a, b, c) <= top) triangles.push(triangle);
    }
    return triangles;
}

/** Back faces are culled, so that ceilings hide nothing. A double-sided triangle therefore gets both windings. */
function createIndices(triangles: number[], isDoubleSided: (triangle: number) => boolean): Uint32Array {
    const indices: number[] = [];
    for (const triangle of triangles) {
        const first = 3 * triangle;
        indices.push(first, first + 1, first + 2);
        if (isDoubleSided(triangle)) indices.push(first, first + 2, first + 1);
    }
    return new Uint32Array(indices);
}

/** The level's own triangles. Ground is drawn with the storey that stands on it, and the rest by height. */
export class LevelLayer {
    readonly root = new Group();
    style: LevelStyle = "Cut";
    private level: Level | null = null;
    private slices: Slice[] = [];

    load(level: Level, layout: Layout) {
        disposeChildren(this.root);
        this.level = level;
        const position = new BufferAttribute(level.corners, 3);
        const isGround = new Uint8Array(level.partIndices.length);
        const groundTriangles = layout.bands.map((): number[] => []);
        for (const [index, triangle] of level.groundTriangles.entries()) {
            isGround[triangle] = 1;
            groundTriangles[level.groundFloors[index]]?.push(triangle);
        }

        this.slices = layout.bands.flatMap(({ bottom, top }, floor) => {
            const group = new Group();
            this.root.add(group);
            const createSlice = (triangles: number[], planes: Plane[]): Slice => {
                const material = new MeshLambertMaterial({
                    color: "#7d8799",
                    flatShading: true,
                    clippingPlanes: planes,
                    polygonOffset: true,
                    polygonOffsetFactor: 1,
                    polygonOffsetUnits: 2,
                });
                const indices = createIndices(triangles, (index) => level.parts[level.partIndices[index]].doubleSided);
                const meshes = createChunkedMesh({ position }, indices, material);
                group.add(meshes);
                if (level.partIndices.length <= maxOutlinedTriangleCount) {
                    const frontIndices = createIndices(triangles, () => false);
                    const fronts = new BufferGeometry()
                        .setAttribute("position", position)
                        .setIndex(new BufferAttribute(frontIndices, 1));
                    const style = { color: "#c5cfe0", transparent: true, opacity: 0.22, depthWrite: false };
                    const outlineMaterial = new LineBasicMaterial({ ...style, clippingPlanes: planes });
                    group.add(new LineSegments(new EdgesGeometry(fronts, 30), outlineMaterial));
                }
                return { floor, meshes, material, planes };
            };
            const bandPlanes = [new Plane(new Vector3(0, 1, 0)), new Plane(new Vector3(0, -1, 0))];
            return [
                createSlice(selectBandTriangles(level, isGround, bottom, top), bandPlanes),
                createSlice(groundTriangles[floor], []),
            ];
        });
    }

    arrange(layout: Layout) {
        layout.arrange(this.root);
        this.root.visible = this.style !== "Hidden";
        const solid = this.style !== "Faint";
        for (const { floor, material, planes } of this.slices) {
            material.setValues({ transparent: !solid, opacity: solid ? 1 : 0.16, depthWrite: solid });
            material.needsUpdate = true;
            if (planes.length === 0) continue;
            const band = layout.bands[floor];
            const { bottom, top } = layout.arrangement === "Stacked" ? band.stacked : band;
            planes[0].constant = -(bottom + layout.getFloorOffset(floor));
            planes[1].constant =
                (this.style === "Cut" ? Math.min(band.cutHeight, top) : top) + layout.getFloorOffset(floor);
        }
    }

    findHits(ray: Raycaster, layout: Layout): Hit[] {
        const level = this.level;
        if (!level || !this.root.visible) return [];
        return this.slices.flatMap(({ floor, meshes, planes }) => {
            const first = (layout.isVisible(floor) ? ray.intersectObject(meshes) : []).find(({ point }) =>
                planes.every((plane) => plane.distanceToPoint(point) >= 0),
            );
            if (!first?.face) return [];
            const position: Point = [first.point.x, first.point.y - layout.getFloorOffset(floor), first.point.z];
            const object = level.parts[level.partIndices[first.face.a / 3]].name;
            return [{ position, floor, distance: first.distance, object }];
        });
    }
}
