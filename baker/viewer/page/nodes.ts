import {
    BufferAttribute,
    CanvasTexture,
    Group,
    LineBasicMaterial,
    LineSegments,
    MathUtils,
    Points,
    PointsMaterial,
    Vector3,
} from "three";
import { createElement } from "./dom";
import type { Layout } from "./layout";
import { createLatestOnlyQueue, isLive, request } from "./packet";
import type { FloorPoint, Nodes } from "./protocol";
import { createGeometry, disposeChildren } from "./shapes";
import type { Stage } from "./stage";

function createDiscTexture(): CanvasTexture {
    const canvas = createElement("canvas", { width: 32, height: 32 });
    const context = canvas.getContext("2d");
    context?.arc(16, 16, 15, 0, 2 * Math.PI);
    context?.fill();
    return new CanvasTexture(canvas);
}

/** Nodes and their links. For a large graph it holds only those around the camera's target. */
export class NodeLayer {
    readonly root = new Group();
    showNodes = true;
    showLinks = true;
    private readonly dots = new PointsMaterial({ map: createDiscTexture(), transparent: true, depthWrite: false });
    private readonly lines = new LineBasicMaterial({ color: "#06101f", transparent: true, depthWrite: false });
    private readonly queue = createLatestOnlyQueue();
    private nodes: Nodes | null = null;
    private requested: { layout: Layout; centre: Vector3; floor: number | null } | null = null;

    constructor(private readonly stage: Stage) {
        this.root.position.y = 0.07;
    }

    /** Fades the nodes out when they are too small to distinguish, and fetches others when the camera moves. */
    follow(layout: Layout) {
        const { spacing } = layout.graph;
        const strength = MathUtils.smoothstep(spacing * this.stage.pixelsPerMetre, 3, 12);
        this.dots.setValues({ visible: this.showNodes, opacity: 0.8 * strength, size: 0.6 * spacing });
        this.lines.setValues({ visible: this.showLinks, opacity: 0.2 * strength });
        this.root.visible = strength > 0;

        const centre = this.stage.target.clone().setY(0);
        const floor = typeof layout.arrangement === "number" ? layout.arrangement : null;
        if (this.requested?.layout === layout) {
            const reach = this.nodes?.reach ?? null;
            if (reach === null || !isLive || strength === 0) return;
            if (this.requested.floor === floor && this.requested.centre.distanceTo(centre) < reach / 4) return;
        }
        this.requested = { layout, centre, floor };
        this.queue(async () => {
            this.nodes = await request("nodes", { at: centre.toArray(), ...(floor !== null && { floor }) });
            this.arrange(this.requested?.layout ?? layout);
            this.stage.redraw();
        });
    }

    arrange(layout: Layout) {
        disposeChildren(this.root);
        if (!this.nodes) return;
        const { floors, links } = this.nodes;
        const positions = this.nodes.positions.map((value, i) =>
            i % 3 === 1 ? value + layout.getFloorOffset(floors[(i - 1) / 3]) : value,
        );
        const shownNodes = Uint32Array.from(floors.keys()).filter((node) => layout.isVisible(floors[node]));
        const shownLinks = links.filter((node, i) => {
            const [here, there] = [floors[node], floors[links[i ^ 1]]];
            return (
                layout.isVisible(here) &&
                layout.isVisible(there) &&
                layout.getFloorOffset(here) === layout.getFloorOffset(there)
            );
        });
        this.root.add(
            new LineSegments(createGeometry(positions).setIndex(new BufferAttribute(shownLinks, 1)), this.lines),
            new Points(createGeometry(positions).setIndex(new BufferAttribute(shownNodes, 1)), this.dots),
        );
    }

    /** Asks the runtime; a saved page uses the nearest node instead. */
    async findNode({ position, floor }: FloorPoint): Promise<number | null> {
        if (isLive) return (await request("node", { at: position })).node;
        if (!this.nodes) return null;
        const { ids, floors, positions } = this.nodes;
        const [point, other] = [new Vector3(...position), new Vector3()];
        let nearest: number | null = null;
        let minDistance = Number.POSITIVE_INFINITY;
        for (let i = 0; i < ids.length; ++i) {
            const distance = other.fromArray(positions, 3 * i).distanceToSquared(point);
            if (floors[i] === floor && distance < minDistance) [nearest, minDistance] = [ids[i], distance];
        }
        return nearest;
    }
}
