import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";

const PATIENCE_MILLISECONDS = 30_000;
const running = new Set();
process.on("exit", () => running.forEach((child) => child.kill("SIGKILL")));

/** Waits until `holds()` is true. `describe` tells how things stand if it never is. */
export async function until(holds, describe = () => String(holds)) {
  const deadline = Date.now() + PATIENCE_MILLISECONDS;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`gave up waiting: ${describe()}`);
    await delay(3);
  }
}

/** Gathers what a process writes while it runs. `ended` gives the same, with its `status` and `signal`. */
export function watch(child) {
  running.add(child);
  const seen = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name]?.setEncoding("utf8").on("data", (text) => (seen[name] += text));
  child.stdin?.on("error", () => undefined);
  const ended = new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (status, signal) => {
      running.delete(child);
      resolve({ ...seen, status, signal });
    });
  });
  return {
    child,
    seen,
    ended,
    send: (text) => child.stdin.write(text),
    shows: (text, stream = "stdout") =>
      until(
        () => seen[stream].includes(text),
        () => `for ${JSON.stringify(text)} in ${JSON.stringify(seen).slice(0, 2000)}`,
      ),
    end(text) {
      child.stdin.end(text);
      return ended;
    },
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return ended;
    },
  };
}

export function makeFifos(folder, ...names) {
  execFileSync("mkfifo", names.map(folder.path));
}

/** A file's text, which is empty until the file is made. */
export function textOf(folder, name) {
  return existsSync(folder.path(name)) ? folder.read(name) : "";
}
