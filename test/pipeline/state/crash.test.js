// STREAMOP_CRASH_KILLS=4000 runs the long form.
import { expect } from "chai";
import fc from "fast-check";
import { existsSync, readdirSync, readFileSync, watch as watchFolder } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { ENVIRONMENT, folderWith } from "../../support/command.js";
import { watch } from "../../support/live.js";

const KILLS = Number(process.env.STREAMOP_CRASH_KILLS ?? 20);
const ROWS = 40_000;
// A small buffer makes for small steps, and so for many places at which a checkpoint can fall.
const COMMON = "--max-buffer 256k --on-error skip --rejects out/rejects --stats-file stats.json --quiet";
const COMMANDS = [
  "join a.csv b.ndjson --match nearest --tolerance 2 --how left --lateness 3 -o out/joined.csv",
  "demux a.csv --split-by key --out-dir out --output-format ndjson",
  "demux a.csv --control b.ndjson --hold --route up=on --otherwise down --out-dir out",
  "select part-* --by key --time-unit s --add mean=moving_mean(level,1m) then window --every 10s --by key --out-dir out --out-name %d-%H.csv.gz",
];

const rows = (count, spell) => Array.from({ length: count }, (_, index) => `${spell(index)}\n`).join("");
const timeOf = (index) => (index % 997 === 996 ? "9x" : index * 2 - (index % 89 === 88 ? 7 : 0));
const FILES = {
  "a.csv": `time,key,level\n${rows(ROWS, (index) => `${timeOf(index)},k${Math.floor(index / 4000) + (index % 3)},${index}.50`)}`,
  "b.ndjson": rows(ROWS / 2, (index) => `{"time":${index * 4 + (index % 3)},"on":${index % 5 < 2}}`),
  "out/.keep": "",
};
FILES["part-old.gz"] = gzipSync(FILES["a.csv"].replace(/^30000,[^]*/m, ""));
FILES["part-new"] = FILES["a.csv"].replace(/\n[^]*?\n(?=30000,)/, "\n");

function resultsOf(folder) {
  const names = readdirSync(folder.path("out")).map((name) => `out/${name}`);
  return new Map(
    names.map((name) => [name, (name.endsWith(".gz") ? gunzipSync : Buffer.from)(readFileSync(folder.path(name)))]),
  );
}

/** Moments are counted in what the run does to its state file, so that they fall within it on a machine of any speed. */
async function runAndKill(folder, args, { changes, delay }) {
  const run = watch(folder.start(args, { env: { ...ENVIRONMENT, STREAMOP_CHECKPOINT_MS: "0" } }));
  const kill = () => run.child.kill("SIGKILL");
  const watcher = watchFolder(folder.path(), (_, name) => {
    if (!name.startsWith("state") || changes-- !== 0) return;
    if (delay === 0) kill();
    else setTimeout(kill, delay);
  });
  const { status, signal, stderr } = await run.ended.finally(() => watcher.close());
  if (!signal) expect(status, stderr).to.equal(0);
  return signal !== null;
}

describe("a run with --state that is killed", function () {
  this.timeout(Math.max(120_000, KILLS * 3000));
  const tally = { kills: 0, inCheckpoint: 0 };
  after(() => process.env.STREAMOP_CRASH_KILLS && console.log(tally));

  COMMANDS.forEach((command, index) => {
    it(`ends with the bytes of an undisturbed run: ${command}`, async () => {
      const undisturbed = folderWith(FILES);
      expect(undisturbed.run(`${command} ${COMMON}`)).to.include({ status: 0, stderr: "" });
      const expected = resultsOf(undisturbed);
      const args = `${command} ${COMMON} --state state --finish`;
      const moment = fc.record({ changes: fc.nat(11), delay: fc.oneof(fc.constant(0), fc.nat(25)) });
      const moments = fc.sample(moment, { seed: index + 1, numRuns: KILLS * 20, unbiased: true });
      for (let left = Math.ceil(KILLS / COMMANDS.length); left > 0;) {
        const folder = folderWith(FILES);
        // The last things that a run does are to put its accounts in place and to remove its state.
        const isFinished = () => existsSync(folder.path("stats.json")) && !existsSync(folder.path("state"));
        while (left > 0 && !isFinished() && (await runAndKill(folder, args, moments.pop()))) {
          left--;
          tally.kills++;
          if (existsSync(folder.path("state.new"))) tally.inCheckpoint++;
        }
        if (!isFinished()) expect(folder.run(args)).to.include({ status: 0, stderr: "" });
        const results = resultsOf(folder);
        expect([...results.keys()]).to.deep.equal([...expected.keys()]);
        expect(folder.read("stats.json")).to.equal(undisturbed.read("stats.json"));
        for (const [name, bytes] of results) expect(bytes.equals(expected.get(name)), name).to.equal(true);
        expect(readdirSync(folder.path()).sort()).to.deep.equal([
          "a.csv",
          "b.ndjson",
          "out",
          "part-new",
          "part-old.gz",
          "stats.json",
        ]);
      }
    });
  });
});
