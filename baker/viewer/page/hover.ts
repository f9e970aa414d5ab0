import { formatFloor, formatPoint, getElement } from "./dom";
import { createLatestOnlyQueue } from "./packet";
import { type Graph, getAttributes } from "./protocol";
import type { Hit } from "./surface";
import type { View } from "./view";

function describe(graph: Graph, hit: Hit, node: number | null): string {
    const lines = [formatFloor(graph, hit.floor)];
    if (hit.attributeIndex === undefined) {
        lines.push("The agent cannot stand here");
    } else {
        const { area, region, stairs } = getAttributes(graph, hit.attributeIndex);
        if (node !== null) lines.unshift(`Node ${node}`);
        lines.push(`Area ${graph.areas[area].name} · region ${region}${stairs === null ? "" : ` · stairs ${stairs}`}`);
    }
    return [...lines, `(${formatPoint(hit.position)})`, ...(hit.object ? [hit.object] : [])].join("\n");
}

export function addHover(view: View) {
    const [card, canvas] = [getElement("hover"), view.stage.renderer.domElement];
    const queue = createLatestOnlyQueue();
    const update = (event: PointerEvent) =>
        queue(async () => {
            const { graph } = view;
            const hit = event.type === "pointermove" && event.buttons === 0 ? view.pick(event) : null;
            if (hit)
                card.textContent = describe(
                    graph,
                    hit,
                    hit.attributeIndex === undefined ? null : await view.nodes.findNode(hit),
                );
            card.hidden = !hit;
            const computeOffset = (at: number, size: number, availableSize: number) =>
                `${at + 16 + size > availableSize ? at - 16 - size : at + 16}px`;
            const { left, top } = canvas.getBoundingClientRect();
            card.style.left = computeOffset(event.clientX - left, card.offsetWidth, canvas.clientWidth);
            card.style.top = computeOffset(event.clientY - top, card.offsetHeight, canvas.clientHeight);
        });
    for (const type of ["pointermove", "pointerleave", "pointerdown"] as const) canvas.addEventListener(type, update);
}
