import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";

const program = process.env.NAVGRAPH_PROGRAM ?? "navgraph";

/** A temporary directory that contains the sample tower. */
export class Project {
    readonly directory = mkdtempSync(join(tmpdir(), "navgraph-viewer-"));
    readonly cleanups: (() => unknown)[] = [() => rmSync(this.directory, { recursive: true })];
    private readonly options = {
        cwd: this.directory,
        env: { ...process.env, NAVGRAPH_CACHE: this.resolvePath("cache") },
    };

    constructor() {
        copyFileSync(
            join(process.env.NAVGRAPH_SOURCE_DIR ?? ".", "samples/tower/tower.glb"),
            this.resolvePath("tower.glb"),
        );
    }

    resolvePath(name: string) {
        return join(this.directory, name);
    }

    write(name: string, text: string) {
        writeFileSync(this.resolvePath(name), text);
    }

    /** Writes two rooms of 10 x 10 m, side by side along x, the second `step` metres higher. */
    writeRooms(step: number) {
        const formatRoom = (name: string, x: number, y: number) =>
            `o ${name}\nv ${x} ${y} 0\nv ${x} ${y} 10\nv ${x + 10} ${y} 10\nv ${x + 10} ${y} 0\nf -4 -3 -2 -1\n`;
        this.write("rooms.obj", formatRoom("<img/src=x>West", 0, 0) + formatRoom("East", 10, step));
    }

    runNavgraph(...args: string[]) {
        return execFileSync(program, args, { ...this.options, encoding: "utf8", stdio: "pipe" });
    }

    /** Starts `navgraph view`, and returns its address. */
    async startViewer(...args: string[]): Promise<string> {
        const child = spawn(program, ["view", "--no-open", ...args], {
            ...this.options,
            stdio: ["ignore", "pipe", "ignore"],
        });
        const exited = once(child, "exit");
        this.cleanups.push(() => child.kill() && exited);
        const [address] = await Promise.race([once(createInterface(child.stdout), "line"), exited]);
        if (typeof address !== "string") throw new Error(`navgraph view exited with ${address}`);
        return address;
    }
}

export function testWithProject(name: string, body: (project: Project) => Promise<void>) {
    test(name, async () => {
        const project = new Project();
        try {
            await body(project);
        } finally {
            for (const cleanup of project.cleanups.reverse()) await cleanup();
        }
    });
}
