import { expect } from "chai";
import { Arena } from "../../dist/core/rows/arena.js";
import { SLACK } from "../../dist/core/rows/layout.js";
import { Memory } from "../../dist/core/rows/memory.js";
import { takeSpace } from "../../dist/core/rows/spaces.js";
import { RowStore } from "../../dist/core/rows/store.js";
import { each, ENVIRONMENT, folderWith, lines, TINY_ENVIRONMENT } from "../support/command.js";
import { diceFrom } from "../support/logs.js";

/** A tagged table in which every row of the first port waits for the second. */
function backlog(rows, rowBytes) {
  const value = "x".repeat(rowBytes);
  return `port,time,v\n${each(rows, (time) => `i1,${time},${value}`)}${each(rows, (time) => `i2,${time},1`)}`;
}

/** Leaves a run only the last of the kernel's memory. */
const withMebibytes = (count, env) => ({ env: { ...env, STREAMOP_FIRST_ADDRESS: 2 ** 32 - count * 2 ** 20 } });

describe("the kernel's memory", () => {
  for (const address of [2 ** 31 - 2 ** 16, 2 ** 31, 3.5 * 2 ** 30]) {
    it(`holds times, keys and bad rows from address ${address} on`, () => {
      const { read, run } = folderWith({
        "a.csv": lines("port,date,clock,v", "i1,2024-03-11,10:00:00,é", "i2,2024-03-11,10:00:00,2"),
        "b.ndjson": lines('{"time":1,"é":1}', "{torn", '{"time":2,"k":2}'),
      });
      const settings = { env: { ...ENVIRONMENT, STREAMOP_FIRST_ADDRESS: address } };
      const join = "join a.csv --ports 2 --time date,clock --layout wide --to ndjson";
      expect(run(join, settings).stdout).to.equal(run(join).stdout).and.to.include('"time":"2024-03-11 10:00:00"');
      const { stdout } = run("demux b.ndjson --route true -o o1=- --on-error skip --rejects bad", settings);
      expect(stdout).to.equal(lines('{"time":1,"é":1}', '{"time":2,"k":2}'));
      expect(JSON.parse(read("bad")).text).to.equal("{torn");
    });
  }

  it("gives zeros where they are asked for, though an earlier run has written there", () => {
    const space = takeSpace();
    for (const sizes of [[64], [4096], [64, 64, 8192]]) {
      const memory = new Memory(space);
      for (const { start, end } of sizes.map((size) => memory.allocateZeroed(size))) {
        expect(memory.bytes.subarray(start, end).some(Boolean)).to.equal(false);
        memory.bytes.fill(1, start, end + SLACK);
      }
    }
  });

  it("is said to be too small for the expressions, where those have taken it", () => {
    const sums = Array.from({ length: 9000 }, (_, place) => `--agg=s${place}=sum(x*${place})`);
    const { status, stderr } = folderWith({ a: lines("time,x", "1,2") }).run(["window", "a", ...sums]);
    expect(status).to.equal(1);
    expect(stderr).to.include("the expressions need more memory than a run has").and.not.include("--lateness");
  });

  it("holds a backlog of long rows in a few times its size", () => {
    const { run } = folderWith({ log: backlog(1200, 100_000) });
    for (const jobs of [1, 2]) {
      const command = `join log --ports 2 -o o2=- --jobs ${jobs}`;
      const { status, stderr, stdout } = run(command, withMebibytes(480, ENVIRONMENT));
      expect([status, stderr, stdout.split("\n").length]).to.deep.equal([0, "", 1202]);
    }
  });

  it("saves and loads a backlog without a second copy of it", () => {
    const { read, run } = folderWith({ log: `time,v\n${each(800, (time) => `${time},${"x".repeat(100_000)}`)}` });
    const command = "select log --lateness 1000 --state state --jobs 1 -q -o out";
    const settings = withMebibytes(145, ENVIRONMENT);
    expect(run(command, settings)).to.include({ status: 0, stderr: "" });
    expect(run(`${command} --finish`, settings)).to.include({ status: 0, stderr: "" });
    expect(read("out").split("\n")).to.have.length(802);
  });

  it("leaves rows in place only while most are needed, counting each once", () => {
    const store = new RowStore(new Arena());
    const schema = store.schemas.addOnce({ input: 0, file: "a", names: [], time: [] });
    const rows = Array.from({ length: 100 }, () => store.build(schema, { line: 1, status: 0, cells: [] }));
    const keeps = (count) => store.keepInPlace((name) => [1, 2].forEach(() => rows.slice(0, count).forEach(name)));
    expect([keeps(80), store.kept, store.fresh]).to.deep.equal([true, 80 * store.arena.sizeOf(rows[0]), 0]);
    expect(keeps(70)).to.equal(false);
  });

  it("wastes little of its pages, though each scan reserves four times what it fills", () => {
    const store = new RowStore(new Arena());
    const starts = Array.from({ length: 600 }, () => {
      const start = store.reserve(2 ** 22 - 64);
      store.claim(start + 2 ** 20);
      return start;
    });
    store.clear();
    const jumps = starts.slice(1).filter((start, index) => start !== starts[index] + 2 ** 20);
    expect(jumps.length, "pages begun").to.be.below(50);
  });

  it("says when no --max-buffer can be honoured, and what helps instead", () => {
    const value = "x".repeat(1000);
    const { run } = folderWith({
      log: backlog(4200, 1000),
      own: `time,v\n${each(4200, (time) => `${time},${value}`)}`,
    });
    const attempt = (command) => run(`${command} --max-buffer 8GiB --jobs 1`, withMebibytes(4, TINY_ENVIRONMENT));
    for (const [command, advised] of [
      ["join log --ports 2", "join log --ports 2 --sort"],
      ["demux own --route true --lateness 5000", "demux own --route true --lateness 5"],
    ]) {
      const { status, stderr } = attempt(command);
      expect(status).to.equal(1);
      expect(stderr).to.match(/whatever --max-buffer allows\n.*--sort.*--lateness/);
      expect(attempt(advised).stdout === run(command).stdout, advised).to.equal(true);
    }
  });

  it("writes each record with its own keys while schemas are retired and their ids used again", () => {
    const dice = diceFrom(1);
    // Rows of one schema wait across a retirement, and the freed program of the last output is soon overwritten.
    const records = Array.from({ length: 900 }, (_, time) => {
      const to = time < 20 ? dice.pick(..."bc") : dice.pick(..."abc");
      return { time, [to === "a" ? "same" : `k${time}`]: 1, to };
    });
    const textOf = (chosen) => lines(...chosen.map((record) => JSON.stringify(record)));
    const { read, run } = folderWith({ log: textOf(records) });
    expect(run("demux log --split-by to --lateness 20 --out-dir out", { env: TINY_ENVIRONMENT }).status).to.equal(0);
    for (const name of "abc")
      expect(read(`out/${name}.ndjson`)).to.equal(textOf(records.filter(({ to }) => to === name)));
  });
});

(process.platform === "linux" ? describe : describe.skip)("a limit on address space", () => {
  const log = `time,v\n${each(500, (time) => `${time},1`)}`;
  const under = (limit, command, env = TINY_ENVIRONMENT) =>
    folderWith({ log }).shell(`ulimit -v ${limit}; ${command}`, { env });
  const COPY = "streamop demux log --route true -o o1=- --jobs 2";

  it("leaves the version and help within reach", () => {
    expect(under(4_000_000, "streamop --version && streamop join --help")).to.include({ status: 0, stderr: "" });
  });

  it("is named when it is too low, with two ways out that work", () => {
    const { status, stderr } = under(4_000_000, COPY);
    expect([status, stderr.split("\n").length]).to.deep.equal([1, 3]);
    const [, raised, setting, lowest] = /ulimit -v to (\d+).*(NODE_OPTIONS=\S+), and (\d+)/.exec(stderr);
    expect(under(raised, COPY)).to.include({ status: 0, stdout: log });
    expect(under(lowest, `${setting} ${COPY}`)).to.include({ status: 0, stdout: log });
  });
});
