import { expect } from "chai";
import fc from "fast-check";
import { THRESHOLDS } from "../../../dist/core/thresholds.js";
import { each, folderWith, lines } from "../../support/command.js";
import { AGGS, anyCase, CLOCKS, expectAsRowByRow, iso, logOf } from "./row-by-row.js";

describe("the windows of one step in slots", () => {
  const SLOT_CUTS = [
    ...["3s", "10s", "1m"].map((step) => [`--every=${step}`, "--by=mode"]),
    ["--every=10s", "--by=mode,y"],
    ...["1s", "3s", "10s"].map((step) => [`--every=${step}`, "--by=mode", "--keep-empty"]),
    ["--by=mode"],
  ];
  const SLOT_AGGS = [...AGGS, "at=time,first(x),sum(*)", "sum(x*1e20/y+1/x),rms(x/y/y),count(mode),max(mode=='up')"];
  const anySlotCase = fc.tuple(anyCase, fc.constantFrom(...SLOT_CUTS), fc.constantFrom(...SLOT_AGGS), fc.nat(20));

  it("give the bytes, accounts and state that they give a row at a time", async function () {
    this.timeout(600_000);
    const slottedBy = new Map();
    const property = fc.asyncProperty(anySlotCase, async ([sample, cut, agg, batchRows]) => {
      const flags = [...cut, `--agg=${agg}`, ...sample.clock.flags];
      const { slotted } = await expectAsRowByRow(logOf({ ...sample, cut }), flags, batchRows + 2);
      for (const part of [agg, sample.clock, cut]) slottedBy.set(part, (slottedBy.get(part) ?? 0) + slotted);
    });
    const numRuns = 250 * Number(process.env.STREAMOP_EFFORT ?? 1);
    await fc.assert(property, { seed: 2, numRuns, unbiased: true, endOnFailure: true });
    for (const part of [...SLOT_AGGS, ...CLOCKS, ...SLOT_CUTS])
      expect(slottedBy.get(part), JSON.stringify(part)).to.be.above(0);
  });

  for (const [which, log, flags, batchRows] of [
    [
      "a step has more keys than a list of records, in an order that changes",
      `time,k,x\n${each(25_000, (row) => `${row},k${(row * row) % 20_011},${row % 7}`)}`,
      ["--every=12000", "--by=k", "--agg=count(),duration(),mean(*)"],
      THRESHOLDS.vectorRows,
    ],
    [
      "only the last of more keys than a list of records has had another field of *",
      each(27_000, (row) => `{"time":${row},"k":${row % 9000},"a":1${row === 8999 ? ',"b":2' : ""}}`),
      ["--every=9000", "--by=k", "--agg=max(*)"],
      1000,
    ],
    [
      "steps are the days of a zone",
      `time,k,x\n${each(90, (row) => `${iso((row - 40) * 3_600_000)},k${row % 3},${row}`)}`,
      ["--every=1d", "--zone=Europe/Berlin", "--by=k", "--agg=duration(),sum(x)"],
      7,
    ],
    [
      "a sum outgrows a double, or has too many digits for a short decimal",
      `time,k,x\n${each(120, (row) => `${row},k${row % 3},${["999999999999999", "99999999999999", "0.001"][row % 3]}`)}`,
      ["--every=50", "--by=k", "--agg=sum(x),mean(x)"],
      3,
    ],
    [
      "computed terms lie too far apart for the partial sums of a slot",
      `time,k,x\n${each(40, (row) => `${row},k${row % 2},${row >> 1}`)}`,
      ["--every=30", "--by=k", "--agg=sum(pow(10,x*18)/3),sum(if(x<4,x,x/3))"],
      2,
    ],
    [
      "a bad row comes in the middle of a step",
      `time,k,x\n${each(100, (row) => `${row},k${row % 3},${row === 44 ? "bad" : row % 2}`)}`,
      ["--every=30", "--by=k", "--on-error=skip", "--agg=sum(if(x,1,2)),median(x)"],
      8,
    ],
    [
      "keys fall silent, and one has never had some fields of *",
      each(
        90,
        (row) => `{"time":${row},"k":${row < 2 ? 9 : row % (row < 40 ? 5 : 2)},"a":1${row < 2 ? "" : ',"b":2'}}`,
      ),
      ["--every=10", "--by=k", "--keep-empty", "--agg=count(),max(*)"],
      2,
    ],
    [
      "the fields of * change, and a key has had others before",
      each(90, (row) => `{"time":${row},"k":${row % 3},"${row < 16 || row > 63 ? "a" : "b"}":${row}}`),
      ["--every=25", "--by=k", "--agg=max(*)"],
      4,
    ],
  ]) {
    it(`do so where ${which}`, async () => {
      expect((await expectAsRowByRow(log, flags, batchRows)).slotted).to.be.above(0);
    });
  }

  it("go on from a saved state", () => {
    const rows = (from) => each(30, (row) => `${from + row},k${row % 4},${(row * 7) % 11}.5`);
    const folder = folderWith({ a: `time,k,x\n${rows(0)}`, b: `time,k,x\n${rows(30)}${rows(60)}` });
    const flags = "--every 45 --by k --agg count(),std(x),min(*)";
    const inTwo = ["a", "b"].map((file) => folder.run(`window ${file} ${flags} --state s`).stdout.split("\n").slice(1));
    const whole = folder.run(`window - ${flags}`, { input: `time,k,x\n${rows(0)}${rows(30)}${rows(60)}` });
    expect(inTwo.flat().filter(Boolean)).to.eql(whole.stdout.split("\n").slice(1, 5));
  });

  it("do not get past the limit on empty windows", () => {
    const { stderr, stdout } = folderWith({ a: lines("time,k", "0,a", "0,b", "20000001,a") }).run(
      "window a --every 1 --by k --keep-empty",
    );
    expect(stderr).to.include("20,000,001 windows");
    expect(stdout).to.equal("");
  });

  it("count towards --max-buffer while they are open, and no longer", () => {
    const log = (keys) => `time,k,x\n${each(60_000, (row) => `${row},k${row % keys},1`)}`;
    const statuses = [500, 1000].map(
      (keys) => folderWith({ a: log(keys) }).run("window a --every 5000 --by k --max-buffer 1100kB").status,
    );
    expect(statuses).to.eql([0, 1]);
  });

  for (const [what, time] of [
    ["rows", (row) => row >> 8],
    ["no rows", (row) => (row >> 7) * 3],
  ]) {
    it(`give back the room of * with --keep-empty, after steps with ${what}`, () => {
      const a = `time,k,x,y,z\n${each(60_000, (row) => `${time(row)},${row % 100},1,2,3`)}`;
      const { stderr } = folderWith({ a }).run(
        "window a --every 1 --by k --keep-empty --agg mean(*) --max-buffer 500kB",
      );
      expect(stderr).to.equal("");
    });
  }

  it("count only once where each is an ordinary window too", () => {
    const a = `time,k\n${each(20_000, (row) => `${row},k${row % 5000}`)}`;
    expect(folderWith({ a }).run("window a --by k --agg count() --max-buffer 8MB").status).to.equal(0);
  });

  it("give back the room of a median once it is written", () => {
    const a = `time,k,x\n${each(400_000, (row) => `${row},k${row % 2},1`)}`;
    const statusOf = (step) =>
      folderWith({ a }).run(`window a --by k --every ${step} --agg median(x) --max-buffer 2MB`).status;
    expect([100_000, 400_000].map(statusOf)).to.eql([0, 1]);
  });

  it("give back the room of a median only once, where its record has to be made again", () => {
    const rowsOfSteps = [100_000, 100_000, 100_000, 400_000];
    const steps = rowsOfSteps.map((rows, step) => `${step}000000000000000,a,1\n`.repeat(rows));
    const { status, stderr } = folderWith({ a: `time,k,x\n${steps.join("")}` }).run(
      "window a --by k --every 1000000000000000 --agg median(x),duration() --max-buffer 2MB",
    );
    expect([status, stderr.includes("--max-buffer")]).to.eql([1, true]);
  });
});
