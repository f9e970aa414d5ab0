import type { Graph, Point } from "./protocol";

export function getElement(id: string): HTMLElement {
    const found = document.getElementById(id);
    if (!found) throw new Error(`the page has no #${id}`);
    return found;
}

/** Strings become text nodes. Everything is built with this, so no name from a level is ever read as markup. */
export function createElement<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    properties: Partial<HTMLElementTagNameMap[Tag]>,
    ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
    const created = Object.assign(document.createElement(tag), properties);
    created.append(...children);
    return created;
}

/** A row of buttons, of which one is pressed. Returns a function that sets the pressed button, or none. */
export function createChoice<Value extends string>(
    id: string,
    values: readonly Value[],
    choose: (value: Value) => void,
) {
    const buttons = values.map((value) => createElement("button", { onclick: () => pick(value) }, value));
    const show = (pressed: Value | null) => {
        for (const [i, button] of buttons.entries()) button.ariaPressed = String(values[i] === pressed);
    };
    const pick = (value: Value) => {
        show(value);
        choose(value);
    };
    getElement(id).replaceChildren(...buttons);
    show(values[0]);
    return show;
}

export function createCheckbox(text: string, checked: boolean, change: (checked: boolean) => void) {
    const box = createElement("input", { type: "checkbox", checked, onchange: () => change(box.checked) });
    return createElement("label", {}, box, text);
}

export function createCopyableText(text: string): HTMLElement[] {
    const button = createElement("button", {}, "Copy");
    button.onclick = async () => {
        await navigator.clipboard.writeText(text);
        button.textContent = "Copied";
    };
    return [createElement("pre", {}, text), button];
}

export const formatNumber = (value: number) => String(Math.round(value * 100) / 100);
export const formatPoint = (point: Point) => point.map(formatNumber).join(", ");
export const formatCount = (count: number, noun: string) =>
    `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const formatError = (error: unknown) => (error instanceof Error ? error.message : String(error));

export function formatFloor(graph: Graph, floor: number) {
    const name = graph.floors[floor]?.name;
    return name ? `Floor ${floor} · ${name}` : `Floor ${floor}`;
}
