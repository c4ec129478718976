import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { StateError } from "../../core/errors.js";
import { lazy } from "../../core/lazy.js";
import { hashOf } from "../../inputs/fingerprint.js";
import { codeOf, fileError } from "../../io/failure.js";

/** Holds a state file for this process until it ends, however it ends. `path` is its real path. */
export async function lock(path: string, label: string): Promise<void> {
  try {
    await (process.platform === "linux" ? listenOn(path) : writeProcessFile(`${path}.lock`));
  } catch (error) {
    if (codeOf(error) !== "EADDRINUSE" && codeOf(error) !== "EEXIST") throw fileError(`lock ${label}`, error);
    throw new StateError(
      `${label} is in use by another run, which has it locked`,
      "Wait for that run to end, or stop it.",
    );
  }
}

/** Node has no flock, but the system lets only one process have an abstract socket's name. */
function listenOn(path: string): Promise<void> {
  return new Promise((resolve, reject) => {
    const server = lazy("node:net").createServer((socket) => socket.destroy());
    server
      .on("error", reject)
      .listen(`\0streamop-${hashOf(path)}`, resolve)
      .unref();
  });
}

export function writeProcessFile(path: string): Promise<void> {
  if (isStale(path)) rmSync(path);
  writeFileSync(path, String(process.pid), { flag: "wx" });
  process.on("exit", () => {
    rmSync(path, { force: true });
  });
  return Promise.resolve();
}

function isStale(path: string): boolean {
  try {
    process.kill(Number(readFileSync(path, "utf8")), 0);
    return false;
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}
