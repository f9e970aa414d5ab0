// Usage: node build.mjs PAGE_DIRECTORY OUTPUT.cpp, in a directory that has the packages installed.
// Bundles the page into one HTML text, and writes that as a C++ array.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { buildSync } from "esbuild";

const [pageDirectory, output] = process.argv.slice(2);

/** @param {string} file */
function bundle(file) {
    const entryPoints = [join(pageDirectory, file)];
    const nodePaths = [resolve("node_modules")];
    const options = { bundle: true, minify: true, target: "es2025", entryPoints, nodePaths };
    return buildSync({ ...options, legalComments: "none", write: false }).outputFiles[0].text;
}

const script = bundle("main.ts");
/** @type {Record<string, string>} */
const parts = {
    hash: createHash("sha256").update(script).digest("base64"),
    licence: `<!-- This page includes three.js.\n\n${readFileSync("node_modules/three/LICENSE", "utf8")}-->`,
    style: `<style>${bundle("style.css")}</style>`,
    script: `<script>${script}</script>`,
};
const template = readFileSync(join(pageDirectory, "index.html"), "utf8");
const html = template.replace(/<!--(licence|style|script)-->|@(hash)@/g, (_, tag, word) => parts[tag ?? word]);
writeFileSync(
    output,
    `#include "page.hpp"

std::string_view navgraph::viewer::get_page_html() {
    static const unsigned char bytes[] = {${Buffer.from(html).join()}};
    return {reinterpret_cast<const char*>(bytes), sizeof bytes};
}
`,
);
