// Logs full of awkward numbers. Times are counted in tenths, so that a model's own arithmetic on them is exact.
import fc from "fast-check";
import { valueOf } from "./values.js";

const AWKWARD = [
  ...["0", "-0", "-0.0", "1", "1.0", "1.50", "0.1", "0.2", "0.3", "-0.3", "2.5", "-2.5", "1.005", "2.675", "100"],
  ...["1e21", "1E+21", "1e-7", "-1.5e3", "1e100", "1e-30", "0.000001", "0.0000001", "123456789012345678901"],
  ...["999999999999999", "900719925474099", "9007199254740992", "9007199254740993", "0.10000000000000001"],
  ...["0.30000000000000004", "99999999.9999999", "1700000000.123456789", "1700000000.1", "1700000001.25"],
  ...["+5", ".5", "-.5", "5.", "007", "NaN", "Infinity", "-Infinity", "abc", "Abc", "12 V", "zoë", "", "", ""],
];
const BARE_IN_JSON = /^(-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?|NaN|-?Infinity|true|false)$/i;
const FIELDS = ["time", "key", "mode", "on", "x", "y"];

const digits = (most) => fc.string({ unit: fc.constantFrom(..."0123456789"), minLength: 1, maxLength: most });
const anyDecimal = fc
  .tuple(fc.constantFrom("", "-"), digits(10), digits(10))
  .map(([sign, whole, fraction]) => `${sign}${BigInt(whole)}.${fraction}`);
const plain = fc.oneof(
  fc.integer({ min: -2, max: 6 }).map(String),
  fc.integer({ min: -999, max: 999 }).map((hundredths) => (hundredths / 100).toFixed(2)),
);
const awkward = fc.constantFrom(...AWKWARD);
const large = fc.constantFrom("999999999999999", "900719925474099", "-899999999999999", "99999999.9999999", "0.01");

function rowsOf(cell) {
  const row = fc.record({
    step: fc.constantFrom(0, 0, 1, 5, 5, 10, 10, 10, 20, 70, -5, -20),
    key: fc.constantFrom("a", "a", "b", "zoë"),
    mode: fc.constantFrom("up", "up", "up", "up", "1", "1", "1.0", ""),
    on: fc.constantFrom("true", "true", "true", "false", ""),
    x: cell,
    y: cell,
    // In a table its numbers are in quotes, and in JSON it leaves out what is empty.
    isOdd: fc.nat(5).map((number) => number === 0),
  });
  return fc.array(row, { minLength: 4, maxLength: 36, size: "max" });
}

/** Gives `{ text, isJson, start, rows }`. A row has its `tenths`, its `key`, and `values` by name. */
export const anyLog = fc
  .record({
    drafts: fc.oneof(
      ...[plain, awkward, fc.oneof(plain, awkward, anyDecimal), fc.oneof(anyDecimal, large)].map(rowsOf),
    ),
    format: fc.constantFrom("csv", "csv", "ndjson", "ndjson", "semicolons"),
    start: fc.constantFrom(0, -60, 17_000_000_000),
  })
  .map(logOf);

function logOf({ drafts, format, start }) {
  const isJson = format === "ndjson";
  let newest = start;
  const records = drafts.map(({ step, isOdd, ...cells }, index) => {
    // One number with a point would say that the file has no decimal commas.
    if (format === "semicolons") for (const name of "xy") cells[name] = cells[name].replace(/^(-?)\.5$|^5\.$/, "$10.5");
    // A rising start keeps a file from being taken for newest-first.
    const change = index < 3 ? 5 : step;
    newest += Math.max(change, 0);
    const tenths = newest + Math.min(change, 0);
    return { tenths, isOdd: isOdd && index > 0, cells: { time: String(tenths / 10), ...cells } };
  });
  const rows = records.map(({ tenths, cells }) => ({
    tenths,
    key: cells.key,
    values: Object.fromEntries(
      FIELDS.map((name) => [name, valueOf(cells[name], isJson && !BARE_IN_JSON.test(cells[name]))]),
    ),
  }));
  const texts = isJson ? records.map(jsonLineOf) : tableOf(records, format === "csv" ? "," : ";");
  return { text: `${texts.join("\n")}\n`, isJson, start, rows, [fc.toStringMethod]: () => `\n${texts.join("\n")}\n` };
}

function jsonLineOf({ cells, isOdd }) {
  const spell = (cell) => (cell === "" ? "null" : BARE_IN_JSON.test(cell) ? cell : JSON.stringify(cell));
  const names = FIELDS.filter((name) => !isOdd || cells[name] !== "");
  return `{${names.map((name) => `"${name}":${spell(cells[name])}`).join()}}`;
}

function tableOf(records, delimiter) {
  const lineOf = ({ cells, isOdd }) =>
    FIELDS.map((name) => {
      const cell = delimiter === ";" ? cells[name].replace(/(?<=\d)\.(?=\d)/, ",") : cells[name];
      return isOdd && cell && /^[xy]$/.test(name) ? `"${cell}"` : cell;
    }).join(delimiter);
  return [FIELDS.join(delimiter), ...records.map(lineOf)];
}

/** What a case may say of keys, order and range. */
export const anyOptions = fc.record({
  by: fc.boolean(),
  lateness: fc.constantFrom(undefined, undefined, 5, 20),
  since: fc.constantFrom(undefined, undefined, undefined, 10, 35),
  until: fc.constantFrom(undefined, undefined, undefined, 60, 125),
});

export function flagsOf({ start }, { by, lateness, since, until }) {
  const given = Object.entries({ lateness, since: since && start + since, until: until && start + until });
  const flags = given.flatMap(([name, tenths]) => (tenths === undefined ? [] : `--${name}=${tenths / 10}`));
  return by ? [...flags, "--by=key"] : flags;
}

/** The rows that are not late, in order of time, with the `key` that counts and whether they are `inRange`. */
export function inOrder({ rows, start }, { by, lateness = 0, since = -Infinity, until = Infinity }) {
  return rows
    .filter((row, index) => rows.slice(0, index).every(({ tenths }) => tenths - lateness <= row.tenths))
    .toSorted((one, other) => one.tenths - other.tenths)
    .map((row) => ({
      ...row,
      key: by ? row.key : "",
      inRange: row.tenths >= start + since && row.tenths < start + until,
    }));
}

/** The accounts of a port at the end of its input. */
export function accountsOf(log, ordered, used) {
  const inRange = ordered.filter((row) => row.inRange).length;
  const reasons = {
    late: log.rows.length - ordered.length,
    "out-of-range": ordered.length - inRange,
    filtered: inRange - used,
  };
  const dropped = Object.fromEntries(Object.entries(reasons).filter(([, count]) => count > 0));
  return { read: log.rows.length, used, pending: 0, dropped };
}
