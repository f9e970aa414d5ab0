// Usage: node scripts/check-layers.mjs, from the project's root.
// Checks the product's #include lines against the layering rules that CONTRIBUTING.md describes.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

// A file may include only its own layer and earlier ones.
const layers = [
    "formats/",
    "runtime/include/",
    "runtime/src/core/",
    "runtime/src/navmesh/",
    "runtime/src/",
    "runtime/c_api/",
    "baker/include/",
    "baker/builder/",
    "baker/src/",
    "baker/",
];

// Outside each of these directories, only the headers that match its pattern may be included.
const interfaces = Object.entries({
    "formats/src/": /^$/,
    "runtime/src/core/": /^include\//,
    "runtime/src/navmesh/": /^include\//,
    "runtime/src/": /^\w+\/include\//,
    "baker/builder/": /^((common|input|probe)\/)?\w+\.hpp$/,
    "baker/src/": /^(export\/render_mesh|markup\/prepare_level)\.hpp$/,
});

const files = execFileSync("git", ["ls-files", "-co", "--exclude-standard", "formats", "runtime", "baker"])
    .toString()
    .split("\n")
    .filter((file) => /\.([ch]pp|h)$/.test(file) && existsSync(file));
const fileSet = new Set(files);
const includeDirectories = new Set(files.flatMap((file) => file.match(/^.*\/include\//) ?? []));

/**
 * @param {string} file
 * @param {string} name
 */
function resolveInclude(file, name) {
    const roots = [dirname(file), ...includeDirectories, "runtime/src", "baker/src", "baker/cli", "baker"];
    return roots.map((root) => join(root, name)).find((path) => fileSet.has(path));
}

/** @param {string} file */
const getLayer = (file) => layers.findIndex((prefix) => file.startsWith(prefix));

/**
 * An internal module's `include` directory belongs to the module.
 * @param {string} file
 */
const getModule = (file) => dirname(file).replace(/(\/src\/\w+)\/include\/.*/, "$1");

/** @type {string[]} */
const errors = [];
/** @type {Map<string, Map<string, string>>} For each module, one include that makes it depend on each other module. */
const dependencies = new Map(files.map((file) => [getModule(file), new Map()]));

for (const file of files) {
    if (file.includes("/build/")) errors.push(`${file}: code search skips directories named "build"`);
    for (const [, delimiter, name] of readFileSync(file, "utf8").matchAll(/^#include ([<"])([^>"]+)/gm)) {
        const header = resolveInclude(file, name);
        const report = (/** @type {string} */ reason) => errors.push(`${file} includes ${header ?? name}: ${reason}`);
        if (header === undefined) {
            if (delimiter === '"') report("no such header");
            else if (!file.startsWith("baker/") && !/^(\w+|(std\w+|math)\.h)$/.test(name))
                report("not a standard header");
            continue;
        }
        if (getLayer(header) > getLayer(file)) report("a higher layer");
        for (const [directory, pattern] of interfaces)
            if (header.startsWith(directory) && !file.startsWith(directory))
                if (!pattern.test(header.slice(directory.length))) report(`private to ${directory}`);
        if (getModule(header) !== getModule(file))
            dependencies.get(getModule(file))?.set(getModule(header), `${file} includes ${header}`);
    }
}

const visited = new Set();
/** @param {string[]} stack The modules on the current depth-first search path. */
function findCycles(stack) {
    const module = stack[stack.length - 1];
    visited.add(module);
    for (const dependency of dependencies.get(module)?.keys() ?? []) {
        if (stack.includes(dependency)) {
            const cycle = stack.slice(stack.indexOf(dependency));
            const includes = cycle.map((from, index) => dependencies.get(from)?.get(cycle[index + 1] ?? dependency));
            errors.push(["directory cycle:", ...includes].join("\n    "));
        } else if (!visited.has(dependency)) findCycles([...stack, dependency]);
    }
}
for (const module of dependencies.keys()) if (!visited.has(module)) findCycles([module]);

for (const error of new Set(errors)) console.error(error);
process.exitCode = errors.length > 0 ? 1 : 0;
