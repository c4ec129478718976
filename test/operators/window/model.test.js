// Window against a model that has all the rows before it, and cuts them up afterwards.
import { expect } from "chai";
import fc from "fast-check";
import { accountsOf, anyLog, anyOptions, flagsOf, inOrder } from "../../support/shaping/logs.js";
import { cellOf } from "../../support/shaping/values.js";
import { holdsEveryWay } from "../../support/shaping/ways.js";
import { AGGREGATES, starOf, STARS } from "./aggregates.js";

/** The runs of a key's rows that belong in windows and go `together`, each with the row that follows it. */
function runsOf(series, together, belongs = () => true) {
  const runs = [];
  series.forEach((row, index) => {
    if (!row.inRange || !belongs(row)) return;
    if (runs.at(-1)?.next !== row || !together(series[index - 1], row)) runs.push({ start: row.tenths, rows: [] });
    runs.at(-1).rows.push(row);
    runs.at(-1).next = series[index + 1];
  });
  return runs.map(({ next, ...run }) => ({ ...run, end: next?.tenths ?? Infinity }));
}

function stepsOf(series, step, { keepsEmpty, inputEnd, until }) {
  const wanted = series.filter((row) => row.inRange);
  const windows = [];
  for (let start = Math.floor(wanted[0]?.tenths / step) * step; start <= inputEnd && start < until; start += step) {
    const rows = wanted.filter(({ tenths }) => tenths >= start && tenths < start + step);
    if (keepsEmpty || rows.length > 0) windows.push({ start, end: start + step, rows, endBefore: windows.at(-1)?.end });
  }
  return windows;
}

const modeOf = (row) => cellOf(row.values.mode);
const anyStep = fc.constantFrom(5, 20, 20, 50);
const KINDS = {
  "--every": anyStep.map((step) => ({
    flags: [`--every=${step / 10}`],
    cut: (series, input) => stepsOf(series, step, input),
  })),
  "--keep-empty": anyStep.map((step) => ({
    flags: [`--every=${step / 10}`, "--keep-empty"],
    cut: (series, input) => stepsOf(series, step, { ...input, keepsEmpty: true }),
  })),
  "--runs": fc.constant({
    flags: ["--runs=mode"],
    hasEnd: true,
    cut: (series) => runsOf(series, (one, other) => modeOf(one) === modeOf(other)),
  }),
  "--while": fc.constant({
    flags: ["--while=on"],
    hasEnd: true,
    cut: (series) =>
      runsOf(
        series,
        () => true,
        (row) => row.values.on?.text === "true",
      ),
  }),
  "--gap": fc.constantFrom(0, 5, 10, 30).map((gap) => ({
    flags: [`--gap=${gap / 10}`],
    hasEnd: true,
    cut: (series) =>
      runsOf(series, (one, other) => other.tenths - one.tenths <= gap).map((run) => ({
        ...run,
        end: run.rows.at(-1).tenths + gap,
      })),
  })),
  "the whole input": fc.constant({ flags: [], stopsAtUntil: true, cut: (series) => runsOf(series, () => true) }),
};

function windowsOf({ log, options, kind }, ordered) {
  const until = log.start + (options.until ?? Infinity);
  const rows = ordered.filter(({ tenths }) => !kind.stopsAtUntil || tenths < until);
  const inputEnd = rows.at(-1).tenths;
  const windows = [...new Set(rows.map(({ key }) => key))].flatMap((key) => {
    const series = rows.filter((row) => row.key === key);
    return kind.cut(series, { inputEnd, until }).map((window) => ({ ...window, key, series, inputEnd }));
  });
  // The sort is stable, so equal ends stay in the order of their keys.
  return windows.sort((one, other) => one.end - other.end || 0);
}

function recordOf({ options, kind, aggregates, stars }, window) {
  const starred = stars.flatMap((star) =>
    ["x", "y"].map((name) => [stars.length > 1 ? `${name}_${star}` : name, starOf(star, window, name)]),
  );
  return {
    time: { near: window.start / 10, within: 0 },
    ...(kind.hasEnd && { end: window.end < Infinity ? { near: window.end / 10, within: 0 } : undefined }),
    ...(options.by && { key: window.key }),
    ...(kind.flags[0] === "--runs=mode" && { mode: modeOf(window.rows[0]) }),
    ...Object.fromEntries(aggregates.map((text) => [text, AGGREGATES[text](window)])),
    ...Object.fromEntries(starred),
  };
}

function check(sample, records, accounts) {
  const rows = inOrder(sample.log, sample.options);
  const windows = windowsOf(sample, rows);
  expect(records).to.have.length(windows.length);
  windows.forEach((window, index) => {
    const wanted = recordOf(sample, window);
    const record = records[index];
    // A key that has had no x in its records of JSON has no x among the fields of its star.
    expect(Object.keys(record)).to.eql(Object.keys(wanted).filter((name) => name in record));
    for (const [name, value] of Object.entries(wanted)) {
      const [cell, where] = [record[name] ?? "", `${name} in ${JSON.stringify(record)}`];
      if (value?.near === undefined) expect(cell, where).to.equal(cellOf(value));
      else expect(parseFloat(cell), where).to.be.closeTo(value.near, value.within);
    }
  });
  expect(accounts).to.eql(accountsOf(sample.log, rows, windows.flatMap((window) => window.rows).length));
}

function argsOf({ log, options, kind, aggregates, stars }) {
  const named = aggregates.map((text) => `--agg=\`${text}\`=${text}`);
  const starred = stars.length > 0 ? ["--fields=x,y", `--agg=${stars.map((star) => `${star}(*)`).join()}`] : [];
  return ["window", ...kind.flags, ...flagsOf(log, options), ...named, ...starred];
}

describe("window", () => {
  const all = Object.keys(AGGREGATES);
  // When a window is written depends on whether change() is among them.
  const aggregates = fc.oneof(fc.constant(all), fc.shuffledSubarray(all, { minLength: 1 }));
  const stars = fc.shuffledSubarray(STARS, { maxLength: 3 });
  for (const [title, kind] of Object.entries(KINDS)) {
    const cases = fc.record({ log: anyLog, options: anyOptions, kind, aggregates, stars });
    holdsEveryWay(
      `agrees with its model for ${title}`,
      40,
      cases.map((one) => ({ ...one, args: argsOf(one) })),
      check,
    );
  }
});
