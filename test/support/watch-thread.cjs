// Loaded with --require. It leaves a file named `started` when a thread is started, `scanned` when that scans, and
// `piped` when it is asked to read standard input.
const { writeFileSync } = require("node:fs");
const { isMainThread, parentPort, workerData } = require("node:worker_threads");

if (isMainThread) process.on("worker", () => writeFileSync("started", ""));
else if (!workerData) parentPort.once("message", () => writeFileSync("piped", ""));
else {
  const { Instance } = WebAssembly;
  let hasScanned = false;
  const watched = (scan) => (scanner) => {
    if (!hasScanned) writeFileSync("scanned", "");
    hasScanned = true;
    return scan(scanner);
  };
  WebAssembly.Instance = function (...parts) {
    const { exports } = new Instance(...parts);
    return { exports: { ...exports, scanTable: watched(exports.scanTable), scanJson: watched(exports.scanJson) } };
  };
}
