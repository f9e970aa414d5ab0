import type { Object3D } from "three";
import type { Layout } from "./layout";
import type { Hit } from "./surface";

export interface ToolResult {
    /** For the card. */
    content: HTMLElement[];
    /** Called again whenever the layout changes. */
    draw?: (layout: Layout) => Object3D;
}

export interface Tool {
    name: string;
    /** What to ask for before each of its points. */
    prompts: string[];
    /** Creates the tool's controls, which call `changed`. */
    controls?: (changed: () => void) => HTMLElement;
    /** May show several answers, each replacing the one before. `isDragFinished` returns false while a point is being dragged. */
    answer(points: Hit[], show: (answer: ToolResult) => void, isDragFinished: () => boolean): Promise<void> | void;
}

export function formatDuration(microseconds: number): string {
    return microseconds < 1000 ? `${Math.round(microseconds)} µs` : `${(microseconds / 1000).toFixed(1)} ms`;
}
