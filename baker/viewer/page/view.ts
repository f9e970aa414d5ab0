import { Group } from "three";
import { drawChanges, drawLinks, drawStairs } from "./connections";
import { type Arrangement, Layout } from "./layout";
import { LevelLayer } from "./level";
import { NodeLayer } from "./nodes";
import type { FloorPoint, Graph, Level, Status } from "./protocol";
import { createLabel, disposeChildren } from "./shapes";
import type { Stage } from "./stage";
import { type Colouring, type Hit, SurfaceLayer } from "./surface";

/** All that is drawn of one graph. Change a field, then call `refresh`. */
export class View {
    readonly surface = new SurfaceLayer();
    readonly level = new LevelLayer();
    readonly nodes: NodeLayer;
    layout: Layout;
    colouring: Colouring = "Floor";
    showStairs = true;
    showOffMeshLinks = true;
    changes: Status["changes"] = [];
    insertionPoints: Level["insertionPoints"];
    /** The position of the selected warning. */
    selectedWarningPosition: FloorPoint | null = null;
    /** Called at each refresh. */
    readonly listeners: (() => void)[] = [];
    private readonly overlay = new Group();

    constructor(
        readonly stage: Stage,
        graph: Graph,
        level: Level,
    ) {
        this.nodes = new NodeLayer(stage);
        this.layout = new Layout(graph);
        this.insertionPoints = level.insertionPoints;
        if (graph.floors.length > 1) this.layout.arrangement = "Apart";
        stage.scene.add(this.level.root, this.surface.root, this.nodes.root, this.overlay);
        stage.onDraw = () => this.nodes.follow(this.layout);
        const focus = (event: WheelEvent) => {
            const hit = this.pick(event);
            if (hit) stage.focusAt(hit.distance);
        };
        stage.renderer.domElement.addEventListener("wheel", focus, { capture: true, passive: true });
        this.build(level);
        stage.frame(this.layout.computeBounds(), { immediate: true });
    }

    get graph(): Graph {
        return this.layout.graph;
    }

    /** Keeps the camera and the choices made. */
    load(graph: Graph, level: Level) {
        const { arrangement } = this.layout;
        this.layout = new Layout(graph);
        this.insertionPoints = level.insertionPoints;
        if (typeof arrangement !== "number" || arrangement < graph.floors.length) this.layout.arrangement = arrangement;
        this.selectedWarningPosition = null;
        this.build(level);
    }

    colour(colouring: Colouring) {
        this.colouring = colouring;
        this.surface.paint(this.layout, colouring);
        this.refresh();
    }

    arrange(arrangement: Arrangement) {
        this.layout.arrangement = arrangement;
        this.refresh();
        this.stage.frame(this.layout.computeBounds());
    }

    /** Flies to a point, on its floor alone, so that none above hides it. */
    visit(location: FloorPoint) {
        if (this.graph.floors.length > 1) this.layout.arrangement = location.floor;
        this.refresh();
        this.stage.flyTo(this.layout.toScenePosition(location));
    }

    refresh() {
        const { layout, overlay } = this;
        layout.arrange(this.surface.root);
        this.level.arrange(layout);
        this.nodes.arrange(layout);
        disposeChildren(overlay);
        overlay.add(drawChanges(this.changes, layout));
        if (this.showStairs) overlay.add(drawStairs(layout));
        if (this.showOffMeshLinks) overlay.add(drawLinks(layout));
        if (this.selectedWarningPosition)
            overlay.add(createLabel("!", "pin alarm", layout.toScenePosition(this.selectedWarningPosition)));
        for (const listener of this.listeners) listener();
        this.stage.redraw();
    }

    pick(event: MouseEvent): Hit | null {
        const ray = this.stage.createRay(event);
        const nearest = (hits: Hit[]): Hit | undefined => hits.sort((a, b) => a.distance - b.distance)[0];
        const surface = nearest(this.surface.findHits(ray, this.layout));
        const level = nearest(this.level.findHits(ray, this.layout));
        if (!level) return surface ?? null;
        if (surface && Math.abs(level.distance - surface.distance) < 0.5) return { ...surface, object: level.object };
        if (surface && (this.level.style === "Faint" || surface.distance < level.distance)) return surface;
        // One triangle of the level may carry two storeys, of which one is hidden or drawn elsewhere.
        const walkable = this.surface.findAt(level.position, this.layout);
        return walkable ? { ...walkable, distance: level.distance, object: level.object } : level;
    }

    private build(level: Level) {
        this.surface.load(this.layout);
        this.level.load(level, this.layout);
        this.colour(this.colouring);
    }
}
