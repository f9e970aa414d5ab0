import { showBanner, showStatus } from "./banner";
import { formatError, getElement } from "./dom";
import { createFieldTool } from "./field-tool";
import { addHover } from "./hover";
import { isLive, request } from "./packet";
import { createPathTool } from "./path-tool";
import { createLinkTool, createSeedTool } from "./settings-tools";
import { addSidebar } from "./sidebar";
import { Stage } from "./stage";
import { Toolbox } from "./toolbox";
import { View } from "./view";

const pollMilliseconds = 300;

async function run() {
    // The status comes first: if a file is saved in between, the next one differs and all is fetched again.
    let status = await request("status");
    let [graph, level] = await Promise.all([request("graph"), request("level")]);
    const view = new View(new Stage(getElement("stage")), graph, level);
    addSidebar(view);
    addHover(view);
    const queries = isLive
        ? [createPathTool(view), createFieldTool("range"), createFieldTool("flow"), createFieldTool("influence")]
        : [];
    new Toolbox(view, [...queries, createLinkTool(view), createSeedTool(view)]);

    const show = () => {
        showStatus(status);
        getElement("level-note").textContent = level.note;
        view.changes = status.changes;
        view.refresh();
    };
    show();
    let isDisconnected = false;
    while (isLive) {
        await new Promise((resume) => setTimeout(resume, pollMilliseconds));
        try {
            const next = await request("status");
            if (!isDisconnected && JSON.stringify(next) === JSON.stringify(status)) continue;
            [graph, level] = await Promise.all([
                next.graphVersion === status.graphVersion ? graph : request("graph"),
                // The level packet assigns ground to the graph's storeys, so it depends on both versions.
                next.graphVersion === status.graphVersion && next.levelVersion === status.levelVersion
                    ? level
                    : request("level"),
            ]);
            [status, isDisconnected] = [next, false];
            view.load(graph, level);
            show();
        } catch (error) {
            if (!isDisconnected) showBanner("navgraph view is not answering.", formatError(error));
            isDisconnected = true;
        }
    }
}

run().catch((error) => showBanner("The viewer cannot start.", formatError(error)));
