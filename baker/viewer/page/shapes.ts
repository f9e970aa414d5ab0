import {
    Box3,
    BufferAttribute,
    BufferGeometry,
    type ColorRepresentation,
    Group,
    type Material,
    Mesh,
    type Object3D,
    Sphere,
    Vector3,
} from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import { CSS2DObject } from "three/addons/renderers/CSS2DRenderer.js";
import { createElement } from "./dom";

export function createGeometry(positions: Float32Array): BufferGeometry {
    return new BufferGeometry().setAttribute("position", new BufferAttribute(positions, 3));
}

/** One mesh as many that share its buffers. Each has its own bounds, so picking and drawing skip most of a large one. */
export function createChunkedMesh(
    attributes: Record<string, BufferAttribute>,
    indices: Uint32Array,
    material: Material,
): Group {
    const size = 3 * 4096;
    const index = new BufferAttribute(indices, 1);
    const corner = new Vector3();
    const group = new Group();
    for (let start = 0; start < indices.length; start += size) {
        const end = Math.min(indices.length, start + size);
        const geometry = new BufferGeometry().setIndex(index);
        for (const [name, attribute] of Object.entries(attributes)) geometry.setAttribute(name, attribute);
        geometry.setDrawRange(start, end - start);
        const box = new Box3();
        for (let i = start; i < end; ++i)
            box.expandByPoint(corner.fromBufferAttribute(attributes.position, indices[i]));
        geometry.boundingBox = box;
        geometry.boundingSphere = box.getBoundingSphere(new Sphere());
        group.add(new Mesh(geometry, material));
    }
    return group;
}

/** Wide lines between pairs of points. Where something hides them they show faintly. */
export function createLines(
    ends: Vector3[],
    color: ColorRepresentation,
    linewidth: number,
    hiddenOpacity: number,
): Group {
    const group = new Group();
    if (ends.length === 0) return group;
    const geometry = new LineSegmentsGeometry().setPositions(ends.flatMap((end) => end.toArray()));
    for (const style of [{ opacity: hiddenOpacity, depthTest: false }, {}]) {
        const material = new LineMaterial({ color, linewidth, transparent: true, depthWrite: false, ...style });
        group.add(Object.assign(new LineSegments2(geometry, material), { renderOrder: 5 }));
    }
    return group;
}

/** Converts a polyline to pairs of segment endpoints. */
export function toSegments(points: Vector3[]): Vector3[] {
    return points.slice(1).flatMap((point, i) => (point.equals(points[i]) ? [] : [points[i], point]));
}

export function createLabel(text: string, className: string, at: Vector3): CSS2DObject {
    const created = new CSS2DObject(createElement("div", { className }, text));
    created.position.copy(at);
    return created;
}

/** Empties `parent`, and frees what its descendants hold on the graphics card and in the page. */
export function disposeChildren(parent: Object3D) {
    parent.traverse((object) => {
        const { geometry, material } = object as Partial<Mesh<BufferGeometry, Material>>;
        geometry?.dispose();
        material?.dispose();
        if (object instanceof CSS2DObject) object.element.remove();
    });
    parent.clear();
}
