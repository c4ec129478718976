// Builds dist/: the kernel, the modules and their types, the command as one file, and the man page.
import { execFile } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { rollup } from "rollup";

const require = createRequire(import.meta.url);
const KERNEL_FLAGS =
  "-O3 --runtime stub --enable simd,threads --noAssert --importMemory --sharedMemory --maximumMemory 65535 --memoryBase 1024 --use abort= --transform ./scripts/inline.js";

function run(name, program, args) {
  const path = join(dirname(require.resolve(`${name}/package.json`)), program);
  return promisify(execFile)(process.execPath, [path, ...args]).catch(({ stdout, stderr }) => {
    console.error(stdout + stderr);
    process.exit(1);
  });
}

rmSync("dist", { recursive: true, force: true });
await Promise.all([
  // Warning 112 is about passing vectors to JavaScript, which the kernel does not do.
  run(
    "assemblyscript",
    "bin/asc.js",
    `kernel/index.ts -o dist/kernel.wasm ${KERNEL_FLAGS} --disableWarning 112`.split(" "),
  ),
  run("typescript", "bin/tsc", []),
]);

// Loading a hundred modules one by one would double the start-up time, and V8 folds no constant that a module exports.
for (const [input, name] of [
  ["cli/main.js", "main"],
  ["decode/scan-thread.js", "scan-thread"],
]) {
  const bundle = await rollup({ input: `dist/${input}`, external: [/^node:/, "commander"] });
  await bundle.write({ file: `dist/command/${name}.cjs`, format: "cjs" });
}

await promisify(execFile)(process.execPath, ["scripts/cache-code.js"]);

const { manPage } = await import("../dist/cli/manuals.js");
writeFileSync("dist/streamop.1", manPage());
