// Bundles the command and its threads. Loading a hundred modules one by one would double the start-up time, and V8 folds no
// constant that a module exports.
import { mkdirSync, writeFileSync } from "node:fs";

const BUNDLES = {
  main: "cli/main.js",
  "second-thread": "core/second-thread/worker.js",
  "pipe-thread": "io/pipes/worker.js",
};
/** The command's bundle is one function, for `bin/streamop.cjs` to call. */
const WRAPPER = { banner: "(function (exports, require, __filename) {", footer: "})" };

/** A bundle has a `require` already, and Node's module for making one is slow to load. */
const ownRequire = {
  name: "own-require",
  resolveId: (id) => (id === "node:module" ? "\0module" : null),
  load: (id) => (id === "\0module" ? "export const createRequire = () => require;" : null),
};

const isExternal = (id) => !/^[./\0]|^dist|^node:module$/.test(id);

/** Plain ASCII needs no decoding, and half the memory. */
function inAscii(code) {
  return code.replace(/[^\0-\x7f]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export async function bundle() {
  const { rollup } = await import("rollup");
  mkdirSync("dist/command", { recursive: true });
  for (const [name, input] of Object.entries(BUNDLES)) {
    const isMain = name === "main";
    const settings = { input: `dist/${input}`, external: isExternal, plugins: [ownRequire], treeshake: !isMain };
    const [{ code }] = (await (await rollup(settings)).generate({ format: "cjs", ...(isMain && WRAPPER) })).output;
    writeFileSync(`dist/command/${name}.cjs`, inAscii(code));
  }
}
