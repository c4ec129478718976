// Runs the command so that its main thread leaves every partition that it can to one other. Then it prints the processor time
// of the main thread, of those that write, and of the process, in milliseconds. It needs Linux.
const { readdirSync, readFileSync, statSync, writeSync } = require("node:fs");
const { load } = require("../bin/streamop.cjs");

/** A thread that writes results writes more than this. The others only wake each other. */
const LEAST_WRITTEN = 1 << 16;

const about = (thread, name) => readFileSync(`/proc/self/task/${thread}/${name}`, "utf8");
const millisecondsOf = (thread) => about(thread, "schedstat").split(" ")[0] / 1e6;
const hasWritten = (thread) => /wchar: (\d+)/.exec(about(thread, "io"))[1] > LEAST_WRITTEN;

const args = process.argv.slice(2);
const bytes = args.filter((arg) => arg.endsWith(".csv")).reduce((sum, path) => sum + statSync(path).size, 0);
const { main, THRESHOLDS } = load();
Object.assign(THRESHOLDS, { bytesForThread: bytes / 2, costOfTaking: 100, threadHeadStart: 1 });
process.on("exit", () => {
  const { system, user } = process.cpuUsage();
  const writers = readdirSync("/proc/self/task").filter(
    (thread) => Number(thread) !== process.pid && hasWritten(thread),
  );
  const writing = writers.reduce((sum, thread) => sum + millisecondsOf(thread), 0);
  writeSync(2, `${millisecondsOf(process.pid)} ${writing} ${(system + user) / 1e3}\n`);
});
main(args);
