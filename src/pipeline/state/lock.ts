// Node has no flock, but the system lets only one process listen on a socket, and frees it however that process ends.
import { rmSync } from "node:fs";
import type { Server } from "node:net";
import { platform } from "node:os";
import { StateError } from "../../core/errors.js";
import { lazy } from "../../core/lazy.js";
import { hashOf } from "../../inputs/fingerprint.js";
import { codeOf, fileError } from "../../io/failure.js";

/** Holds a state file, by its real path. Returns the way to let it go. */
export async function lock(path: string, label: string, system = platform()): Promise<() => Promise<void>> {
  const name = `streamop-${hashOf(path)}`;
  const address = system === "linux" ? `\0${name}` : system === "win32" ? `\\\\.\\pipe\\${name}` : `/tmp/${name}`;
  try {
    // Elsewhere a socket is a file, which outlives a process that was killed.
    if (address.startsWith("/") && !(await isAnswered(address))) rmSync(address, { force: true });
    const server = await listenOn(address);
    return () =>
      new Promise((resolve) =>
        server.close(() => {
          resolve();
        }),
      );
  } catch (error) {
    if (codeOf(error) !== "EADDRINUSE") throw fileError(`lock ${label}`, error);
    throw new StateError(
      `${label} is in use by another run, which has it locked`,
      "Wait for that run to end, or stop it.",
    );
  }
}

function listenOn(address: string): Promise<Server> {
  return new Promise((resolve, reject) => {
    const server = lazy("node:net").createServer((socket) => socket.destroy());
    server
      .on("error", reject)
      .listen(address, () => {
        resolve(server);
      })
      .unref();
  });
}

function isAnswered(address: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = lazy("node:net").connect(address);
    socket
      .on("connect", () => {
        socket.destroy();
        resolve(true);
      })
      .on("error", () => {
        resolve(false);
      });
  });
}
