// Node's stream for a pipe takes a tenth of a short run to load. So the command writes to the pipe itself until it is first full.
import { constants, fstatSync, openSync, writeSync } from "node:fs";
import type { StandardWriter } from "../io/stream-targets.js";
import { writeStandard } from "./terminal.js";

export function directWriter(): StandardWriter {
  let pipe: number | undefined;
  let isFirst = true;
  return (descriptor, bytes, done) => {
    if (descriptor === 1) {
      try {
        if (isFirst) {
          isFirst = false;
          pipe = reopenPipe();
        }
        while (pipe !== undefined && bytes.length > 0) bytes = bytes.subarray(writeSync(pipe, bytes));
      } catch {
        // The stream waits for room, or meets the same error and reports it.
        pipe = undefined;
      }
    }
    if (bytes.length > 0) writeStandard(descriptor, bytes, done);
    else done();
  };
}

/** A write that blocked would keep signals from being heard. Only Linux gives a second descriptor with flags of its own. */
function reopenPipe(): number | undefined {
  if (process.platform !== "linux" || !fstatSync(1).isFIFO()) return undefined;
  return openSync("/proc/self/fd/1", constants.O_WRONLY | constants.O_NONBLOCK);
}
