import { Box3, type Object3D, Vector3 } from "three";
import { type FloorPoint, type Graph, getAttributes } from "./protocol";

/** All floors where they are, all pulled apart, or one alone. */
export type Arrangement = "Stacked" | "Apart" | number;

interface HeightRange {
    bottom: number;
    top: number;
}

/** The heights at which the level's walls are drawn with one storey. The bands of different storeys may overlap. */
interface Band extends HeightRange {
    cutHeight: number;
    /** The part that no other storey's `stacked` range overlaps. */
    stacked: HeightRange;
}

/** Which floors are drawn, and how far each is raised. */
export class Layout {
    arrangement: Arrangement = "Stacked";
    readonly bands: Band[] = [];
    private readonly boxes: Box3[];
    private readonly gap: number;

    constructor(readonly graph: Graph) {
        this.boxes = graph.floors.map((floor) => new Box3().setFromArray(floor.vertices));
        const size = new Vector3(...graph.bounds.max).sub(new Vector3(...graph.bounds.min));
        this.gap = 0.22 * Math.hypot(size.x, size.z);

        const slab = 0.45;
        let below = -1e7;
        for (const [index, floor] of graph.floors.entries()) {
            let [low, high] = [floor.height, floor.height];
            for (let i = 0; i < floor.attributes.length; ++i) {
                if (getAttributes(graph, floor.attributes[i]).stairs !== null) continue;
                low = Math.min(low, floor.vertices[3 * i + 1]);
                high = Math.max(high, floor.vertices[3 * i + 1]);
            }
            if (index > 0) below = Math.max(below, low - slab);
            const previous = this.bands.at(-1);
            if (previous) previous.stacked.top = below;
            const bottom = Math.min(below, low - slab);
            this.bands.push({ bottom, top: high + 1.2, cutHeight: high + 1.2, stacked: { bottom: below, top: 1e7 } });
        }
        for (const band of this.bands) band.top = Math.max(band.top, band.stacked.top);
    }

    isVisible(floor: number): boolean {
        return typeof this.arrangement !== "number" || this.arrangement === floor;
    }

    getFloorOffset(floor: number): number {
        return this.arrangement === "Apart" ? floor * this.gap : 0;
    }

    /** `heightOffset` is in metres above the location. */
    toScenePosition({ position: [x, y, z], floor }: FloorPoint, heightOffset = 0): Vector3 {
        return new Vector3(x, y + this.getFloorOffset(floor) + heightOffset, z);
    }

    /** Moves and hides the children of `parent`, which has one for each floor. */
    arrange(parent: Object3D) {
        for (const [floor, child] of parent.children.entries()) {
            child.visible = this.isVisible(floor);
            child.position.y = this.getFloorOffset(floor);
        }
        parent.updateMatrixWorld();
    }

    /** The bounds of the visible storeys. */
    computeBounds(): Box3 {
        const all = new Box3();
        for (const [floor, box] of this.boxes.entries())
            if (this.isVisible(floor)) all.union(box.clone().translate(new Vector3(0, this.getFloorOffset(floor), 0)));
        return all.isEmpty()
            ? all.set(new Vector3(...this.graph.bounds.min), new Vector3(...this.graph.bounds.max))
            : all;
    }
}
