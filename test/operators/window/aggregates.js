// Each aggregate, worked out from the whole of a window at once, as `model.test.js` makes them.
import { binaryValueOf, decimalOf, doubleOf, ONE, total } from "../../support/shaping/decimals.js";
import * as values from "../../support/shaping/values.js";

const { areFinite, counts, countsAsNumber, decimalIn, extremeOf, meanOf, numberOf, ofDecimal, sumOf } = values;

/** For results whose last digits go with the order of rounding. `size` is that of the numbers that were rounded. */
const near = (number, size = number) =>
  Number.isFinite(number) ? { near: number, within: Math.abs(size) * 1e-14 } : undefined;
const column = ({ rows }, name) => rows.map((row) => row.values[name]);
const numbers = (window, name = "x") => column(window, name).filter(countsAsNumber);
const products = ({ rows }) => rows.map(({ values: { x, y } }) => numberOf(x) * numberOf(y)).filter(Number.isFinite);

function deviation(found) {
  if (found.length < 2 || !areFinite(found)) return undefined;
  const exact = found.map((value) => binaryValueOf(value.number));
  const mean = total(exact) / BigInt(found.length);
  const squares = total(exact.map((one) => (one - mean) ** 2n)) / ONE;
  return near(Math.sqrt(doubleOf(squares) / (found.length - 1)), Math.hypot(...found.map(numberOf)));
}

function quantile(found, share) {
  if (found.length === 0) return undefined;
  const sorted = found.toSorted(values.numericOrder);
  const rank = decimalOf(share) * BigInt(found.length - 1);
  const around = [rank / ONE, (rank + ONE - 1n) / ONE].map((place) => sorted[place]);
  if (!areFinite(around)) return undefined;
  const [low, high] = around.map(decimalIn);
  return doubleOf(low + ((high - low) * (rank % ONE)) / ONE);
}

const readingsOf = ({ series }) => series.filter((row) => countsAsNumber(row.values.x));

function change(window) {
  const readings = readingsOf(window);
  const at = (tenths) => readings.findLast((row) => row.tenths <= tenths);
  const [to, from] = [at(window.end), at(window.endBefore) ?? at(window.start) ?? readings[0]];
  if (!to || !areFinite([to.values.x, from.values.x])) return undefined;
  return ofDecimal(decimalIn(to.values.x) - decimalIn(from.values.x));
}

function integral(window) {
  const readings = readingsOf(window);
  const { series, rows, end } = window;
  const carried = readings.findLast((row) => series.indexOf(row) < series.indexOf(rows[0]));
  const hasValue = end === window.start ? carried?.tenths < end : readings[0]?.tenths < end;
  if (numbers(window).length === 0 && !hasValue) return undefined;
  const held = readings.flatMap((row, index) => {
    const until = Math.min(readings[index + 1]?.tenths ?? window.inputEnd, window.end);
    const tenths = until - Math.max(row.tenths, window.start);
    return tenths > 0 ? { value: row.values.x, tenths } : [];
  });
  if (!areFinite(held.map(({ value }) => value))) return undefined;
  return doubleOf(total(held.map(({ value, tenths }) => (decimalIn(value) * BigInt(tenths)) / 10n)));
}

const OF_VALUES = {
  first: (found) => found.find(counts),
  last: (found) => found.findLast(counts),
  min: (found) => extremeOf(found.filter(countsAsNumber), -1),
  max: (found) => extremeOf(found.filter(countsAsNumber), 1),
  sum: (found) => sumOf(found.filter(countsAsNumber)),
  mean: (found) => meanOf(found.filter(countsAsNumber)),
};

export const AGGREGATES = {
  ...Object.fromEntries(
    Object.entries(OF_VALUES).map(([name, summarise]) => [`${name}(x)`, (window) => summarise(column(window, "x"))]),
  ),
  "count()": ({ rows }) => rows.length,
  "count(x)": (window) => column(window, "x").filter(counts).length,
  "std(x)": (window) => deviation(numbers(window)),
  "rms(x)": (window) => near(Math.hypot(...numbers(window).map(numberOf)) / Math.sqrt(numbers(window).length)),
  "median(x)": (window) => quantile(numbers(window), "0.5"),
  "quantile(y, 0.9)": (window) => quantile(numbers(window, "y"), "0.9"),
  "quantile(y, 0)": (window) => quantile(numbers(window, "y"), "0"),
  "quantile(y, 1)": (window) => quantile(numbers(window, "y"), "1"),
  "change(x)": change,
  "integral(x)": integral,
  "duration()": ({ start, end, rows }) => ((end < Infinity ? end : rows.at(-1).tenths) - start) / 10,
  "sum(x * y)": (window) => near(sumOf(products(window))),
  "max(x * y)": (window) => extremeOf(products(window), 1),
  "sum(y != null)": (window) => sumOf(column(window, "y").map((value) => value !== undefined)),
  "sum(y) / count()": (window) => numberOf(sumOf(numbers(window, "y"))) / window.rows.length,
  "last(prev(x))": ({ rows, series }) => rows.map((row) => series[series.indexOf(row) - 1]?.values.x).findLast(counts),
};

export const STARS = Object.keys(OF_VALUES);

/** One field of an aggregate of `*`, to which a code like 007 is no number. */
export function starOf(star, window, name) {
  const found = column(window, name);
  if (star === "first" || star === "last") return OF_VALUES[star](found);
  return OF_VALUES[star](found.filter((value) => !/^0\d/.test(value?.text))) ?? OF_VALUES.last(found);
}
