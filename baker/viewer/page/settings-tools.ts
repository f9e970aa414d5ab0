import { createCheckbox, createCopyableText, createElement, formatPoint } from "./dom";
import { linkColor } from "./palette";
import type { InsertionPoint } from "./protocol";
import { createLines } from "./shapes";
import type { Hit } from "./surface";
import type { Tool } from "./tool";
import type { View } from "./view";

/** Returns the instruction and the text that add `item` to the list `key`, in the style of the existing file. */
export function createSnippet(key: string, item: string, { file, kind, line, indent }: InsertionPoint): HTMLElement[] {
    const padding = " ".repeat(indent);
    const [instruction, text] = {
        block_map: [`Add this to the end of ${file}:`, `${padding}${key}:\n${padding}  - ${item}\n`],
        block_list: [`Insert this below "${key}:" on line ${line} of ${file}:`, `${padding}- ${item}\n`],
        flow_map: [`Insert this after the first "{" on line ${line} of ${file}:`, `${key}: [${item}], `],
        flow_list: [`Insert this after the "[" that opens "${key}" on line ${line} of ${file}:`, `${item}, `],
    }[kind];
    return [createElement("p", {}, instruction), ...createCopyableText(text)];
}

function createOffSurfaceWarnings(points: Hit[]): HTMLElement[] {
    return points.flatMap(({ attributeIndex }, index) => {
        const text = `${"AB"[index]} is not on the walkable surface. The bake skips it if no floor is in reach.`;
        return attributeIndex === undefined ? [createElement("p", { className: "warning" }, text)] : [];
    });
}

export function createLinkTool(view: View): Tool {
    let twoWay = true;
    return {
        name: "Link",
        prompts: ["Click where the link starts.", "Click where it ends."],
        controls: (changed) =>
            createCheckbox("Two-way", twoWay, (checked) => {
                twoWay = checked;
                changed();
            }),
        answer(ends, show) {
            const [from, to] = ends.map(({ position }) => formatPoint(position));
            const item = `{from: [${from}], to: [${to}]${twoWay ? "" : ", two_way: false"}}`;
            show({
                content: [
                    ...createOffSurfaceWarnings(ends),
                    ...createSnippet("links", item, view.insertionPoints.links),
                ],
                draw: (layout) =>
                    createLines(
                        ends.map((end) => layout.toScenePosition(end, 0.1)),
                        linkColor,
                        4,
                        0.5,
                    ),
            });
        },
    };
}

export function createSeedTool(view: View): Tool {
    return {
        name: "Seed",
        prompts: ["Click floor that the agent starts on."],
        answer(points, show) {
            const snippet = createSnippet("seeds", `[${formatPoint(points[0].position)}]`, view.insertionPoints.seeds);
            show({ content: [...createOffSurfaceWarnings(points), ...snippet] });
        },
    };
}
