// V8 optimises any function that has run a few hundred times, and does so again in each thread. With the work on rows in the
// kernel, most of them run once for a batch, and to compile them costs more than it saves.
import { lazy } from "../core/lazy.js";
import { uptime } from "../core/uptime.js";
import type { Run } from "../pipeline/run.js";

/** Ten times V8's own. What runs for each row still gets there within milliseconds. */
const BYTECODE_BUDGET = 1_320_000;
/** A shorter run is not worth it, unless it has threads, from which the compiler would take a core. */
const LEAST_MILLISECONDS = 150;
const POLL_MILLISECONDS = 5;

export function optimiseLess(run: Run): void {
  // Later versions have other flags, and a cheaper compiler for such functions.
  if (!process.versions.v8.startsWith("11.")) return;
  const due = uptime() + LEAST_MILLISECONDS;
  const timer = setInterval(() => {
    const { threads } = run;
    // Once a flag is changed, no cache of compiled code is accepted.
    if (threads === "starting" || (threads === "none" && uptime() < due)) return;
    clearInterval(timer);
    lazy("node:v8").setFlagsFromString(`--interrupt-budget=${BYTECODE_BUDGET}`);
  }, POLL_MILLISECONDS).unref();
}
