// The kernel's whole windows and slots against their twin: a batch of one row holds no whole window, and gets no slots here.
import { expect } from "chai";
import fc from "fast-check";
import { THRESHOLDS } from "../../../dist/core/thresholds.js";
import { run } from "../../../dist/index.js";
import { WindowOperator } from "../../../dist/operators/window/operator.js";
import { SlottedWindows } from "../../../dist/operators/window/slots/index.js";
import { WholeWindows } from "../../../dist/operators/window/whole/index.js";
import { InterleavedWindows } from "../../../dist/operators/window/whole/interleaved.js";
import { folderWith, lines } from "../../support/command.js";
import { diceFrom } from "../../support/logs.js";

/** Shortly before the clocks go forward in Berlin. */
const START = Date.UTC(2024, 2, 31, 0, 59, 30);
const iso = (ms) => new Date(START + ms).toISOString();
const CLOCKS = [
  { spell: (ms) => START + ms, flags: [] },
  { spell: (ms) => START + ms, flags: ["--output-time=iso"] },
  { spell: (ms) => START + ms, flags: [`--since=${START + 2500}`, `--until=${START + 40_500}`] },
  { spell: (ms) => `${START + ms}000001`, flags: [] },
  { spell: (ms) => `${START + ms}000001.50`, flags: ["--output-time=iso"] },
  { spell: (ms) => `${(ms / 1000).toFixed(3)}${ms % 70 ? "" : "0".repeat(60)}`, flags: ["--time-unit=s"] },
  { spell: (ms) => (ms - 9000) / 1000, flags: ["--time-unit=s"] },
  { spell: (ms) => `"${iso(ms)}"`, flags: [] },
  { spell: (ms) => `"${iso(ms)}"`, flags: ["--zone=Europe/Berlin"] },
  { spell: (ms) => START + ms, flags: ["--output-time=iso", "--output-zone=Europe/Berlin"] },
  { spell: (ms) => `"${iso(ms).replace("Z", "-03:30")}"`, flags: [] },
  { spell: (ms) => `"${iso(ms).slice(0, -1)}"`, flags: [] },
];
const AGGS = [
  "mean(*)",
  "count(),sum(*),min(*),max(*)",
  "first(*),last(*),std(*),rms(*)",
  "count(x),sum(x),mean(y),min(x),max(y),first(x),last(y),std(x),rms(y)",
  "sum(x*y),mean(x/y),max(x/y),last(1/x),count(1/y),rms(x+y),sum(if(x>0,x,y/3))",
  "span=max(x)-min(x),wide=span>2,mean(*),share=sum(y)/count()",
  "size=if(count()>3,'many',sum(x))",
  "duration(),rate=count()/duration(),first(time),last(mode),count(mode),min(time)",
  "median(*),quantile(x,0.9),median(x/y)",
  "std(*),big=1/std(x)",
];
const CUTS = [
  ...["1s", "300ms", "10s"].map((step) => [`--every=${step}`]),
  ["--every=1s", "--by=mode"],
  ["--every=3s", "--by=mode,y"],
  ["--every=300ms", "--keep-empty"],
  ["--every=2s", "--keep-empty"],
  ["--every=300ms", "--keep-empty", "--by=mode"],
  ["--every=1s", "--keep-empty", "--by=mode,y"],
  ["--gap=250ms"],
  ["--gap=1s"],
  ["--runs=mode"],
  ["--runs=x"],
  ["--while=x>-9"],
  ["--while=mode!='up'"],
  ["--gap=250ms", "--by=mode"],
  ["--gap=1s", "--by=mode,y"],
  ["--runs=x", "--by=mode"],
  ["--runs=mode", "--by=y"],
  ["--while=x>-9", "--by=mode"],
];

const anyShort = fc.tuple(fc.integer({ min: -300, max: 300 }), fc.nat(3)).map(([n, places]) => (n / 8).toFixed(places));
const anyOdd = fc.constantFrom("true", '"off"', "1e3", "0.12345678901234567", "999999999999999", "0.0000000000001");
const anyCell = fc.oneof(
  { arbitrary: anyShort, weight: 150 },
  { arbitrary: fc.constantFrom(null, null, "0", "-0.0", "1.0", "1.00"), weight: 50 },
  { arbitrary: anyOdd, weight: 1 },
);
const anyMode = fc.oneof(
  { arbitrary: fc.constantFrom('"up"', '"up"', '"down"'), weight: 5 },
  fc.constantFrom('"ä, 温"', '""', '"1"', "1", "1.0", "true", "null", '"2024-01-02"', '"3 kg"'),
);
const anyGap = fc.oneof(
  { arbitrary: fc.constantFrom(0, 100, 250, 500, 1000), weight: 30 },
  { arbitrary: fc.constantFrom(7300, 3e7, 1.6e10), weight: 1 },
);
const anyCase = fc.record({
  rows: fc.array(fc.tuple(anyGap, anyCell, anyCell, anyMode, fc.nat(60)), {
    minLength: 20,
    maxLength: 120,
    size: "max",
  }),
  clock: fc.constantFrom(...CLOCKS),
  agg: fc.constantFrom(...AGGS),
  cut: fc.constantFrom(...CUTS),
  isJson: fc.boolean(),
  batchRows: fc.constantFrom(THRESHOLDS.vectorRows, 17),
});

const each = (count, line) => Array.from({ length: count }, (_, row) => `${line(row)}\n`).join("");

function logOf({ clock, cut, isJson, rows }) {
  let ms = 0;
  const lines = rows.map(([gap, x, y, mode, shape]) => {
    const time = clock.spell((ms += cut.includes("--keep-empty") ? Math.min(gap, 20_000) : gap));
    if (!isJson) return `${time},${x ?? ""},${y ?? ""},${mode}\n`;
    if (shape === 37) return `{"mode":${mode},"y":${y},"time":${time}}\n`;
    return `{"time":${time},"x":${x},"y":${y},"mode":${mode}}\n`;
  });
  return (isJson ? "" : "time,x,y,mode\n") + lines.join("");
}

/** The writer spells times anew and writes no line numbers, so those are read from the records as they are made. */
function watchRecords(seen) {
  const { step } = WindowOperator.prototype;
  WindowOperator.prototype.step = function () {
    const isBusy = step.call(this);
    const { arena } = this.parts;
    for (const row of this.results.messages.subarray(0, this.results.count))
      seen.set(arena.lineOf(row), arena.spellingOf(row, 0));
    return isBusy;
  };
  return () => (WindowOperator.prototype.step = step);
}

/** All that a run leaves behind, and how many rows went into whole windows and into slots. */
async function outcomeOf(log, flags, vectorRows) {
  const folder = folderWith({ log });
  const usual = { ...THRESHOLDS };
  const original = WholeWindows.prototype.run;
  const warnings = [];
  const starts = new Map();
  const stopWatching = watchRecords(starts);
  let [taken, slotted] = [0, 0];
  WholeWindows.prototype.run = function (from, ...rest) {
    const next = original.call(this, from, ...rest);
    taken += next - from;
    return next;
  };
  const { begin } = InterleavedWindows.prototype;
  InterleavedWindows.prototype.begin = function (...args) {
    const made = begin.apply(this, args);
    taken += made?.rows ?? 0;
    return made;
  };
  const { take } = SlottedWindows.prototype;
  SlottedWindows.prototype.take = function (from, until) {
    const next = vectorRows === 1 ? from : take.call(this, from, until);
    slotted += next - from;
    return next;
  };
  THRESHOLDS.vectorRows = vectorRows;
  try {
    const files = [folder.path("log"), "-o", folder.path("out"), "--state", folder.path("state")];
    const onWarning = (warning) => warnings.push(JSON.stringify(warning).replaceAll(folder.path(), ""));
    const rejects = ["--rejects", folder.path("rejects")];
    const { ports } = await run(["window", ...files, ...rejects, ...flags, "--jobs=1"], { onWarning });
    const rejected = folder.read("rejects").replaceAll(folder.path(), "");
    const [saved] = /"reached".*"memories"/s.exec(folder.read("state"));
    return [
      { output: folder.read("out"), ports, rejected, saved, starts: [...starts], warnings: warnings.sort() },
      taken,
      slotted,
    ];
  } finally {
    stopWatching();
    WholeWindows.prototype.run = original;
    InterleavedWindows.prototype.begin = begin;
    SlottedWindows.prototype.take = take;
    Object.assign(THRESHOLDS, usual);
  }
}

describe("windows that lie wholly inside a batch", () => {
  it("give the bytes, accounts and state that they give a row at a time", async function () {
    this.timeout(600_000);
    const takenBy = new Map();
    const property = fc.asyncProperty(anyCase, async (sample) => {
      const { agg, batchRows, clock, cut } = sample;
      const flags = [...cut, `--agg=${agg}`, ...clock.flags];
      const [outcome, taken] = await outcomeOf(logOf(sample), flags, batchRows);
      expect([outcome, 0, 0]).to.deep.equal(await outcomeOf(logOf(sample), flags, 1));
      for (const part of [agg, clock, cut]) takenBy.set(part, (takenBy.get(part) ?? 0) + taken);
    });
    const numRuns = 400 * Number(process.env.STREAMOP_EFFORT ?? 1);
    await fc.assert(property, { seed: 1, numRuns, unbiased: true, endOnFailure: true });
    for (const part of [...AGGS, ...CLOCKS, ...CUTS]) expect(takenBy.get(part), JSON.stringify(part)).to.be.above(0);
  });

  for (const [which, rows, flags] of [
    [
      "there are more keys and records than are sorted by insertion and made at once",
      each(6000, (row) => `${row},k${(row * row) % 41},${row % 7}`),
      ["--every=30", "--by=k", `--agg=${Array.from({ length: 20 }, (_, power) => `sum(x*${power})`)}`],
    ],
    [
      "there are more empty steps than are made at once",
      each(40, (row) => `${row * 1500},a,${row}`),
      ["--every=1", "--keep-empty", "--agg=count(),mean(*)"],
    ],
    [
      "the empty windows of all keys are more than are made at once",
      each(6010, (row) => `${row < 6000 ? 0 : row - 5999},k${row % 6003},${row}`),
      ["--every=1", "--keep-empty", "--by=k", "--agg=count(),mean(*)"],
    ],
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
      "the clocks change between a window's last row and its end",
      each(20, (row) => `${iso(row * 3000 - 700)},a,1`),
      ["--gap=1s", "--output-zone=Europe/Berlin", "--output-time=iso"],
    ],
    [
      "the first text among numbers is not on the first line",
      lines("2,a,1", "1,b,1", "3,5,1", "4,6,1", "9,6,1", "20,1,1"),
      ["--every=1", "--lateness=2"],
    ],
    [
      "a duration is just past what 64 bits hold",
      each(4, (row) => `${["0", "18446744073.709551617", "28446744073", "38446744073"][row]},k${row},1`),
      ["--runs=k", "--time-unit=ms", "--agg=duration()"],
    ],
  ]) {
    it(`do so where ${which}`, async () => {
      const [outcome, taken] = await outcomeOf(`time,k,x\n${rows}`, flags, THRESHOLDS.vectorRows);
      expect([outcome, 0, 0]).to.deep.equal(await outcomeOf(`time,k,x\n${rows}`, flags, 1));
      expect(taken).to.be.above(0);
    });
  }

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

describe("windows of keys in the kernel's slots", () => {
  const SLOT_CUTS = [
    ...["3s", "10s", "1m"].map((step) => [`--every=${step}`, "--by=mode"]),
    ["--every=10s", "--by=mode,y"],
    ...["1s", "3s", "10s"].map((step) => [`--every=${step}`, "--by=mode", "--keep-empty"]),
    ["--by=mode"],
  ];
  const SLOT_AGGS = [...AGGS, "at=time,first(x),sum(*)", "sum(x*1e20/y+1/x),rms(x/y/y),count(mode),max(mode=='up')"];
  const anySlotCase = fc.tuple(anyCase, fc.constantFrom(...SLOT_CUTS), fc.constantFrom(...SLOT_AGGS), fc.nat(20));

  async function expectAsRowByRow(log, flags, batchRows) {
    const [outcome, , slotted] = await outcomeOf(log, flags, batchRows);
    expect([outcome, 0, 0]).to.deep.equal(await outcomeOf(log, flags, 1));
    return slotted;
  }

  it("give the bytes, accounts and state that they give a row at a time", async function () {
    this.timeout(600_000);
    const slottedBy = new Map();
    const property = fc.asyncProperty(anySlotCase, async ([sample, cut, agg, batchRows]) => {
      const flags = [...cut, `--agg=${agg}`, ...sample.clock.flags];
      const slotted = await expectAsRowByRow(logOf({ ...sample, cut }), flags, batchRows + 2);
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
      expect(await expectAsRowByRow(log, flags, batchRows)).to.be.above(0);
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

  it("count only once where each is an ordinary window too", () => {
    const a = `time,k\n${each(20_000, (row) => `${row},k${row % 5000}`)}`;
    expect(folderWith({ a }).run("window a --by k --agg count() --max-buffer 8MB").status).to.equal(0);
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

describe("windows of long decimals", () => {
  const agg = "--agg=mean(*),sum(x),min(x),max(*),first(x),last(x),std(x),rms(x),mean(x+x),max(x+1),d=max(x)-min(x)";

  /** Some have the same double, some sums are all but midway between two, and some need more than 128 bits. */
  function spellingsFrom(seed) {
    const { below, pick } = diceFrom(seed);
    const digits = (count) => `${1 + below(9)}${Array.from({ length: count - 1 }, () => below(10)).join("")}`;
    const sign = () => pick("", "", "-");
    const kinds = [
      () => `${sign()}${below(1000)}.${digits(14 + below(3))}`,
      () => `${sign()}0.${"0".repeat(below(9))}${digits(17)}`,
      () => `${sign()}${digits(1)}.${digits(18)}e-${below(27)}`,
      () => `${sign()}${digits(17 + below(3))}`,
      () => `${sign()}0.3000000000000000${pick("0", "01", "010", "1", "")}`,
      () => `${sign()}${pick("9007199254740993", "4503599627370496.5", "0.000000000000000001", "4294967296", "0.0")}`,
      () => pick("0.3", "-0.3", "null", `"${digits(17)}"`, "1e2", "18446744073709551616", "9223372036854775808"),
    ];
    return () => {
      const some = [pick(...kinds), pick(...kinds)];
      return () => pick(...some)();
    };
  }

  for (const [which, values, mean] of [
    ["outgrows 128 bits", ["0.000000000000000001", ...Array(299).fill("999999999999999999")], "996666666666666600"],
    ["is just -2^64", Array(2).fill("-9223372036854775808"), "-9223372036854776000"],
  ]) {
    it(`have the right mean where their sum ${which}`, () => {
      const a = lines("time,x", "0,1", ...values.map((x) => `1,${x}`), "2,1");
      expect(
        folderWith({ a }).run("window a --every 1 --agg mean(x)").stdout.split("\n")[2].split(",").at(-1),
      ).to.equal(mean);
    });
  }

  for (const [cut, batchRows] of [
    [["--every=4"], THRESHOLDS.vectorRows],
    [["--every=40"], THRESHOLDS.vectorRows],
    [["--every=20", "--by=k"], 7],
    [["--every=20", "--by=k", "--keep-empty"], 7],
  ]) {
    it(`give what they give a row at a time, with ${cut.join(" ")}`, async function () {
      this.timeout(600_000);
      for (let seed = 0; seed < 2 * Number(process.env.STREAMOP_EFFORT ?? 1); seed++) {
        const nextKind = spellingsFrom(seed);
        let spell;
        const log = each(4000, (row) => {
          const x = (spell = row % 40 === 0 ? nextKind() : spell)();
          return seed % 2 ? `{"time":${row},"k":${row % 3},"x":${x}}` : `${row},${row % 3},${x.replace("null", "")}`;
        });
        const whole = seed % 2 ? log : `time,k,x\n${log}`;
        const [outcome, taken, slotted] = await outcomeOf(whole, [...cut, agg], batchRows);
        expect([outcome, 0, 0]).to.deep.equal(await outcomeOf(whole, [...cut, agg], 1));
        expect(taken + slotted).to.be.above(3000);
      }
    });
  }
});
