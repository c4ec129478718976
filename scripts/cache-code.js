// Runs a small join, and saves the code that V8 compiled for it.
import { rmSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import command from "../bin/streamop.cjs";

rmSync(command.cache, { force: true });
const { script, main } = command.load();
process.on("exit", () => writeFileSync(command.cache, script.createCachedData()));
await main(["join", "fixtures/imu.csv", "fixtures/battery.ndjson", "--match", "backward", "-o", devNull, "--quiet"]);
