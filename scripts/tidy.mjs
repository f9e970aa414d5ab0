// Usage: node scripts/tidy.mjs BUILD_DIRECTORY FILE..., from the project's root.
// Runs clang-tidy on the translation units that contain the files. A unit that passed is skipped until its contents,
// its compiler options, the checks or clang-tidy's version change.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, homedir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";

const runProgram = promisify(execFile);
const [buildDirectory, ...files] = process.argv.slice(2);
const root = process.cwd();
const cacheDirectory = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "navgraph-tidy");
const configuration = (await runProgram("clang-tidy-22", ["--version"])).stdout + readFileSync(".clang-tidy", "utf8");

/** @typedef {{ directory: string, file: string, command: string }} CompileCommand */

/**
 * Returns the compiler options without the output, and without GCC's precompiled header, which Clang cannot read.
 * @param {CompileCommand} unit
 */
function getOptions({ command }) {
    return command
        .replace(/^\S+ /, "")
        .replace(/ -include \S+cmake_pch\S+| -o .*| -Werror| -finline-small-functions| -Wa,\S+/g, "");
}

/**
 * Returns every file that the unit reads, system headers included.
 * @param {CompileCommand} unit
 */
async function listDependencies(unit) {
    const command = `${unit.command.split(" ")[0]} ${getOptions(unit)} -M "$0"`;
    const { stdout } = await runProgram("sh", ["-c", command, unit.file], { cwd: unit.directory });
    const paths = stdout.match(/(?:\\ |[^\s\\])+/g) ?? [];
    return paths.slice(1).map((path) => resolve(unit.directory, path.replaceAll("\\ ", " ")));
}

/**
 * The key omits the project's directory, so that clones share results.
 * @param {CompileCommand} unit
 * @param {string[]} dependencies
 */
function computeCacheKey(unit, dependencies) {
    const hash = createHash("sha256").update(configuration + getOptions(unit).replaceAll(root, ""));
    for (const path of dependencies) hash.update(readFileSync(path, "utf8").replaceAll(root, ""));
    return hash.digest("hex");
}

const uncheckedFiles = new Set(files.map((file) => resolve(file)));
const requestedFiles = new Set(uncheckedFiles);
const counts = { checked: 0, cached: 0, failed: 0 };

/** @param {CompileCommand} unit */
async function checkUnit(unit) {
    const dependencies = await listDependencies(unit);
    if (!dependencies.some((path) => requestedFiles.has(path))) return;
    for (const path of dependencies) uncheckedFiles.delete(path);
    const stampFile = join(cacheDirectory, computeCacheKey(unit, dependencies));
    if (existsSync(stampFile)) {
        ++counts.cached;
        return;
    }
    const command = `clang-tidy-22 --quiet --config-file="$1" "$0" -- ${getOptions(unit)} -Wno-unknown-warning-option`;
    try {
        await runProgram("sh", ["-c", command, unit.file, resolve(".clang-tidy")], {
            cwd: unit.directory,
            maxBuffer: Number.POSITIVE_INFINITY,
        });
        writeFileSync(stampFile, "");
        ++counts.checked;
    } catch (error) {
        const { stdout, stderr } = /** @type {{ stdout: string, stderr: string }} */ (error);
        console.error(stdout || stderr);
        ++counts.failed;
    }
}

/** @type {CompileCommand[]} */
const commands = JSON.parse(readFileSync(join(buildDirectory, "compile_commands.json"), "utf8"));
// Generated sources may not exist yet, and the ThreadSanitizer test compiles the runtime a second time.
const queue = commands
    .filter(({ file }) => file.includes("/Unity/") || !file.startsWith(resolve(buildDirectory)))
    .filter(({ command }) => !command.includes("-fsanitize=thread") || command.endsWith("threads_test.cpp"))
    .values();
mkdirSync(cacheDirectory, { recursive: true });
await Promise.all(
    Array.from({ length: availableParallelism() }, async () => {
        for (const unit of queue) await checkUnit(unit);
    }),
);

for (const file of uncheckedFiles) console.error(`${file}: no translation unit contains this file`);
console.log(`clang-tidy: ${counts.checked} units checked, ${counts.cached} unchanged, ${counts.failed} with findings.`);
process.exitCode = counts.failed > 0 || uncheckedFiles.size > 0 ? 1 : 0;
