// A chain against the shell pipe of its steps. STREAMOP_EFFORT=20 runs the long form, and STREAMOP_SEED other cases.
import { expect } from "chai";
import fc from "fast-check";
import { existsSync, watch as watchFolder } from "node:fs";
import { ENVIRONMENT, folderWith, lines, TINY_ENVIRONMENT } from "../support/command.js";
import { watch } from "../support/live.js";

const EFFORT = Number(process.env.STREAMOP_EFFORT ?? 1);
const SEED = Number(process.env.STREAMOP_SEED ?? 1);

// In step 2, IN is what step 1 writes, and FILE the log f2, whose fields are key2, level2 and on2.
const STEPS = [
  "join IN FILE",
  "join IN FILE --how outer --duplicates keep",
  "join IN FILE --match backward --how left --lateness 3",
  "join FILE IN --match nearest --tolerance 2",
  "join IN FILE --every 3 --match backward --output-format csv",
  "merge IN FILE",
  "merge FILE IN --lateness 2 --output-format ndjson",
  "merge IN --since 4 --output-format tsv",
  "demux IN --control FILE --hold --route up=onN --otherwise down --duplicates keep",
  "demux IN --route late=time>9 -o late=-",
  "demux IN --route none=time<-9 -o none=-",
];

const row = fc.record({
  step: fc.constantFrom(1, 1, 2, 3, 0, -2),
  key: fc.constantFrom("x", "zoë", "a, b", 'a "b"\nc', ""),
  level: fc.nat(99).map((tenths) => tenths / 10),
  on: fc.boolean(),
});
const log = fc.record({
  rows: fc.array(row, { minLength: 3, maxLength: 25, size: "max" }),
  isJson: fc.boolean(),
  cuts: fc.array(fc.nat(100), { minLength: 2, maxLength: 2 }).map((cuts) => cuts.toSorted((a, b) => a - b)),
});
const chain = fc.record({
  steps: fc.array(fc.constantFrom(...STEPS), { minLength: 2, maxLength: 3 }),
  logs: fc.array(log, { minLength: 4, maxLength: 4 }),
  isTiny: fc.boolean(),
});
const samples = (count, seed) => fc.sample(chain, { seed: SEED * 10 + seed, numRuns: count * EFFORT, unbiased: true });

function bytesOf({ rows, isJson }, number, repeats) {
  let newest = 0;
  const records = Array.from({ length: rows.length * repeats }, (_, index) => {
    const { step, key, level, on } = rows[index % rows.length];
    // A rising start keeps a file from being taken for newest-first.
    const change = index % rows.length < 3 ? 2 : step;
    newest += Math.max(change, 0);
    return {
      time: newest + Math.min(change, 0),
      [`key${number}`]: key,
      [`level${number}`]: level,
      [`on${number}`]: on,
    };
  });
  if (isJson) return Buffer.from(records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  const cellOf = (value) => (/[",]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);
  const table = [Object.keys(records[0]), ...records.map(Object.values)];
  return Buffer.from(table.map((cells) => lines(cells.map(cellOf).join())).join(""));
}

/** The files, the chain's arguments, and what the pipe writes. */
function prepare({ steps, logs, isTiny }, repeats = 1) {
  const files = Object.fromEntries(logs.map((one, number) => [`f${number}`, bytesOf(one, number, repeats)]));
  const spelt = steps.map((step, index) =>
    step
      .replace("IN", index === 0 ? "f0" : "-")
      .replace("FILE", `f${index + 1}`)
      .replace("onN", `on${index + 1}`)
      .concat(" --quiet"),
  );
  const folder = folderWith(files);
  const piped = folder.shell(spelt.map((step) => `streamop ${step.replace(/\S*[<>]\S*/, "'$&'")}`).join(" | "));
  const args = spelt.map((step) => step.replace(/^(\w+) - /, "$1 ")).join(" then ");
  return { files, folder, piped, args, env: isTiny ? TINY_ENVIRONMENT : ENVIRONMENT };
}

/** The last step writes to a file that a state can cut back. */
const withState = (args) =>
  `${args.replace(/ -o \w+=-(?= --quiet$)|$/, (port) => port.replace(/-$/, "out") || " -o out")} --state state`;

/** The moment is counted in changes to the state file, so that it falls within the run on a machine of any speed. */
async function runAndKill(folder, args, env, { changes, signal }) {
  const run = watch(folder.start(args, { env: { ...env, STREAMOP_CHECKPOINT_MS: "0" } }));
  const watcher = watchFolder(folder.path(), (_, name) => {
    if (name.startsWith("state") && changes-- === 0) run.child.kill(signal);
  });
  const { status, stderr } = await run.ended.finally(() => watcher.close());
  expect(status, stderr).to.be.oneOf([null, 0, 3, 143]);
}

describe("a chain gives the bytes of a shell pipe", function () {
  this.timeout(120_000);

  for (const sample of samples(6, 1)) {
    it(`in one run, and cut into three: ${sample.steps.join(" then ")}`, () => {
      const { files, folder, piped, args, env } = prepare(sample);
      const whole = folder.run(`${args} --stats-file whole`, { env });
      expect(whole.status, whole.stderr + piped.stderr).to.equal(piped.status);
      if (piped.status !== 0) return;
      expect(whole.stdout).to.equal(piped.stdout);
      for (const round of [0, 1, 2]) {
        Object.entries(files).forEach(([name, bytes], number) => {
          folder.write(name, bytes.subarray(0, (bytes.length * (sample.logs[number].cuts[round] ?? 100)) / 100));
        });
        const run = folder.run(withState(args) + (round === 2 ? " --finish --stats-file cut" : ""), { env });
        // A run that happens to get mostly late rows says so.
        expect(run.status, `run ${round + 1}: ${run.stderr}`).to.be.oneOf([0, 3]);
      }
      expect(folder.read("out")).to.equal(piped.stdout);
      expect(folder.read("cut")).to.equal(folder.read("whole"));
    });
  }

  samples(2, 2).forEach((sample, index) => {
    it(`when it is killed: ${sample.steps.join(" then ")}`, async () => {
      const { folder, piped, args, env } = prepare(sample, sample.isTiny ? 30 : 1000);
      const command = `${withState(args)} --finish --stats-file stats`;
      if (piped.status !== 0) return void expect(folder.run(command).status).to.equal(piped.status);
      const isFinished = () => existsSync(folder.path("stats")) && !existsSync(folder.path("state"));
      const moment = fc.record({ changes: fc.nat(24), signal: fc.constantFrom("SIGKILL", "SIGKILL", "SIGTERM") });
      for (const kill of fc.sample(moment, { seed: SEED + index, numRuns: 4, unbiased: true }))
        if (!isFinished()) await runAndKill(folder, command, env, kill);
      if (!isFinished()) expect(folder.run(command, { env })).to.include({ status: 0, stderr: "" });
      expect(folder.read("out") === piped.stdout).to.equal(true);
    });
  });
});
