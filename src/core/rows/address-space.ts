// How much address space the process has left, and what to say when rows run out of it.
import { readFileSync } from "node:fs";
import { LimitError } from "../errors.js";

/** In bytes. Only Linux both enforces a limit and tells of it. */
export function spareAddressSpace(): number {
  try {
    const limit = /^Max address space +(\d+)/m.exec(readFileSync("/proc/self/limits", "latin1"));
    const used = limit && /^VmSize:\s+(\d+) kB/m.exec(readFileSync("/proc/self/status", "latin1"));
    return used ? Number(limit[1]) - Number(used[1]) * 1024 : Infinity;
  } catch {
    return Infinity;
  }
}

/** Node aborts the process if a thread finds no address space for its code and heap. */
export function hasRoomForThread(): boolean {
  return spareAddressSpace() >= 2 ** 31;
}

export function noAddressSpace(): LimitError {
  return new LimitError(
    "there is too little address space: Node reserves 10 GiB for rows, though it uses only what they need",
    "Raise ulimit -v to 12000000 or more. Or set NODE_OPTIONS=--disable-wasm-trap-handler, and 2000000 will do.",
  );
}

const FEWER_ROWS = "Let fewer rows wait: --sort puts files in order on disk, and a shorter --lateness holds back less.";

export function outOfMemory(limitedBy: "kernel" | "system"): LimitError {
  return limitedBy === "kernel"
    ? new LimitError(
        "there is no more memory for rows: a run can hold about 1.5 GiB of them, whatever --max-buffer allows",
        FEWER_ROWS,
      )
    : new LimitError("the system gives no more memory for rows", `${FEWER_ROWS} Or raise ulimit -v, if it is set.`);
}

export function tooManyExpressions(): LimitError {
  return new LimitError(
    "the expressions need more memory than a run has: it has room for about 16,000 of their fields, constants and operations",
    "Spread them over several runs of streamop. In --agg, a * for all fields takes no such room, as in mean(*).",
  );
}
