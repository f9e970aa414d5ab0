import { createElement, formatError, getElement } from "./dom";
import { isLive, request } from "./packet";
import type { Status } from "./protocol";

export function showBanner(title: string, details: string, ...buttons: HTMLElement[]) {
    getElement("banner").replaceChildren(
        createElement("div", {}, createElement("strong", {}, title), " ", details),
        ...buttons,
    );
    getElement("banner").hidden = false;
}

function createBakeButton(): HTMLElement {
    const button = createElement("button", { hidden: !isLive }, "Re-bake");
    button.onclick = async () => {
        Object.assign(button, { disabled: true, textContent: "Baking…" });
        try {
            showStatus(await request("bake"));
        } catch (error) {
            showBanner("The bake failed.", formatError(error), createBakeButton());
        }
    };
    return button;
}

export function showStatus({ stale, reasons }: Status) {
    if (stale) showBanner("This bake is stale:", reasons.join("; "), createBakeButton());
    else getElement("banner").hidden = true;
}
