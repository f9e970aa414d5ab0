import {
    BufferGeometry,
    Color,
    DoubleSide,
    Group,
    InstancedMesh,
    Matrix4,
    MeshBasicMaterial,
    PlaneGeometry,
    Vector3,
} from "three";
import { createElement, formatCount, formatNumber } from "./dom";
import type { Layout } from "./layout";
import { request } from "./packet";
import { getHeatColor, heatGradient } from "./palette";
import type { NodeField } from "./protocol";
import { formatDuration, type Tool } from "./tool";

const kinds = {
    range: { name: "Range", prompt: "Click where the unit stands.", limit: "Budget", start: 12 },
    flow: { name: "Flow", prompt: "Click the goal.", limit: "Furthest cost", start: 60 },
    influence: { name: "Influence", prompt: "Click the source.", limit: "Radius", start: 20 },
};

function createArrowGeometry(): BufferGeometry {
    const [tip, left, notch, right] = [
        new Vector3(0.38, 0, 0),
        new Vector3(-0.3, 0, -0.24),
        new Vector3(-0.14, 0, 0),
        new Vector3(-0.3, 0, 0.24),
    ];
    return new BufferGeometry().setFromPoints([tip, left, notch, tip, notch, right]);
}

/** Draws a tile on each node, and an arrow where it has a flow direction. `normalize` maps a value to [0, 1]. */
function draw(
    { positions, floors, values, directions }: NodeField,
    normalize: (value: number) => number,
    layout: Layout,
): Group {
    const shown = [...floors.keys()].filter((node) => layout.isVisible(floors[node]));
    const moving = shown.filter((node) => directions[2 * node] || directions[2 * node + 1]);
    const size = layout.graph.spacing;
    const style = { side: DoubleSide, transparent: true };
    const tiles = new InstancedMesh(
        new PlaneGeometry(0.92, 0.92).rotateX(-Math.PI / 2),
        new MeshBasicMaterial(style),
        shown.length,
    );
    const arrows = new InstancedMesh(
        createArrowGeometry(),
        new MeshBasicMaterial({ ...style, color: "#0b0f16" }),
        moving.length,
    );
    const [matrix, color, scale] = [new Matrix4(), new Color(), new Vector3(size, 1, size)];
    const computeTransform = (node: number, angle: number, heightOffset: number) =>
        matrix
            .makeRotationY(angle)
            .scale(scale)
            .setPosition(
                positions[3 * node],
                positions[3 * node + 1] + layout.getFloorOffset(floors[node]) + heightOffset,
                positions[3 * node + 2],
            );
    for (const [i, node] of shown.entries()) {
        tiles.setMatrixAt(i, computeTransform(node, 0, 0.2));
        tiles.setColorAt(i, getHeatColor(normalize(values[node]), color));
    }
    for (const [i, node] of moving.entries())
        arrows.setMatrixAt(
            i,
            computeTransform(node, Math.atan2(-directions[2 * node + 1], directions[2 * node]), 0.24),
        );
    return new Group().add(tiles, arrows);
}

export function createFieldTool(kind: keyof typeof kinds): Tool {
    const { name, prompt, start } = kinds[kind];
    let limit = start;
    return {
        name,
        prompts: [prompt],
        controls(changed) {
            const valueLabel = createElement("span", {}, String(limit));
            // The slider is logarithmic, from 1 to 1000.
            const slider = createElement("input", {
                type: "range",
                min: "0",
                max: "3",
                step: "0.01",
                value: String(Math.log10(limit)),
            });
            slider.oninput = () => {
                limit = Math.round(10 ** slider.valueAsNumber);
                valueLabel.textContent = String(limit);
                changed();
            };
            return createElement("label", {}, kinds[kind].limit, slider, valueLabel);
        },
        async answer([{ position }], show) {
            const field = await request(kind, { at: position, limit });
            if (field.status !== "found") return show({ content: [createElement("h3", {}, "Off the graph")] });
            const maxValue = field.values.reduce((a, b) => Math.max(a, b), 0.01);
            const influence = kind === "influence";
            const scale = createElement("div", { className: "scale" });
            scale.style.background = heatGradient;
            const drawn = field.values.length;
            show({
                content: [
                    createElement("h3", {}, formatCount(field.count, "node")),
                    scale,
                    createElement(
                        "p",
                        {},
                        `${influence ? "Strength 1 to 0" : `Cost 0 to ${formatNumber(maxValue)}`} · ${formatDuration(field.microseconds)}`,
                    ),
                    createElement(
                        "p",
                        {},
                        drawn < field.count ? `The nearest ${formatCount(drawn, "node")} are drawn.` : "",
                    ),
                ],
                draw: (layout) => draw(field, (value) => (influence ? 1 - value : value / maxValue), layout),
            });
        },
    };
}
