import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { ENVIRONMENT, folderWith, lines, ROOT, TINY_ENVIRONMENT } from "../support/command.js";
import { expectClean, expectRefused, pass } from "../support/reading.js";

/** Shuffled, with many equal times and a few rows that are longer than the sorter's buffers. */
const ROWS = Array.from({ length: 20_000 }, (_, row) => {
  return `${((row * 7919) % 1009) - 500},${row},${"x".repeat(row % 5000 === 7 ? 70_000 : row % 50)}`;
});
const SHUFFLED = lines("time,row,text", ...ROWS);
const byTime = (left, right) => parseInt(left) - parseInt(right);
const SPILLING = "demux --route true -o o1=- --sort --duplicates keep --max-buffer 200000".split(" ");

describe("--sort", () => {
  it("is stable, in memory and through temporary files", () => {
    const sorted = lines("time,row,text", ...ROWS.toSorted(byTime));
    const tiny = { ...ENVIRONMENT, STREAMOP_TINY_THRESHOLDS: "1", STREAMOP_FIRST_ADDRESS: 3.5 * 2 ** 30 };
    for (const [options, env] of [
      [SPILLING, ENVIRONMENT],
      [SPILLING.slice(0, -2), ENVIRONMENT],
      [SPILLING.slice(0, -2), tiny],
    ]) {
      const { stdout, stderr } = folderWith().run(options, { input: SHUFFLED, env });
      expect(stderr).to.equal("");
      expect(stdout === sorted).to.equal(true);
    }
  });

  it("sorts several inputs at once", () => {
    const sorted = ROWS.toSorted(byTime);
    const folder = folderWith({
      "a.csv": SHUFFLED,
      "b.csv": SHUFFLED,
      "sorted.csv": lines("time,row,text", ...sorted),
    });
    const { stdout, stderr } = folder.run("merge a.csv b.csv --sort --duplicates keep --max-buffer 2MB");
    expect(stderr).to.equal("");
    expect(stdout === folder.run("merge a=sorted.csv b=sorted.csv --duplicates keep").stdout).to.equal(true);
  });

  it("says so if it cannot make a temporary file", () => {
    const folder = folderWith({ "log.csv": SHUFFLED });
    const env = { ...ENVIRONMENT, TMPDIR: folder.path("missing") };
    expectRefused(folder.run([...SPILLING, "log.csv"], { env }), 1, "TMPDIR");
  });

  it("says so if the temporary file cannot grow, whichever thread writes it", () => {
    const folder = folderWith({ "log.csv": lines("time,row,text", ...ROWS.slice(8, 4000)) });
    for (const jobs of [1, 2]) {
      const result = folder.shell(`ulimit -f 20; streamop select log.csv --sort --jobs ${jobs}`, {
        env: TINY_ENVIRONMENT,
      });
      expectRefused(result, 1, "TMPDIR", "largest size");
      expect(result.stdout).to.equal("");
    }
  });

  it("loses no row to short writes, or to one that fails on the second thread", () => {
    const folder = folderWith();
    const NODE_OPTIONS = `--require ${JSON.stringify(join(ROOT, "test/inputs/poor-writes.cjs"))}`;
    const rows = ROWS.slice(8, 4000);
    const input = lines("time,row,text", ...rows);
    let result;
    // The main thread does whatever the second has not begun, so it may take a few runs.
    for (let left = 20; left > 0 && !existsSync(folder.path("failed")); left--)
      result = folder.run("select --sort --jobs 2", { input, env: { ...TINY_ENVIRONMENT, NODE_OPTIONS } });
    expect(existsSync(folder.path("failed"))).to.equal(true);
    expect(result.stdout === lines("time,row,text", ...rows.toSorted(byTime))).to.equal(true);
  });

  it("needs little more room than a table of numbers has", () => {
    const rows = Array.from({ length: 20_000 }, (_, row) => `${(row * 7919) % 20_011}${",-1234.5678".repeat(4)}`);
    const log = lines("time,a,b,c,d", ...rows);
    const blocks = Math.ceil((log.length * 1.1) / 1024);
    const { stdout } = folderWith({ log }).shell(
      `bash -c 'ulimit -f ${blocks}; streamop select log --sort --max-buffer 600kB' | wc -l`,
    );
    expect(Number(stdout)).to.equal(20_001);
  });

  it("leaves no temporary file when it is interrupted", async () => {
    const folder = folderWith();
    mkdirSync(folder.path("spill"));
    const child = folder.start(SPILLING, { env: { ...ENVIRONMENT, TMPDIR: folder.path("spill") } });
    child.stdout.resume();
    // This is far more than a pipe and the sorter hold, so once it is taken there are rows on disk.
    await new Promise((resolve) => child.stdin.write(SHUFFLED + lines(...ROWS).repeat(3), resolve));
    child.kill("SIGINT");
    expect((await once(child, "close"))[0]).to.equal(130);
    expect(readdirSync(folder.path("spill"))).to.eql([]);
  });

  it("is refused with --state and --follow", () => {
    expectRefused(pass("time\n1\n", "--sort --state state"), 2, "--sort", "--state");
    expectRefused(pass("time\n1\n", "--sort --follow"), 2, "--sort", "--follow");
  });
});

describe("a newest-first file", () => {
  const FALLING = lines("time,v", "3,a", "2,b", "2,c", "1,d");

  it("is sorted with a note", () => {
    const { rows, stderr } = pass(FALLING, "--duplicates keep");
    expect(rows).to.eql(["time,v", "1,d", "2,b", "2,c", "3,a"]);
    expect(stderr).to.include("newest-first");
    expectClean(pass(FALLING, "--duplicates keep --sort"), ...rows);
  });

  it("is sorted when day and month have to be worked out too", () => {
    const { rows } = pass(lines("time", "02/03/2024", "01/03/2024", "29/02/2024"));
    expect(rows).to.eql(["time", "29/02/2024", "01/03/2024", "02/03/2024"]);
  });

  it("needs three different times, and no rise in its first 1,000 rows", () => {
    const falling = (length) => Array.from({ length }, (_, row) => 5000 - row);
    expect(pass(lines("time", 2, 1)).stderr).to.include("late");
    expect(pass(lines("time", ...falling(999), 9000)).stderr).to.include("late");
    expect(pass(lines("time", ...falling(1000), 9000)).rows).to.have.length(1002);
  });

  it("is refused with --state", () => {
    expectRefused(pass(FALLING, "--state state"), 2, "newest-first", "--state");
  });
});
