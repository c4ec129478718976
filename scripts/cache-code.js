// Runs a small chain, and saves the code that V8 compiled for it.
import { rmSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import v8 from "node:v8";
import command from "../bin/streamop.cjs";

const CHAIN =
  "join fixtures/imu.csv fixtures/battery.ndjson --match backward then select --add g=ax*2 --where g>-99 then window --every 1s then demux --route g>0";

// A cache is accepted only with the flags that it was made with, and a long run changes one.
v8.setFlagsFromString = () => undefined;
rmSync(command.cache, { force: true });
const { script, main } = command.load();
process.on("exit", () => writeFileSync(command.cache, script.createCachedData()));
await main([...CHAIN.split(" "), "-o", devNull, "--quiet"]);
