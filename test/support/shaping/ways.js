// The ways in which one log can reach a command. STREAMOP_EFFORT=20 runs more cases, and STREAMOP_SEED other ones.
import { existsSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { expect } from "chai";
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { makeThresholdsTiny, THRESHOLDS } from "../../../dist/core/thresholds.js";
import { LossError, run } from "../../../dist/index.js";
import { folderWith, TINY_ENVIRONMENT } from "../command.js";
import { watch } from "../live.js";

const EFFORT = Number(process.env.STREAMOP_EFFORT ?? 1);
const SEED = Number(process.env.STREAMOP_SEED ?? 1);

async function runIn(folder, [command, ...flags], isTiny) {
  const usual = { ...THRESHOLDS };
  if (isTiny) makeThresholdsTiny();
  const args = [command, folder.path("log"), ...flags, "--jobs=1", "-o", folder.path("out")];
  try {
    return await run(args, { onWarning: () => undefined });
  } catch (error) {
    // A run that happens to get mostly late rows says so.
    if (error instanceof LossError) return error.stats;
    throw error;
  } finally {
    Object.assign(THRESHOLDS, usual);
  }
}

async function inRuns(folder, args, bytes, cuts) {
  const state = ["--state", folder.path("state")];
  for (const [round, cut] of cuts.entries()) {
    folder.write("log", bytes.subarray(0, cut));
    const { ports } = await runIn(folder, [...args, ...state], (cut + round) % 2 === 0);
    for (const { read, used, pending, dropped } of Object.values(ports))
      expect(Object.values(dropped).reduce((sum, some) => sum + some, used + pending)).to.equal(read);
  }
  folder.write("log", bytes);
  return runIn(folder, [...args, ...state, "--finish"], false);
}

async function throughPipe(folder, args, bytes, cuts) {
  const env = TINY_ENVIRONMENT;
  const live = watch(folder.start([...args, "-o", "out", "--stats-file", "stats"], { env }));
  for (const [round, cut] of cuts.entries()) {
    live.send(bytes.subarray(cuts[round - 1] ?? 0, cut));
    await delay(60);
  }
  const { status, stderr } = await live.end(bytes.subarray(cuts.at(-1)));
  expect(status, stderr).to.be.oneOf([0, 3]);
  return JSON.parse(folder.read("stats"));
}

/** Each with its share of the cases. */
const WAYS = {
  "in one run": [1, (folder, args) => runIn(folder, args, false)],
  "in tiny batches": [1, (folder, args) => runIn(folder, args, true)],
  "cut into runs": [0.4, inRuns],
  "from a pipe in pieces": [0.02, throughPipe],
};

/** Each value is its text, so that no digit is lost. */
function recordsIn(text, isJson) {
  if (!isJson) return parse(text, { columns: true });
  const quote = (token) => (token.startsWith('"') ? token : token === "null" ? '""' : `"${token}"`);
  const lines = text.split("\n").slice(0, -1);
  return lines.map((line) => JSON.parse(line.replace(/"(?:[^"\\]|\\.)*"|[^{}:,"]+/g, quote)));
}

/** A test for each way. A case has a `log` and `args`, and `check` gets it with the records and the port's accounts. */
export function holdsEveryWay(title, count, cases, check) {
  const shares = fc.array(fc.nat(100), { minLength: 1, maxLength: 4 });
  Object.entries(WAYS).forEach(([way, [share, deliver]], number) => {
    it(`${title}, ${way}`, async function () {
      this.timeout(120_000 * EFFORT);
      const property = fc.asyncProperty(cases, shares, async (sample, percents) => {
        const bytes = Buffer.from(sample.log.text);
        const cuts = percents.map((percent) => Math.floor((bytes.length * percent) / 100)).sort((a, b) => a - b);
        const folder = folderWith({ log: bytes });
        const { ports } = await deliver(folder, sample.args, bytes, cuts);
        const output = existsSync(folder.path("out")) ? folder.read("out") : "";
        check(sample, recordsIn(output, sample.log.isJson), ports.i1);
      });
      const numRuns = Math.ceil(count * share * EFFORT);
      await fc.assert(property, { seed: SEED * 10 + number, numRuns, unbiased: true, endOnFailure: true });
    });
  });
}
