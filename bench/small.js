// Where the cost is in the call and not in the bytes: starting the command, and the library's message-by-message API.
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Demultiplexer, makeNumberJoin } from "../dist/index.js";
import { COMMAND, ENVIRONMENT } from "./measure.js";

const STARTS = 41;

export function startup({ folder }) {
  const path = join(folder, "ten-lines.csv");
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, `time,value,c1\n${Array.from({ length: 9 }, (_, time) => `${time},1.5,1\n`).join("")}`);
  const time = (args) => {
    const start = performance.now();
    spawnSync(process.execPath, args, { env: ENVIRONMENT });
    return performance.now() - start;
  };
  const extras = Array.from({ length: STARTS }, () => time([COMMAND, "demux", path]) - time(["-e", "0"]));
  console.log(
    `a ten-line input: ${extras.sort((left, right) => left - right)[STARTS >> 1].toFixed(0)} ms more than node -e 0`,
  );
}

export function library({ rows }) {
  const joiner = makeNumberJoin("join", 2);
  const demux = new Demultiplexer("demux", 1);
  const feeds = [
    [joiner, (time) => joiner.receiveData({ time, value: 2 }, 1)],
    [demux, (time) => demux.receiveControl({ time, value: true }, 0)],
  ];
  for (const [operator, feedSecond] of feeds) {
    const times = Math.ceil(rows / 5);
    const start = performance.now();
    let results = 0;
    for (let time = 0; time < times; time++) {
      operator.receiveData({ time, value: 1 }, 0);
      feedSecond(time);
      results += operator.execute()[0].length;
    }
    if (results !== times) throw new Error(`${operator.id} gave ${results} results for ${times} times`);
    const millions = (times * 2) / (performance.now() - start) / 1000;
    console.log(`library ${operator.id}, executed at each time: ${millions.toFixed(1)} million messages a second`);
  }
}
