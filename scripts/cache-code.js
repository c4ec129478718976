// Runs a small join, and saves the code that V8 compiled for it.
import { writeFileSync } from "node:fs";
import { devNull } from "node:os";
import command from "../bin/streamop.cjs";

const { script, main } = command.load();
process.on("exit", () => writeFileSync(command.cache, script.createCachedData()));
await main(["join", "fixtures/imu.csv", "fixtures/battery.ndjson", "--match", "backward", "-o", devNull, "--quiet"]);
