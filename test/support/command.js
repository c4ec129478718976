import { spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const COMMAND = join(ROOT, "bin/streamop.cjs");

const scratch = mkdtempSync(join(tmpdir(), "streamop-test-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
writeFileSync(join(scratch, "streamop"), `#!/bin/sh\nexec '${process.execPath}' '${COMMAND}' "$@"\n`, { mode: 0o755 });

// Loading extra certificates would triple the time that each run takes to start.
export const ENVIRONMENT = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, PATH: `${scratch}:${process.env.PATH}` };

/** Small inputs then reach the threads, partitions and fast paths that large ones do. */
export const TINY_ENVIRONMENT = { ...ENVIRONMENT, STREAMOP_TINY_THRESHOLDS: "1" };

/** A new folder with these files in it, in which the real command can be run. */
export function folderWith(files = {}) {
  const cwd = mkdtempSync(join(scratch, "case-"));
  const settings = { cwd, env: ENVIRONMENT, encoding: "utf8", maxBuffer: 1 << 28, timeout: 100_000 };
  const folder = {
    path: (name = "") => join(cwd, name),
    read: (name) => readFileSync(join(cwd, name), "utf8"),
    write(name, content) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), content);
    },
    /** Gives `{ status, stdout, stderr }`. Arguments are a list, or one text to split at spaces. */
    run: (args, options) => spawnSync(process.execPath, [COMMAND, ...listOf(args)], { ...settings, ...options }),
    start: (args, options) =>
      spawn(process.execPath, [COMMAND, ...listOf(args)], { cwd, env: ENVIRONMENT, ...options }),
    /** Runs a bash script, with `streamop` on its path. */
    shell: (script, options) => spawnSync("bash", ["-o", "pipefail", "-c", script], { ...settings, ...options }),
  };
  for (const [name, content] of Object.entries(files)) folder.write(name, content);
  return folder;
}

/** The text of these lines, each ended. */
export function lines(...texts) {
  return texts.map((text) => `${text}\n`).join("");
}

/** The text of so many lines, each made from its number and ended. */
export function each(count, line) {
  return Array.from({ length: count }, (_, row) => `${line(row)}\n`).join("");
}

function listOf(args) {
  return Array.isArray(args) ? args : args.split(" ");
}
