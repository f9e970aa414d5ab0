import type { Packets, Point } from "./protocol";

/** False in a page that was saved with its packets inside. */
export const isLive = document.getElementById("packet-graph") === null;

function decodePacket(bytes: ArrayBuffer) {
    const size = new DataView(bytes).getUint32(0, true);
    return JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, size)), (_, value) =>
        value?.$array
            ? new (value.$array === "f32" ? Float32Array : Uint32Array)(bytes, 4 + size + value.offset, value.length)
            : value,
    );
}

function readEmbeddedPacket(name: string): ArrayBuffer {
    const text = atob(document.getElementById(`packet-${name}`)?.textContent ?? "");
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
    return bytes.buffer;
}

export async function request<Name extends keyof Packets>(
    name: Name,
    parameters: Record<string, Point | number> = {},
): Promise<Packets[Name]> {
    if (!isLive) return decodePacket(readEmbeddedPacket(name));
    const query = new URLSearchParams(Object.entries(parameters).map(([key, value]) => [key, String(value)]));
    const response = await fetch(`/api/${name}?${query}`, { method: name === "bake" ? "POST" : "GET" });
    if (!response.ok) throw new Error(await response.text());
    return decodePacket(await response.arrayBuffer());
}

/**
 * Runs one job at a time, and then only the last of those that arrived during it, so that a drag never builds a queue.
 * A job's `isCurrent` returns false once another is waiting.
 */
export function createLatestOnlyQueue() {
    type Job = (isCurrent: () => boolean) => Promise<void>;
    let next: Job | null = null;
    let running = false;
    return async (job: Job) => {
        next = job;
        if (running) return;
        running = true;
        while (next) {
            const current: Job = next;
            next = null;
            await current(() => next === null).catch(console.warn);
        }
        running = false;
    };
}
