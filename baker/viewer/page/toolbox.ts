import { Group } from "three";
import { createChoice, createElement, formatError, getElement } from "./dom";
import { createLatestOnlyQueue } from "./packet";
import { createLabel, disposeChildren } from "./shapes";
import type { Hit } from "./surface";
import type { Tool, ToolResult } from "./tool";
import type { View } from "./view";

/** Collects the points that are clicked or dragged, and shows what the chosen tool makes of them. */
export class Toolbox {
    private tool: Tool;
    private points: Hit[] = [];
    private answer: ToolResult = { content: [] };
    private dragging = false;
    private queue = createLatestOnlyQueue();
    private readonly pins = new Group();
    private readonly drawing = new Group();
    private readonly body = createElement("div", { className: "answer" });

    constructor(
        private readonly view: View,
        tools: Tool[],
    ) {
        this.tool = tools[0];
        view.stage.scene.add(this.pins, this.drawing);
        let { layout } = view;
        view.listeners.push(() => {
            // A new layout means that the graph, the level or the settings have changed.
            if (layout !== view.layout) this.runTool();
            layout = view.layout;
            this.draw();
        });
        const names = tools.map((tool) => tool.name);
        createChoice("tools", names, (name) => this.choose(tools[names.indexOf(name)]));
        this.choose(this.tool);

        const canvas = view.stage.renderer.domElement;
        let pressed = { x: 0, y: 0 };
        canvas.addEventListener("pointerdown", (event) => {
            pressed = event;
        });
        canvas.addEventListener("click", (event) => {
            const hit = Math.hypot(event.x - pressed.x, event.y - pressed.y) < 5 && view.pick(event);
            if (hit) this.setPoints(this.points.length < this.tool.prompts.length ? [...this.points, hit] : [hit]);
        });
        addEventListener("keydown", (event) => event.key === "Escape" && this.setPoints([]));
    }

    private choose(tool: Tool) {
        this.tool = tool;
        getElement("answer").replaceChildren(this.body, tool.controls?.(() => this.runTool()) ?? "");
        getElement("answer").hidden = false;
        this.setPoints(this.points.slice(0, tool.prompts.length));
    }

    private setPoints(points: Hit[]) {
        this.points = points;
        // A pin that is removed during a drag never reports the loss of its pointer capture.
        this.dragging = false;
        disposeChildren(this.pins);
        for (const [index, point] of points.entries()) {
            const pin = createLabel("AB"[index], "pin movable", this.view.layout.toScenePosition(point));
            this.makeDraggable(pin.element, index);
            this.pins.add(pin);
        }
        this.show({ content: [createElement("p", {}, this.tool.prompts[points.length] ?? "Asking…")] });
        this.runTool();
    }

    private makeDraggable(pin: HTMLElement, index: number) {
        pin.onpointerdown = (event) => {
            pin.setPointerCapture(event.pointerId);
            this.dragging = true;
        };
        pin.onpointermove = (event) => {
            const hit = this.dragging && this.view.pick(event);
            if (!hit) return;
            this.points[index] = hit;
            this.runTool();
        };
        pin.onlostpointercapture = () => {
            this.dragging = false;
            this.runTool();
        };
    }

    private runTool() {
        // An explanation may take seconds. A new query does not wait for it, and discards its result.
        if (!this.dragging) this.queue = createLatestOnlyQueue();
        const { tool, points, queue } = this;
        if (points.length < tool.prompts.length) return;
        queue(async (isCurrent) => {
            const show = (answer: ToolResult) => queue === this.queue && this.show(answer);
            try {
                await tool.answer([...points], show, () => !this.dragging && isCurrent() && queue === this.queue);
            } catch (error) {
                show({ content: [createElement("h3", {}, "No answer"), createElement("p", {}, formatError(error))] });
            }
        });
    }

    private show(answer: ToolResult) {
        this.answer = answer;
        this.body.replaceChildren(...answer.content);
        this.draw();
    }

    private draw() {
        const { layout, stage } = this.view;
        for (const [index, pin] of this.pins.children.entries())
            pin.position.copy(layout.toScenePosition(this.points[index]));
        disposeChildren(this.drawing);
        if (this.answer.draw) this.drawing.add(this.answer.draw(layout));
        stage.redraw();
    }
}
