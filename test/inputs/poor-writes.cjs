// Preloaded into the command. Its writes to a position are short, and the third on the second thread fails.
const fs = require("node:fs");
const { isMainThread } = require("node:worker_threads");

const { writeSync } = fs;
let count = 0;

fs.writeSync = (descriptor, bytes, offset, length, position) => {
  if (typeof position !== "number") return writeSync(descriptor, bytes, offset, length, position);
  if (!isMainThread && ++count === 3) {
    fs.writeFileSync("failed", "");
    throw Object.assign(new Error("no space left on device"), { code: "ENOSPC", syscall: "write" });
  }
  return writeSync(descriptor, bytes, offset, Math.min(length, 100), position);
};
