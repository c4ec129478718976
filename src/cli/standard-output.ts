// Node's stream for a pipe takes a tenth of a short run to load. So the command writes to the pipe itself until it is first full.
import { closeSync, constants, openSync, writeSync } from "node:fs";
import type { StandardWriter } from "../io/stream-targets.js";
import { writeStandard } from "./terminal.js";

export function directWriter(): StandardWriter {
  let pipe: number | undefined;
  // A write that blocked would keep signals from being heard, and only Linux gives a second descriptor with flags of its own.
  let mayOpen = process.platform === "linux";
  return (descriptor, bytes, done) => {
    if (descriptor === 1) {
      try {
        if (mayOpen) {
          mayOpen = false;
          pipe = openSync("/proc/self/fd/1", constants.O_WRONLY | constants.O_NONBLOCK);
          // That would open the end of a pipe that is for reading too.
          writeSync(descriptor, "");
        }
        while (pipe !== undefined && bytes.length > 0) bytes = bytes.subarray(writeSync(pipe, bytes));
      } catch {
        // It is full, or broken, or a socket. The stream deals with each.
        if (pipe !== undefined) closeSync(pipe);
        pipe = undefined;
      }
    }
    if (bytes.length > 0) writeStandard(descriptor, bytes, done);
    else done();
  };
}
