import { Color, Vector3 } from "three";
import { createCheckbox, createChoice, createElement, formatCount, formatFloor, formatNumber, getElement } from "./dom";
import { levelStyles } from "./level";
import { getCategoryColor } from "./palette";
import { type FloorPoint, type Graph, getAttributes } from "./protocol";
import { colourings } from "./surface";
import type { View } from "./view";

const maxRowCount = 200;

function createRow(color: Color | null, text: string, aside: string, onclick: (() => void) | null) {
    const swatch = createElement("span", { className: "swatch", hidden: !color });
    swatch.style.background = color?.getStyle() ?? "";
    return createElement(
        "button",
        { className: "row", onclick, disabled: !onclick },
        swatch,
        text,
        createElement("small", {}, aside),
    );
}

const formatArea = (area: number) => `${area < 10 ? area.toFixed(1) : Math.round(area).toLocaleString("en")} m²`;

/** A point in each region, the largest region first. */
function findRegions(graph: Graph) {
    const regions = Array.from({ length: graph.regionCount }, (_, index) => ({
        index,
        area: 0,
        largest: -1,
        point: { position: [0, 0, 0], floor: 0 } as FloorPoint,
    }));
    const [a, b, c] = [new Vector3(), new Vector3(), new Vector3()];
    for (const [floor, { vertices, indices, attributes }] of graph.floors.entries())
        for (let i = 0; i < indices.length; i += 3) {
            a.fromArray(vertices, 3 * indices[i]);
            b.fromArray(vertices, 3 * indices[i + 1]).sub(a);
            c.fromArray(vertices, 3 * indices[i + 2]).sub(a);
            const area = (b.z * c.x - b.x * c.z) / 2;
            const region = regions[getAttributes(graph, attributes[indices[i]]).region];
            region.area += area;
            if (area > region.largest)
                Object.assign(region, {
                    largest: area,
                    point: { position: a.addScaledVector(b.add(c), 1 / 3).toArray(), floor },
                });
        }
    return regions.sort((first, second) => second.area - first.area);
}

function createLegendRows(view: View): HTMLElement[] {
    const { graph } = view;
    if (view.colouring === "Floor") return [];
    if (view.colouring === "Area")
        return graph.areas.map(({ name, cost }, i) =>
            createRow(getCategoryColor(i), name, `cost ${formatNumber(cost)}`, null),
        );
    return findRegions(graph)
        .slice(0, maxRowCount)
        .map(({ index, point }) => createRow(getCategoryColor(index), `Region ${index}`, "", () => view.visit(point)));
}

function showGraph(view: View) {
    const { graph } = view;
    document.title = `${graph.name} · navgraph`;
    getElement("name").textContent = graph.name;
    getElement("summary").textContent = [
        formatCount(graph.nodeCount, "node"),
        formatCount(graph.linkCount, "link"),
        formatCount(graph.regionCount, "region"),
        `agent radius ${formatNumber(graph.agent.radius)} m, height ${formatNumber(graph.agent.height)} m`,
    ].join(" · ");
    const floors = graph.floors.map(({ area, isolated }, i) =>
        createRow(getCategoryColor(i), formatFloor(graph, i), (isolated ? "isolated · " : "") + formatArea(area), () =>
            view.arrange(i),
        ),
    );
    getElement("floors").replaceChildren(...floors.reverse());

    const warnings = graph.warnings.map(({ message, location }) => {
        const visit = () => {
            view.selectedWarningPosition = location;
            if (location) view.visit(location);
        };
        return createRow(new Color("#ffd24d"), message, "", location && visit);
    });
    getElement("warning-count").textContent = warnings.length > 0 ? `(${warnings.length})` : "";
    getElement("warnings").replaceChildren(...(warnings.length > 0 ? warnings : [createElement("p", {}, "None")]));
}

function addKeys(view: View) {
    addEventListener("keydown", (event) => {
        if (event.ctrlKey || event.metaKey || event.altKey) return;
        const { arrangement } = view.layout;
        const last = view.graph.floors.length - 1;
        if (event.key === "f" || event.key === "t")
            view.stage.frame(view.layout.computeBounds(), { fromAbove: event.key === "t" });
        else if (event.key === "PageUp")
            view.arrange(typeof arrangement === "number" ? Math.min(arrangement + 1, last) : 0);
        else if (event.key === "PageDown")
            view.arrange(typeof arrangement === "number" ? Math.max(arrangement - 1, 0) : last);
        else return;
        event.preventDefault();
    });
}

export function addSidebar(view: View) {
    const showArrangement = createChoice("arrangement", ["Apart", "Stacked"], (value) => view.arrange(value));
    createChoice("colouring", colourings, (value) => view.colour(value));
    createChoice("level-look", levelStyles, (style) => {
        view.level.style = style;
        view.refresh();
    });
    const layer = <Key extends string>(text: string, owner: Record<NoInfer<Key>, boolean>, key: Key) =>
        createCheckbox(text, owner[key], (checked) => {
            owner[key] = checked;
            view.refresh();
        });
    getElement("layers").append(
        layer("Surface", view.surface.root, "visible"),
        layer("Nodes", view.nodes, "showNodes"),
        layer("Links", view.nodes, "showLinks"),
        layer("Stairs", view, "showStairs"),
        layer("Off-mesh links", view, "showOffMeshLinks"),
    );
    addKeys(view);

    let shown: { graph: Graph; colouring: string } | null = null;
    view.listeners.push(() => {
        const { graph, colouring } = view;
        if (shown?.graph !== graph) showGraph(view);
        if (shown?.graph !== graph || shown.colouring !== colouring)
            getElement("legend").replaceChildren(...createLegendRows(view));
        shown = { graph, colouring };
        const { arrangement } = view.layout;
        showArrangement(typeof arrangement === "number" ? null : arrangement);
        for (const [floor, button] of [...getElement("floors").children].reverse().entries())
            button.ariaPressed = String(floor === arrangement);
    });
}
