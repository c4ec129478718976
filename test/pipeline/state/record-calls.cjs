// Preloaded into the command. Lists in calls.log what it writes, syncs and renames, in order.
const fs = require("node:fs");
const { basename } = require("node:path");

const { openSync, writeSync } = fs;
const log = openSync("calls.log", "w");
const names = new Map();

fs.openSync = (path, ...rest) => {
  const descriptor = openSync(path, ...rest);
  names.set(descriptor, basename(String(path)));
  return descriptor;
};

const CALLS = {
  write: "write",
  writeSync: "write",
  writeFileSync: "write",
  fsyncSync: "sync",
  fdatasyncSync: "sync",
  renameSync: "rename",
  rmSync: "remove",
};
for (const [call, kind] of Object.entries(CALLS)) {
  const original = fs[call];
  fs[call] = (file, ...rest) => {
    writeSync(log, `${kind} ${names.get(file) ?? basename(String(file))}\n`);
    return original(file, ...rest);
  };
}
require("node:module").syncBuiltinESMExports();
