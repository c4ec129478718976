// Runs `window` beside its twin: with batches of one row, and here no whole windows and no slots.
import { expect } from "chai";
import fc from "fast-check";
import { THRESHOLDS } from "../../../dist/core/thresholds.js";
import { run } from "../../../dist/index.js";
import { WindowOperator } from "../../../dist/operators/window/operator.js";
import { WholeWindows } from "../../../dist/operators/window/whole/index.js";
import { folderWith } from "../../support/command.js";

/** Shortly before the clocks go forward in Berlin. */
const START = Date.UTC(2024, 2, 31, 0, 59, 30);
export const iso = (ms) => new Date(START + ms).toISOString();
export const CLOCKS = [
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
export const AGGS = [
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
export const anyCase = fc.record({
  rows: fc.array(fc.tuple(anyGap, anyCell, anyCell, anyMode, fc.nat(60)), {
    minLength: 20,
    maxLength: 120,
    size: "max",
  }),
  clock: fc.constantFrom(...CLOCKS),
  isJson: fc.boolean(),
});

export function logOf({ clock, cut, isJson, rows }) {
  let ms = 0;
  const lines = rows.map(([gap, x, y, mode, shape]) => {
    const time = clock.spell((ms += cut.includes("--keep-empty") ? Math.min(gap, 20_000) : gap));
    if (!isJson) return `${time},${x ?? ""},${y ?? ""},${mode}\n`;
    if (shape === 37) return `{"mode":${mode},"y":${y},"time":${time}}\n`;
    return `{"time":${time},"x":${x},"y":${y},"mode":${mode}}\n`;
  });
  return (isJson ? "" : "time,x,y,mode\n") + lines.join("");
}

/**
 * The writer spells times anew and writes no line numbers, so those are read from the records as they are made. `last` gets what
 * the operator tells the loop.
 */
function watchRecords(seen, last) {
  const { step } = WindowOperator.prototype;
  WindowOperator.prototype.step = function () {
    const isBusy = step.call(this);
    const { arena, windows } = this.parts;
    Object.assign(last, { bytes: windows.bytes, horizon: this.horizon().save() });
    for (const row of this.results.messages.subarray(0, this.results.count))
      seen.set(arena.lineOf(row), arena.spellingOf(row, 0));
    return isBusy;
  };
  return () => (WindowOperator.prototype.step = step);
}

/** All that a run leaves behind, and how many rows went into whole windows and into slots. */
export async function outcomeOf(log, flags, vectorRows) {
  const folder = folderWith({ log });
  const usual = { ...THRESHOLDS };
  const original = WholeWindows.prototype.run;
  const warnings = [];
  const starts = new Map();
  const last = {};
  const stopWatching = watchRecords(starts, last);
  let [taken, slotted] = [0, 0];
  WholeWindows.prototype.run = function (from, ...rest) {
    const next = vectorRows === 1 ? from : original.call(this, from, ...rest);
    taken += next - from;
    return next;
  };
  const { addToSlots } = WindowOperator.prototype;
  WindowOperator.prototype.addToSlots = function (rows, from, truths) {
    const next = vectorRows === 1 ? from : addToSlots.call(this, rows, from, truths);
    slotted += next - from;
    return next;
  };
  Object.assign(THRESHOLDS, { vectorRows, keysForEmptySlots: 1 });
  try {
    const files = [folder.path("log"), "-o", folder.path("out"), "--state", folder.path("state")];
    const onWarning = (warning) => warnings.push(JSON.stringify(warning).replaceAll(folder.path(), ""));
    const rejects = ["--rejects", folder.path("rejects")];
    const { ports } = await run(["window", ...files, ...rejects, ...flags, "--jobs=1"], { onWarning });
    // Slots count the fields of * only roughly, as they do not know each key's.
    if (flags.join().includes("(*)")) delete last.bytes;
    const rejected = folder.read("rejects").replaceAll(folder.path(), "");
    const [saved] = /"reached".*"memories"/s.exec(folder.read("state"));
    return [
      { output: folder.read("out"), last, ports, rejected, saved, starts: [...starts], warnings: warnings.sort() },
      taken,
      slotted,
    ];
  } finally {
    stopWatching();
    WholeWindows.prototype.run = original;
    WindowOperator.prototype.addToSlots = addToSlots;
    Object.assign(THRESHOLDS, usual);
  }
}

/** Returns how many rows went into whole windows and into slots. */
export async function expectAsRowByRow(log, flags, batchRows) {
  const [outcome, whole, slotted] = await outcomeOf(log, flags, batchRows);
  expect([outcome, 0, 0]).to.deep.equal(await outcomeOf(log, flags, 1));
  return { whole, slotted };
}
