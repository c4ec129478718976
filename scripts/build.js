// Builds dist/, redoing only what has changed. `--quick` leaves out the type declarations, which only a package needs.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { bundle } from "./bundle.js";
import { viewerPage } from "./viewer.js";

const require = createRequire(import.meta.url);
const STAMPS = "dist/stamps.json";
// Warning 112 is about passing vectors to JavaScript, which the kernel does not do.
const KERNEL_FLAGS =
  "-O3 --runtime stub --enable simd,threads --noAssert --importMemory --sharedMemory --maximumMemory 65535 --memoryBase 1024 --use abort= --transform ./scripts/powers.js --transform ./scripts/inline.js --disableWarning 112";
const READ_BY_KERNEL = [
  "src/core/rows/layout.ts",
  "src/core/rows/column-layout.ts",
  "src/core/rows/making.ts",
  "src/core/rows/line-layout.ts",
  "src/core/rows/stamping-layout.ts",
  "src/core/rows/sort-layout.ts",
  "src/core/rows/union-layout.ts",
  "src/core/expressions/layout.ts",
  "src/core/messages/layout.ts",
  "src/core/time/abbreviations.ts",
  "src/formats/recordings/parquet/write/layout.ts",
  "src/operators/plot/layout.ts",
  "src/operators/window/layout.ts",
];
const SETTINGS = [
  "scripts/build.js",
  "scripts/bundle.js",
  "scripts/inline.js",
  "scripts/powers.js",
  "scripts/viewer.js",
  "tsconfig.json",
  "package.json",
  "package-lock.json",
];

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .sort();
const sourcesIn = (folder) => filesIn(folder).filter((name) => name.endsWith(".ts"));
const hashOf = (files) =>
  files.reduce((hash, file) => hash.update(file).update(readFileSync(file)), createHash("sha1")).digest("hex");
const moduleOf = (source, extension = ".js") => source.replace(/^src/, "dist").replace(/\.ts$/, extension);

let stamps = existsSync(STAMPS) ? JSON.parse(readFileSync(STAMPS, "utf8")) : {};
if (stamps.settings !== hashOf(SETTINGS)) {
  rmSync("dist", { recursive: true, force: true });
  stamps = { settings: hashOf(SETTINGS) };
}
mkdirSync("dist", { recursive: true });
process.on("exit", () => writeFileSync(STAMPS, JSON.stringify(stamps)));

/** Does the work unless it has been done for these files as they are. */
async function make(name, files, work) {
  const hash = hashOf(files);
  if (stamps[name] === hash) return;
  delete stamps[name];
  await work();
  stamps[name] = hash;
}

function node(...args) {
  return new Promise((resolve) => {
    execFile(process.execPath, args, (error, stdout, stderr) => {
      if (!error) return resolve();
      console.error(stdout + stderr);
      process.exit(1);
    });
  });
}

function tool(name, program, args) {
  return node(join(dirname(require.resolve(`${name}/package.json`)), program), ...args.split(" "));
}

function javaScriptOf(source) {
  const { compilerOptions } = JSON.parse(readFileSync("tsconfig.json", "utf8"));
  const options = { compilerOptions: { ...compilerOptions, module: "ESNext", removeComments: true } };
  return require("typescript").transpileModule(readFileSync(source, "utf8"), options).outputText;
}

function transpile(source) {
  mkdirSync(dirname(moduleOf(source)), { recursive: true });
  writeFileSync(moduleOf(source), javaScriptOf(source));
}

const sources = sourcesIn("src");
for (const gone of Object.keys(stamps).filter((name) => name.startsWith("src") && !sources.includes(name))) {
  for (const extension of [".js", ".d.ts"]) rmSync(moduleOf(gone, extension), { force: true });
  delete stamps[gone];
}

const others = [
  make("kernel", [...sourcesIn("kernel"), ...READ_BY_KERNEL], () =>
    tool("assemblyscript", "bin/asc.js", `kernel/index.ts -o dist/kernel.wasm ${KERNEL_FLAGS}`),
  ),
  process.argv.includes("--quick") ||
    make("types", sources, () => tool("typescript", "bin/tsc", "--emitDeclarationOnly")),
];
for (const source of sources) await make(source, [source], () => transpile(source));
await make("bundles", sources, bundle);
await make("viewer", [...filesIn("viewer"), ...sourcesIn("src/outputs/figure"), "src/core/time/ticks.ts"], async () =>
  writeFileSync("dist/viewer.html", await viewerPage(javaScriptOf)),
);
await Promise.all(others);
await make("command", [...sources, "scripts/cache-code.js", "bin/streamop.cjs"], async () => {
  await node("scripts/cache-code.js");
  const { manPage } = await import("../dist/cli/manuals.js");
  writeFileSync("dist/streamop.1", manPage());
});
