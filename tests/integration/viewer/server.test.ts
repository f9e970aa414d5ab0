import assert from "node:assert/strict";
import { request } from "node:http";
import { testWithProject } from "./project";

function getStatusCode(address: string, path: string, headers = {}, method = "GET"): Promise<number | undefined> {
    return new Promise((resolve, reject) => {
        request(address, { path, headers, method }, (response) => resolve(response.resume().statusCode))
            .on("error", reject)
            .end();
    });
}

testWithProject("accepts requests only from its own page", async (project) => {
    const address = await project.startViewer("tower.glb");
    const { hostname, port, origin } = new URL(address);
    assert.equal(hostname, "127.0.0.1");
    assert.equal(await getStatusCode(address, "/api/graph"), 200);
    assert.equal(await getStatusCode(address, "/api/graph", { Host: `localhost:${port}` }), 200);
    const foreignHeaders = [
        { Host: `other.test:${port}` },
        { Origin: "http://other.test" },
        { Origin: "null" },
        { "Sec-Fetch-Site": "cross-site" },
    ];
    for (const headers of foreignHeaders) assert.equal(await getStatusCode(address, "/api/graph", headers), 403);
    assert.equal(await getStatusCode(address, "/api/bake", {}, "POST"), 403);
    assert.equal(await getStatusCode(address, "/api/bake", { Origin: origin }, "POST"), 200);
});

testWithProject("serves no file, and rejects invalid queries", async (project) => {
    const address = await project.startViewer("tower.glb");
    for (const path of ["/tower.glb", "/api/../tower.glb", project.resolvePath("tower.glb")])
        assert.equal(await getStatusCode(address, path), 404);
    for (const path of ["/api/path?from=1,2", "/api/node?at=nan,0,0", "/api/range?at=0,0,0&limit=-1"])
        assert.equal(await getStatusCode(address, path), 400);
    assert.equal(await getStatusCode(address, "/api/nodes?at=1e30,0,0"), 200);
    await assert.rejects(project.startViewer("tower.glb", "--port", new URL(address).port), /exited with 2/);
});

testWithProject("viewing a level keeps the settings that it was baked with", async (project) => {
    project.runNavgraph("bake", "tower.glb", "--set", "agent.radius=0.25");
    const before = project.runNavgraph("info", "tower.navgraph", "--json");
    project.runNavgraph("view", "tower.glb", "-o", "tower.html");
    assert.equal(project.runNavgraph("info", "tower.navgraph", "--json"), before);
});
