// Runs the command so that its main thread leaves every partition that it can to another, and then prints the processor
// time of that thread and of the process, in milliseconds. It needs Linux.
const { readFileSync, writeSync } = require("node:fs");
const { load } = require("../bin/streamop.cjs");

const { main, THRESHOLDS } = load();
Object.assign(THRESHOLDS, { costOfTaking: 100, threadHeadStart: 1 });
process.on("exit", () => {
  const { system, user } = process.cpuUsage();
  const [nanoseconds] = readFileSync("/proc/thread-self/schedstat", "utf8").split(" ");
  writeSync(2, `${nanoseconds / 1e6} ${(system + user) / 1e3}\n`);
});
main(process.argv.slice(2));
