import { Group, type Vector3 } from "three";
import { createCheckbox, createCopyableText, createElement, formatCount, formatNumber } from "./dom";
import type { Layout } from "./layout";
import { request } from "./packet";
import type { Path, Why } from "./protocol";
import { createSnippet } from "./settings-tools";
import { createLabel, createLines, toSegments } from "./shapes";
import { formatDuration, type Tool, type ToolResult } from "./tool";
import type { View } from "./view";

function drawPath({ waypoints }: Path, layout: Layout): Group {
    const heightOffset = 0.2;
    const visibleSegments: Vector3[] = [];
    const hiddenSegments: Vector3[] = [];
    const group = new Group();
    for (const [index, to] of waypoints.slice(1).entries()) {
        const from = waypoints[index];
        // Stairs are drawn with the floor below them, so the path stays on them and rises at their head.
        const floor = Math.min(from.floor, to.floor);
        const isWalked = from.kind === "walk" || from.kind === "stairs";
        const corners = isWalked ? [from, { ...from, floor }, { ...to, floor }, to] : [from, to];
        const points = corners.map((corner) => layout.toScenePosition(corner, heightOffset));
        const isVisible = layout.isVisible(from.floor) || layout.isVisible(to.floor);
        (isVisible ? visibleSegments : hiddenSegments).push(...toSegments(points));
    }
    return group.add(
        createLines(hiddenSegments, "#59637a", 1.5, 0.15),
        createLines(visibleSegments, "#0b0f16", 7, 0),
        createLines(visibleSegments, "#ffffff", 4, 0.4),
    );
}

function describeLinks({ waypoints }: Path): string {
    const links = waypoints
        .slice(0, -1)
        .filter(({ kind }) => kind !== "walk" && kind !== "stairs")
        .map(({ kind, linkName }) => (linkName ? `link "${linkName}"` : `a ${kind}`));
    return links.length > 0 ? `Takes ${links.join(", then ")}` : "";
}

function createPathResult(path: Path): ToolResult {
    const floors = path.waypoints.map(({ floor }) => floor).filter((floor, i, all) => floor !== all[i - 1]);
    const facts = [
        `cost ${formatNumber(path.cost)}`,
        formatCount(path.waypoints.length, "waypoint"),
        formatDuration(path.microseconds),
    ];
    return {
        content: [
            createElement("h3", {}, `Path of ${formatNumber(path.length)} m`),
            createElement("p", {}, facts.join(" · ")),
            createElement("p", {}, floors.length > 1 ? `Floors ${floors.join(" → ")}` : ""),
            createElement("p", {}, describeLinks(path)),
        ],
        draw: (layout) => drawPath(path, layout),
    };
}

function createWhyResult(heading: HTMLElement, { obstacles, changes }: Why, view: View): ToolResult {
    const rows = obstacles.map(({ location, message, remedy }, i) =>
        createElement(
            "button",
            { className: "obstacle", onclick: () => view.visit(location) },
            `${i + 1}. ${message}`,
            createElement("p", {}, remedy),
        ),
    );
    // Where no setting helps, the remedies suggest off-mesh links.
    const links = obstacles.flatMap(({ remedy }) => remedy.match(/(?<=links: )\{.*\}/) ?? []);
    const fix =
        changes.length > 0
            ? [
                  createElement("p", {}, "These settings open a path:"),
                  ...createCopyableText(changes.map((change) => `--set ${change}`).join(" ")),
              ]
            : links.flatMap((link) => createSnippet("links", link, view.insertionPoints.links));
    return {
        content: [heading, ...rows, ...fix],
        draw: (layout) => {
            const group = new Group();
            for (const [i, { location }] of obstacles.entries())
                group.add(createLabel(String(i + 1), "pin alarm", layout.toScenePosition(location)));
            return group;
        },
    };
}

export function createPathTool(view: View): Tool {
    let byNodes = false;
    return {
        name: "Path",
        prompts: ["Click the start.", "Click the goal."],
        controls: (changed) =>
            createCheckbox("From node to node", byNodes, (checked) => {
                byNodes = checked;
                changed();
            }),
        async answer([start, goal], show, isDragFinished) {
            const ends = { from: start.position, to: goal.position };
            const path = await request("path", { ...ends, ...(byNodes && { nodes: 1 }) });
            if (path.status === "found") return show(createPathResult(path));
            const heading = createElement("h3", {}, path.status === "off_graph" ? "Off the graph" : "No path");
            show({
                content: [
                    heading,
                    createElement("p", {}, isDragFinished() ? "Finding out why…" : "Release the pin to see why."),
                ],
            });
            if (isDragFinished()) show(createWhyResult(heading, await request("why", ends), view));
        },
    };
}
