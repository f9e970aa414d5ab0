import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, type Page } from "playwright-core";
import { type Project, testWithProject } from "./project";

const executablePath =
    process.env.CHROMIUM ??
    (process.env.PATH ?? "")
        .split(delimiter)
        .map((directory) => join(directory, "chromium"))
        .find(existsSync);

/** Also checks that the page throws no error and sends no request to another address. */
async function withPage(project: Project, address: string, steps: (page: Page) => Promise<void>) {
    const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
    project.cleanups.push(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 1200, height: 700 }, reducedMotion: "reduce" });
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("request", (request) => request.url().startsWith(address) || errors.push(request.url()));
    await page.goto(address);
    await waitForText(page, "#summary", /\d nodes/);
    await steps(page);
    assert.deepEqual(errors, []);
    assert.equal(await page.locator("img").count(), 0, "a name became markup");
}

const waitForText = (page: Page, selector: string, hasText: string | RegExp) =>
    page.locator(selector, { hasText }).first().waitFor();
const clickButton = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true }).click();

// The screen positions of the centres of the two rooms, seen from above.
const west = [530, 350] as const;
const east = [960, 350] as const;

testWithProject("switches floors", async (project) => {
    await withPage(project, await project.startViewer("tower.glb"), async (page) => {
        for (const floor of [1, 0]) {
            await clickButton(page, new RegExp(`^Floor ${floor}`));
            await page.keyboard.press("t");
            await page.mouse.move(700 + floor, 380);
            await waitForText(page, "#hover", `Floor ${floor}`);
        }
    });
});

testWithProject("responds to clicks and drags", async (project) => {
    project.writeRooms(0);
    await withPage(project, await project.startViewer("rooms.obj"), async (page) => {
        await page.keyboard.press("t");
        await page.mouse.move(...west);
        await waitForText(page, "#hover", /Node \d+.*Floor 0.*Area default.*<img\/src=x>West/s);
        await page.mouse.click(...west);
        await page.mouse.click(...east);
        await waitForText(page, "#answer", /Path of (9|10)[\d.]* m/);
        await page.locator(".pin", { hasText: "B" }).hover();
        await page.mouse.down();
        await page.mouse.move(west[0] + 110, west[1]);
        await waitForText(page, "#answer", /Path of 2\.\d+ m/);
        await page.mouse.up();
        await clickButton(page, "Link");
        const link = await page.locator("pre").innerText();
        for (const [tool, scale] of [
            ["Range", /Cost 0 to 1[12]/],
            ["Influence", /Strength/],
            ["Flow", /Cost 0 to 1[56]/],
        ] as const) {
            await clickButton(page, tool);
            await waitForText(page, "#answer", scale);
        }
        await clickButton(page, "Seed");
        project.write("rooms.nav.yaml", link + (await page.locator("pre").innerText()));
        assert.deepEqual(JSON.parse(project.runNavgraph("bake", "rooms.obj", "--json")).warnings, []);
    });
});

testWithProject("shows a stale bake, bakes again, explains, and follows other bakes", async (project) => {
    project.writeRooms(0);
    await withPage(project, await project.startViewer("rooms.obj"), async (page) => {
        await page.keyboard.press("t");
        project.writeRooms(0.5);
        await waitForText(page, "#banner", /stale.*geometry changed/);
        await waitForText(page, ".tag", "changed");
        await clickButton(page, "Re-bake");
        await waitForText(page, "#summary", "2 regions");
        assert.ok(await page.locator("#banner").isHidden());
        await page.mouse.click(...west);
        await page.mouse.click(...east);
        await waitForText(page, ".obstacle", /step of 0\.50? m/);
        await waitForText(page, ".pin.alarm", "1");
        project.runNavgraph("bake", "rooms.obj", "--set", "agent.max_step=0.5");
        await waitForText(page, "#answer", "Path of");
    });
});

testWithProject("with --watch, follows the level", async (project) => {
    project.writeRooms(0);
    await withPage(project, await project.startViewer("rooms.obj", "--watch"), async (page) => {
        project.writeRooms(0.5);
        await waitForText(page, "#summary", "2 regions");
    });
});

testWithProject("a saved page is self-contained, and moves the camera to a warning", async (project) => {
    project.write("tower.nav.yaml", "links: [{name: '</script><img src=x>', from: [-2, 0, 14], to: [8, 30, 8]}]");
    project.runNavgraph("view", "tower.glb", "-o", "tower.html");
    await withPage(project, pathToFileURL(project.resolvePath("tower.html")).href, async (page) => {
        assert.deepEqual(await page.locator("#tools button").allInnerTexts(), ["Link", "Seed"]);
        await clickButton(page, /<\/script><img src=x>/);
        await page.waitForFunction(() => {
            const pin = document.querySelector(".pin.alarm")?.getBoundingClientRect();
            return pin && Math.hypot(pin.x + 12 - 744, pin.y + 12 - 350) < 5;
        });
    });
});

/** Writes a hillside that rises from 0 to 6 m along x, and a deck 3 m above its low end. */
function writeHillAndDeck(project: Project) {
    const getHeight = (x: number) => 0.1 * x + 0.15 * Math.sin(x);
    const formatStrip = (x0: number, y0: number, x1: number, y1: number) =>
        `v ${x0} ${y0} 0\nv ${x0} ${y0} 30\nv ${x1} ${y1} 30\nv ${x1} ${y1} 0\nf -4 -3 -2 -1\n`;
    const hill = Array.from({ length: 60 }, (_, x) => formatStrip(x, getHeight(x), x + 1, getHeight(x + 1)));
    project.write("hill.obj", `o Hill\n${hill.join("")}o Deck\n${formatStrip(0, 3, 8, 3)}`);
}

testWithProject("uses the real storey where storeys overlap in height", async (project) => {
    writeHillAndDeck(project);
    // The link's end is out of reach above the top of the hill, and higher than the deck.
    project.write("hill.nav.yaml", "links: [{name: crane, from: [4, 3, 15], to: [55, 9.5, 15]}]");
    await withPage(project, await project.startViewer("hill.obj"), async (page) => {
        const { floors } = JSON.parse(project.runNavgraph("info", "hill.navgraph", "--json"));
        assert.equal(floors.length, 2);
        const hillFloor = floors[0].area > floors[1].area ? 0 : 1;
        await waitForText(page, "#floors button", new RegExp(`Floor ${1 - hillFloor}isolated`));
        const waitForSelectedFloor = (floor: number) =>
            waitForText(page, '#floors [aria-pressed="true"]', `Floor ${floor}`);
        await clickButton(page, /crane/);
        await waitForSelectedFloor(hillFloor);

        await clickButton(page, "Region");
        await page.locator("#legend button").nth(1).click();
        await waitForSelectedFloor(1 - hillFloor);
        await page.locator("#legend button").first().click();
        await waitForSelectedFloor(hillFloor);

        await clickButton(page, "Apart");
        await page.keyboard.press("t");
        await page.mouse.move(1050, 400);
        await waitForText(page, "#hover", new RegExp(`Node \\d+.*Floor ${hillFloor}.*Hill`, "s"));
    });
});

testWithProject("Escape ends a drag", async (project) => {
    project.writeRooms(0.5);
    await withPage(project, await project.startViewer("rooms.obj"), async (page) => {
        await page.keyboard.press("t");
        await page.mouse.click(...west);
        await page.locator(".pin", { hasText: "A" }).hover();
        await page.mouse.down();
        await page.mouse.move(west[0] + 40, west[1]);
        await page.keyboard.press("Escape");
        await page.mouse.up();
        await waitForText(page, "#answer", "Click the start");
        await page.mouse.click(...west);
        await page.mouse.click(...east);
        await waitForText(page, "#answer pre", "--set agent.max_step=");
    });
});

testWithProject("fits link snippets to the settings file, and names the link on a path", async (project) => {
    project.writeRooms(1);
    await withPage(project, await project.startViewer("rooms.obj"), async (page) => {
        await page.keyboard.press("t");
        await clickButton(page, "Link");
        await page.mouse.click(...west);
        await page.mouse.click(...east);
        await waitForText(page, "#answer", "end of rooms.nav.yaml");

        const link = "{name: ladder, from: [9, 0, 5], to: [11, 1, 5]}";
        for (const [before, after, instruction] of [
            ["tile_size: 4\nlinks:\n", `- ${link}\n`, 'below "links:" on line 2 of rooms.nav.yaml'],
            ["links:\n", `    - ${link}\nseeds: [[1, 0, 1]]\n`, 'below "links:" on line 1'],
            ["links: [", `${link}]`, 'after the "["'],
        ]) {
            project.write("rooms.nav.yaml", before + after);
            await waitForText(page, "#answer", instruction);
            project.write("pasted.yaml", before + (await page.locator("pre").textContent()) + after);
            project.runNavgraph("bake", "rooms.obj", "-c", "pasted.yaml", "-o", "pasted.navgraph");
            assert.equal(JSON.parse(project.runNavgraph("info", "pasted.navgraph", "--json")).off_mesh_links.length, 2);
        }

        await clickButton(page, "Re-bake");
        await clickButton(page, "Path");
        await waitForText(page, "#answer", 'Takes link "ladder"');
    });
});

testWithProject("follows the first agent after agents are added", async (project) => {
    project.writeRooms(0);
    await withPage(project, await project.startViewer("rooms.obj"), async (page) => {
        project.write("rooms.nav.yaml", "agents: {scout: {radius: 0.2}, tank: {radius: 1}}");
        await clickButton(page, "Re-bake");
        await waitForText(page, "#name", "rooms.scout.navgraph");
        assert.ok(await page.locator("#banner").isHidden());
    });
    for (const path of ["rooms.obj", "rooms.scout.navgraph"])
        assert.throws(() => project.runNavgraph("view", path, "--agent", "giant", "-o", "page.html"), /error: .*giant/);
});

testWithProject("keeps the tools and the stairs labels uncovered in a narrow window", async (project) => {
    await withPage(project, await project.startViewer("tower.glb"), async (page) => {
        await page.setViewportSize({ width: 800, height: 600 });
        await clickButton(page, "Stacked");
        await page.keyboard.press("t");
        await page.waitForFunction(() => {
            const boxes = [...document.querySelectorAll("#tools, #answer")].map((card) => card.getBoundingClientRect());
            const tags = [...document.querySelectorAll(".tag")]
                .filter((tag) => tag.checkVisibility({ visibilityProperty: true }))
                .map((tag) => tag.getBoundingClientRect());
            const intersects = (a: DOMRect, b: DOMRect) =>
                a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
            return (
                !intersects(boxes[0], boxes[1]) &&
                tags.length > 0 &&
                !tags.some((a) => tags.some((b) => intersects(a, b)))
            );
        });
    });
});
