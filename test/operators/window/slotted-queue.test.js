import { expect } from "chai";
import fc from "fast-check";
import { RowStore } from "../../../dist/core/rows/store.js";
import { THRESHOLDS } from "../../../dist/core/thresholds.js";
import { run } from "../../../dist/index.js";
import { RecordMaker } from "../../../dist/operators/window/bulk/record-maker.js";
import { WindowOperator } from "../../../dist/operators/window/operator.js";
import { Slots } from "../../../dist/operators/window/slots/slots.js";
import { each, folderWith, lines } from "../../support/command.js";
import { AGGS, anyCase, CLOCKS, expectAsRowByRow, iso, logOf, outcomeOf } from "./row-by-row.js";

const SESSION_CUTS = [
  ["--gap=250ms", "--by=mode"],
  ["--gap=1s", "--by=mode,y"],
  ["--gap=5s", "--by=mode"],
  ["--runs=x", "--by=mode"],
  ["--runs=mode", "--by=y"],
  ["--while=x>-9", "--by=mode"],
];
const OTHER_CUTS = [
  ["--every=1s", "--by=mode"],
  ["--every=10s", "--by=mode"],
  ["--every=500ms"],
  ["--every=500ms", "--by=mode", "--keep-empty"],
  ["--every=3s", "--by=mode,y", "--keep-empty"],
  ["--gap=500ms"],
  ["--runs=mode"],
  ["--while=x>-9"],
  ["--by=mode"],
];
const CARRYING_AGGS = [
  "integral(x)",
  "change(x),count()",
  "integral(x*y),change(x/y),integral(y),change(y),mean(*)",
  "share=integral(x>0)/duration(),change(x>0),median(x),at=time",
];

describe("windows in a queue of slots", () => {
  for (const [which, cuts, aggs] of [
    ["of keys that take turns", SESSION_CUTS, [...AGGS, "at=time,to=end,key=mode,first(x)"]],
    ["that go by the rows around them", [...SESSION_CUTS, ...OTHER_CUTS], CARRYING_AGGS],
  ]) {
    it(`${which} give the bytes, accounts and state that they give a row at a time`, async function () {
      this.timeout(600_000);
      const slottedBy = new Map();
      const choices = [cuts, aggs, [THRESHOLDS.vectorRows, 17, 5, 2]].map((list) => fc.constantFrom(...list));
      const property = fc.asyncProperty(anyCase, ...choices, async (sample, cut, agg, batchRows) => {
        const flags = [...cut, `--agg=${agg}`, ...sample.clock.flags];
        const { slotted } = await expectAsRowByRow(logOf({ ...sample, cut }), flags, batchRows);
        for (const part of [agg, sample.clock, cut]) slottedBy.set(part, (slottedBy.get(part) ?? 0) + slotted);
      });
      const numRuns = 200 * Number(process.env.STREAMOP_EFFORT ?? 1);
      await fc.assert(property, { seed: 3, numRuns, unbiased: true, endOnFailure: true });
      for (const part of [...aggs, ...CLOCKS, ...cuts])
        expect(slottedBy.get(part), JSON.stringify(part)).to.be.above(0);
    });
  }

  for (const [which, rows, flags, batchRows = THRESHOLDS.vectorRows] of [
    [
      "the runs of keys that take turns are more than are made at once, and many end together",
      each(20_000, (row) => `${row >> 4},k${(row * row) % 41},${(row % 7) >> 1}`),
      ["--runs=x", "--by=k"],
    ],
    [
      "a later batch has a row that a condition cannot take",
      each(8300, (row) => `${row},k${row % 2},${row === 8254 ? "bad" : row % 10 < 8}`),
      ["--while=x", "--by=k", "--on-error=skip", "--agg=count()"],
    ],
    [
      "more end together than are made at once",
      each(19_000, (row) => `${Math.floor(row / 9000) * 10},k${(row * 7919) % 9001},${row % 7}`),
      ["--gap=3", "--by=k", "--agg=count(),sum(x)"],
    ],
    ...[["--gap=4"], ["--while=x>0"], ["--runs=x"], ["--every=8"], ["--every=2", "--keep-empty"], []].map((cut) => [
      `bad rows keep sending them back to objects, with ${cut.join(" ") || "one window"}`,
      each(900, (row) => `${row >> 1},k${(row * row) % 7},${row % 97 === 50 ? "bad" : ((row % 13) >> 2) % 2}`),
      [...cut, "--by=k", "--on-error=skip", "--agg=sum(if(x,1,2)),median(x),change(x),integral(x),last(*)"],
      7,
    ]),
    [
      "values have too many digits for a double, or sums too many parts",
      each(
        400,
        (row) => `${row * 3},k${row % 5},${["1.5", "0.12345678901234567", "", "99999999999999", "2"][(row % 23) % 5]}`,
      ),
      ["--every=50", "--by=k", "--agg=change(x),integral(x),integral(pow(10,time%250)/3),integral(1/(x-2))"],
      9,
    ],
    [
      "the clocks change while some are open",
      each(300, (row) => `${iso(row * 250)},k${(row * row) % 5},${row}`),
      [
        "--gap=600ms",
        "--by=k",
        "--output-zone=Europe/Berlin",
        "--output-time=iso",
        "--agg=change(x),integral(x),count()",
      ],
      40,
    ],
    [
      "a step that --since cuts short has only earlier rows of a key",
      each(900, (row) => `${iso(row * 2)},k${row < 9 ? row : row % 3},${row}`),
      ["--every=1s", `--since=${iso(100)}`, "--by=k", "--agg=change(x),count()"],
      7,
    ],
    [
      "steps are the days of a zone",
      each(200, (row) => `${iso((row - 40) * 3_600_000)},k${row % 3},${row}`),
      ["--every=1d", "--zone=Europe/Berlin", "--by=k", "--agg=change(x),integral(x)"],
      7,
    ],
  ]) {
    it(`do so where ${which}`, async () => {
      expect((await expectAsRowByRow(`time,k,x\n${rows}`, flags, batchRows)).slotted).to.be.above(0);
    });
  }

  for (const cut of ["--gap 4", "--runs x", "--while x>1", "--every 20"]) {
    it(`go on from a saved state, with ${cut}`, () => {
      const rows = (from) => each(90, (row) => `${from + row},k${(row * row) % 7},${(row % 11) >> 2}`);
      const folder = folderWith({ a: `time,k,x\n${rows(0)}`, b: `time,k,x\n${rows(90)}` });
      const flags = `${cut} --by k --agg count(),std(x),change(x),integral(x)`;
      const inTwo = ["a", "b"].map((file) =>
        folder.run(`window ${file} ${flags} --state s`).stdout.split("\n").slice(1),
      );
      const whole = folder.run(`window - ${flags} --state t`, { input: `time,k,x\n${rows(0)}${rows(90)}` });
      expect(inTwo.flat().filter(Boolean)).to.eql(whole.stdout.trim().split("\n").slice(1)).and.have.length.above(9);
    });
  }

  it("can be saved between two batches of records, even where those had to be made from objects", async () => {
    const log = `time,k,x\n${each(81, (row) => `${iso(row < 80 ? 29_000 + row : 60_000)},k${row % 40},${row}`)}`;
    const flags = [
      "--gap=2s",
      "--by=k",
      "--output-zone=Europe/Berlin",
      "--output-time=iso",
      "--agg=change(x),integral(x)",
    ];
    const [expected] = await outcomeOf(log, flags, 1);
    const { step } = WindowOperator.prototype;
    WindowOperator.prototype.step = function () {
      const { windows } = this.parts;
      this.results.capacity = 1;
      const isBusy = step.call(this);
      if (isBusy) windows.load(JSON.parse(JSON.stringify(windows.save())));
      return isBusy;
    };
    try {
      expect((await outcomeOf(log, flags, 20))[0]).to.deep.equal(expected);
    } finally {
      WindowOperator.prototype.step = step;
    }
  });

  it("are written a batch at a time where the input's end closes thousands", async () => {
    const log = `time,k\n${each(13_000, (row) => `${row},k${row}`)}`;
    const { step } = WindowOperator.prototype;
    const counts = [];
    WindowOperator.prototype.step = function () {
      this.results.capacity = 1000;
      const isBusy = step.call(this);
      counts.push(this.results.count);
      return isBusy;
    };
    try {
      const folder = folderWith({ log });
      await run(["window", folder.path("log"), "--gap=99999", "--by=k", "-o", folder.path("out")]);
    } finally {
      WindowOperator.prototype.step = step;
    }
    expect(counts.reduce((sum, count) => sum + count)).to.equal(13_000);
    expect(Math.max(...counts)).to.be.within(1001, THRESHOLDS.vectorRows);
  });

  it("go on from a state in which the time of an end is too long for a slot", () => {
    const end = `2.${"0".repeat(150)}`;
    const folder = folderWith({
      a: lines("time,k,x", "1,a,1", "1,b,1", `${end},a,0`),
      b: lines("time,k,x", "2,b,1", "3,b,4"),
    });
    const flags = "--by k --while x>0 --agg change(x) --state s";
    folder.run(`window a ${flags}`);
    expect(folder.run(`window b ${flags} --finish`).stdout).to.equal(
      lines("time,end,k,x_change", `1,${end},a,-1`, "1,,b,3"),
    );
  });

  it("are tried ever less often while their records cannot be made", async () => {
    const log = each(4000, (row) => `{"time":${row},"k":${row % 8},"x":1${row === 85 ? ',"z":1' : ""}}`);
    const { slotted } = await expectAsRowByRow(log, ["--gap=0.5", "--by=k", "--agg=mean(*)"], 40);
    expect(slotted).to.be.within(81, 600);
  });

  it("let go of the values of a median once its window is written", async () => {
    const { clear } = Slots.prototype;
    let kept = 0;
    Slots.prototype.clear = function () {
      kept += this.accumulators.flat().filter(Boolean).length;
      clear.call(this);
    };
    try {
      const log = `time,k,x\n${each(400, (row) => (row < 200 ? `0,k${row},1` : `${row},last,1`))}`;
      await outcomeOf(log, ["--gap=5", "--by=k", "--agg=median(x)"], 50);
    } finally {
      Slots.prototype.clear = clear;
    }
    expect(kept).to.equal(1);
  });

  it("refuse to carry thousands of fields of which no row has many", () => {
    const wide = (batch) => Object.fromEntries(Array.from({ length: 1700 }, (_, field) => [`f${batch}_${field}`, 1]));
    const records = [0, 1, 2].map((batch) => ({ time: 0, k: "a", ...wide(batch) }));
    const folder = folderWith({ a: lines(...records.map((record) => JSON.stringify(record))) });
    folder.write(
      "b",
      each(40, (row) => `{"time":${row * 9 + 9},"k":"${row < 20 ? "b" : "a"}","x":1}`),
    );
    for (const cut of ["--gap 5 --by k", "--every 5"]) {
      const { status, stderr } = folder.run(`window i=a i=b ${cut} --agg mean(*)`);
      expect(status, cut).to.equal(1);
      expect(stderr).to.match(/\* stands for 5,10[01] fields, of which each row has few/);
    }
  });

  it("have room for records with long keys", async () => {
    const log = `time,k\n${each(200, (row) => `${row >> 6},${String(row).padEnd(5000, "k")}`)}`;
    const { emit } = RecordMaker.prototype;
    const spare = [];
    RecordMaker.prototype.emit = function (...args) {
      const { store } = this;
      let limit;
      store.reserve = (size) => (limit = RowStore.prototype.reserve.call(store, size) + size) - size;
      const isPlain = emit.apply(this, args);
      delete store.reserve;
      spare.push(limit - store.top);
      return isPlain;
    };
    try {
      await expectAsRowByRow(log, ["--gap=0.5", "--by=k"], THRESHOLDS.vectorRows);
    } finally {
      RecordMaker.prototype.emit = emit;
    }
    expect(Math.min(...spare)).to.be.within(0, 100_000);
  });

  it("count towards --max-buffer while they are open, and no longer", () => {
    const a = `time,k,x\n${each(60_000, (row) => `${row},k${row % 1000},1`)}`;
    const statuses = [100, 2000].map(
      (gap) => folderWith({ a }).run(`window a --gap ${gap} --by k --agg mean(*) --max-buffer 1100kB`).status,
    );
    expect(statuses).to.eql([0, 1]);
  });

  it("leave a warning to the first window that earns it, though that began in an earlier batch", async () => {
    const log = each(200, (row) => `${row},k${row === 99 ? "" : row % 50},${{ 99: "early", 120: "later" }[row] ?? 1}`);
    const [{ warnings }] = await outcomeOf(`time,k,x\n${log}`, ["--gap=5", "--by=k", "--agg=d=first(x)>0"], 100);
    expect(warnings.join()).to.include("early");
  });

  it("warn of the first text among numbers, though a later one's window ends sooner", () => {
    const log = lines("time,k,y", "1,a,1", "2,b,off", "3,a,no", "6,b,1", "10,b,1", "14,b,1", "15,a,1");
    expect(folderWith({ log }).run("window log --by k --gap 5 --agg mean(*)").stderr).to.include('log:3: y is "off"');
  });

  it("give the records and warnings before a fault, and no others", () => {
    const log = each(8000, (row) => `${row},k${row % 2},${row},${row === 6000 ? "bad" : 1},${row === 9 ? "off" : 1}`);
    const { status, stderr, stdout } = folderWith({ log: `time,k,m,y,z\n${log}` }).run(
      "window log --by k --runs m --agg mean(*),d=if(last(y),1,0)",
    );
    expect(status).to.equal(1);
    expect(stderr).to.include('z is "off"').and.include("for the window from 6000");
    expect(stdout.trim().split("\n")).to.have.length(1 + 6000);
  });

  it("have each its own offset, where the clocks change between the starts of two keys' windows", async () => {
    const times = ["01:59:59.499,a", "03:00:00.199,b", "03:00:00.400,a", "03:00:30.000,a"];
    const rows = times.map((time) => `2024-03-31 ${time}`);
    const flags = ["--gap=1s", "--by=k", "--zone=Europe/Berlin", "--shift=1ms", "--agg=count()"];
    const [{ output }] = await outcomeOf(lines("time,k", ...rows), flags, THRESHOLDS.vectorRows);
    expect(output.match(/^.*?T[^,]*/gm)).to.eql(["2024-03-31T03:00:00.200+02:00", "2024-03-31T01:59:59.500+01:00"]);
  });
});
