import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { testWithProject } from "./project";

const validator = createRequire(import.meta.url)("gltf-validator");

testWithProject("exported models pass the Khronos validator", async (project) => {
    project.writeRooms(0);
    project.write("tower.nav.yaml", `links: [{name: '"</b>é', from: [-2, 0, 14], to: [26, 10.8, 10], two_way: false}]`);
    for (const [level, graph] of [
        ["tower.glb", "tower.navgraph"],
        ["rooms.obj", "rooms.navgraph"],
    ]) {
        project.runNavgraph("bake", level);
        project.runNavgraph("export", graph, "-o", "export.glb");
        const report = await validator.validateBytes(new Uint8Array(readFileSync(project.resolvePath("export.glb"))));
        assert.equal(report.issues.numErrors + report.issues.numWarnings, 0, JSON.stringify(report.issues));
        assert.match(report.info.generator, /^navgraph/);
        assert.ok(report.info.totalTriangleCount > 0);
    }
});
