import { Box3, BoxGeometry, Group, Mesh, MeshBasicMaterial, QuadraticBezierCurve3, Vector3 } from "three";
import type { Layout } from "./layout";
import { alarmColor, linkColor, stairsColor } from "./palette";
import type { Status } from "./protocol";
import { createLabel, createLines, toSegments } from "./shapes";

// Overlays, which are rebuilt whenever the layout changes.

const maxLabelCount = 40;

export function drawStairs(layout: Layout): Group {
    const group = new Group();
    const { stairs } = layout.graph;
    const shown = [...stairs.entries()].filter(
        ([, { foot, head }]) => layout.isVisible(foot.floor) || layout.isVisible(head.floor),
    );
    const risers = shown.flatMap(([, { foot, head }]) =>
        toSegments([layout.toScenePosition({ ...head, floor: foot.floor }), layout.toScenePosition(head)]),
    );
    group.add(createLines(risers, stairsColor, 1.5, 0.25));
    if (shown.length <= maxLabelCount)
        for (const [index, { foot, head, ramp }] of shown) {
            const [end, directionText] = layout.isVisible(foot.floor)
                ? [foot, `↑ floor ${head.floor}`]
                : [head, `↓ floor ${foot.floor}`];
            group.add(
                createLabel(
                    `${ramp ? "ramp" : "stairs"} ${index} ${directionText}`,
                    "tag stairs",
                    layout.toScenePosition(end, 0.6),
                ),
            );
        }
    return group;
}

export function drawLinks(layout: Layout): Group {
    const group = new Group();
    const shown = layout.graph.links.filter(
        ({ from, to }) => layout.isVisible(from.floor) || layout.isVisible(to.floor),
    );
    const named = shown.filter((link) => link.kind === "link" && link.name).length;
    const ends = shown.flatMap((link) => {
        const [from, to] = [layout.toScenePosition(link.from, 0.08), layout.toScenePosition(link.to, 0.08)];
        const peak = from.clone().lerp(to, 0.5);
        peak.y = Math.max(from.y, to.y) + 0.35 * Math.hypot(to.x - from.x, to.z - from.z);
        const arc = new QuadraticBezierCurve3(from, peak, to);
        if (link.kind === "link" && link.name && named <= maxLabelCount)
            group.add(createLabel(link.name, "tag", arc.getPoint(0.5)));
        const back = arc.getTangent(1).multiplyScalar(-0.35);
        const across = new Vector3(to.z - from.z, 0, from.x - to.x + 1e-3).setLength(0.15);
        const head = [to.clone().add(back).add(across), to, to.clone().add(back).sub(across)];
        return [...toSegments(arc.getPoints(10)), ...(link.twoWay ? [] : toSegments(head))];
    });
    return group.add(createLines(ends, linkColor, 2, 0.15));
}

/** Where the level differs from the one that was baked. */
export function drawChanges(changes: Status["changes"], layout: Layout): Group {
    const group = new Group();
    for (const {
        box: { min, max },
    } of changes)
        for (const [floor, band] of layout.bands.entries()) {
            const box = new Box3(new Vector3(...min), new Vector3(...max));
            const { bottom, top } = layout.arrangement === floor ? band : band.stacked;
            box.min.y = Math.max(box.min.y, bottom);
            box.max.y = Math.min(box.max.y, top);
            if (!layout.isVisible(floor) || box.isEmpty()) continue;
            const style = { color: alarmColor, transparent: true, opacity: 0.35, depthTest: false };
            const mesh = new Mesh(
                new BoxGeometry(...box.getSize(new Vector3()).toArray()),
                new MeshBasicMaterial(style),
            );
            box.getCenter(mesh.position).y += layout.getFloorOffset(floor);
            mesh.renderOrder = 4;
            group.add(mesh);
        }
    for (const { centre } of changes.slice(0, maxLabelCount))
        if (layout.isVisible(centre.floor)) group.add(createLabel("changed", "tag", layout.toScenePosition(centre)));
    return group;
}
