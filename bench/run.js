// usage: npm run bench -- [PART ...] [--rows N] [--runs N] [--only TEXT] [--folder DIR]
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { features, sort } from "./features.js";
import { endurance, latency } from "./live.js";
import { peers } from "./peers.js";
import { recordings } from "./recordings.js";
import { serial } from "./serial.js";
import { library, startup } from "./small.js";

const PARTS = { peers, serial, features, recordings, startup, library, latency, endurance, sort };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rows: { type: "string", default: "5000000" },
    runs: { type: "string", default: "5" },
    only: { type: "string", default: "" },
    folder: { type: "string" },
  },
});
const unknown = positionals.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) {
  console.error(`There is no part "${unknown}". The parts are ${Object.keys(PARTS).join(", ")}.`);
  process.exit(2);
}

const folder = values.folder ?? join(tmpdir(), `streamop-bench-${values.rows}`);
const settings = { folder, rows: Number(values.rows), runs: Number(values.runs), only: values.only };
console.log(`Inputs are kept in ${folder}.`);
for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
  console.log(`\n## ${name}\n`);
  await PARTS[name](settings);
}
