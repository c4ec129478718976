// Runs the commonest kinds of command on small inputs, and saves the code that V8 compiled for them.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import v8 from "node:v8";
import command from "../bin/streamop.cjs";

const ON_ONE_THREAD = [
  "join fixtures/imu.csv fixtures/battery.ndjson --match backward then select --add g=ax*2 --where g>-99 then window --every 1s then demux --route g>0",
  "demux fixtures/messages.ndjson --ports 3",
  "select fixtures/oven.csv --where temp>80",
];
const IN_PARTITIONS = ["join a=TABLE b=TABLE", "demux TABLE", "window TABLE --every 10"];
const SMALL_PARTITIONS = { bytesForThread: 1 << 12, partitionBytes: 1 << 12, warmUpBytes: 1 << 9, threadHeadStart: 1 };
const ROWS = 2000;

const folder = mkdtempSync(join(tmpdir(), "streamop-build-"));
const table = join(folder, "table.csv");
const { exit } = process;
process.on("exit", () => rmSync(folder, { recursive: true }));
// The command ends by exiting, but here another is to follow.
process.exit = (code) => code && exit(code);
writeFileSync(table, `time,value,c1\n${Array.from({ length: ROWS }, (_, time) => `${time},1.5,1\n`).join("")}`);

const { setFlagsFromString } = v8;
// A cache is accepted only with the flags that it was made with, and a long run changes one.
v8.setFlagsFromString = () => undefined;
rmSync(command.cache, { force: true });
const { script, main, THRESHOLDS } = command.load();

async function run(line) {
  const args = line.split(" ").map((arg) => arg.replace("TABLE", () => table));
  await main([...args, "--jobs", "2", "-o", join(folder, "out"), "--quiet"]);
}

// The cache marks what the baseline compiler has had, and every later run would compile that again at its first call.
const versionTag = v8.cachedDataVersionTag();
setFlagsFromString("--no-sparkplug");
// The tag covers the flags, so it stays the same where that compiler is off by default.
const hadBaseline = v8.cachedDataVersionTag() !== versionTag;
for (const line of ON_ONE_THREAD) await run(line);
Object.assign(THRESHOLDS, SMALL_PARTITIONS);
for (const line of IN_PARTITIONS) await run(line);
if (hadBaseline) setFlagsFromString("--sparkplug");
writeFileSync(command.cache, script.createCachedData());
exit(0);
