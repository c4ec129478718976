import { expect } from "chai";
import fc from "fast-check";
import { MovingSums } from "../../../dist/core/expressions/functions/moving-sums.js";
import { Scalar } from "../../../dist/core/expressions/scalar.js";
import { Sum } from "../../../dist/core/expressions/sum.js";
import { Tag, Vector } from "../../../dist/core/expressions/vector.js";
import { exactOf } from "../../../dist/core/numbers/exact.js";
import { Arena } from "../../../dist/core/rows/arena.js";
import { THRESHOLDS } from "../../../dist/core/thresholds.js";
import { Instant } from "../../../dist/core/time/instant.js";
import { RowList } from "../../../dist/inputs/fields/row-list.js";

const KEYS = 3;
const MOST_ROWS = 300;
/** So that times carry into their upper half. */
const TICKS = 3n * 10n ** 14n;

const signed = (texts) => fc.tuple(fc.constantFrom("", "-"), texts).map((parts) => parts.join(""));
const decimals = (most, places) =>
  signed(
    fc.tuple(fc.bigInt(0n, most), places).map(([units, count]) => {
      const digits = String(units).padStart(count + 1, "0");
      return count ? `${digits.slice(0, -count)}.${digits.slice(-count)}` : digits;
    }),
  );
/** A number stands for a computed one. */
const SORTS = {
  short: decimals(99_999n, fc.nat(4)),
  long: decimals(2n ** 64n - 1n, fc.integer({ min: 15, max: 20 })),
  farApart: decimals(2n ** 64n - 1n, fc.nat(44)),
  tooLong: decimals(10n ** 30n, fc.nat(50)),
  midway: fc.constantFrom("4503599627370496.5", "0.5", "1"),
  computed: fc.integer({ min: -9999, max: 9999 }).map((whole) => whole / 7),
  wild: fc.double(),
  odd: fc.constantFrom(true, false, undefined, "NaN", "Infinity", "-Infinity", -0, 1e300),
};
const anyRows = fc.subarray(Object.values(SORTS), { minLength: 1, maxLength: 3 }).chain((sorts) =>
  fc.array(
    fc.record({
      value: fc.oneof(...sorts.map((arbitrary, place) => ({ arbitrary, weight: 4 ** place }))),
      key: fc.nat(KEYS - 1),
      wait: fc.nat(2),
      after: fc.oneof({ arbitrary: fc.constant("row"), weight: 20 }, fc.constantFrom("batch", "reload")),
    }),
    { maxLength: MOST_ROWS, size: "max" },
  ),
);

function scalarOf(value) {
  if (typeof value === "string") return Scalar.ofDigits(value);
  if (typeof value === "boolean") return new Scalar().set(Tag.BOOLEAN, Number(value));
  return value === undefined ? new Scalar() : Scalar.ofNumber(value);
}

const isSkipped = (value) =>
  value === undefined || value === "NaN" || (typeof value === "number" && !Number.isFinite(value));

function plainResults(rows, length, isMean) {
  const sums = Array.from({ length: KEYS }, () => new Sum());
  const terms = [];
  const add = ({ key, value }, sign) => {
    const scalar = scalarOf(value);
    sums[key].add(scalar.tag, scalar.number, scalar.value, sign);
  };
  return rows.map((row) => {
    while (terms.length > 0 && terms[0].time + length <= row.time) add(terms.shift(), -1);
    if (!isSkipped(row.value)) add(terms[terms.push(row) - 1], 1);
    const count = terms.filter(({ key }) => key === row.key).length;
    return count > 0 ? sums[row.key].toNumber() / (isMean ? count : 1) : undefined;
  });
}

describe("MovingSums", () => {
  let arena, x, out, list, keys, firstRow;
  const { termPageBytes } = THRESHOLDS;
  before(() => {
    THRESHOLDS.termPageBytes = 256;
    arena = new Arena();
    [x, out, list, keys] = [new Vector(arena), new Vector(arena), new RowList(arena), arena.newList(MOST_ROWS)];
    firstRow = arena.allocate(MOST_ROWS * 16).start / 8;
  });
  after(() => {
    THRESHOLDS.termPageBytes = termPageBytes;
    arena.release();
  });

  function take(sums, batch) {
    batch.forEach(({ key, time, value }, index) => {
      const scalar = scalarOf(value);
      const exact = scalar.tag === Tag.OTHER && /\d/.test(value) && exactOf(value);
      x.put(index, scalar);
      if (exact && exact.places <= 44 && exact.units ** 2n < 2n ** 128n) {
        x.tags[index] = Tag.LONG;
        x.details.setCalculatedLong(index, exact);
      }
      keys[index] = key;
      Instant.of(BigInt(time) * TICKS).store(arena.times, firstRow + index * 2);
    });
    // Each row is followed by one of another input.
    list.hold(Int32Array.from(batch.flatMap((_, index) => [firstRow + index * 2, 0])), 2);
    sums.take({ list, loadTime: (index, time) => time.load(arena.times, list.rowAt(index)) }, keys, [x], out);
    return batch.map((_, index) => (out.tags[index] === Tag.MISSING ? undefined : out.numbers[index]));
  }

  function sumsOf(length, isMean, usage = { bytes: 0 }) {
    const sums = new MovingSums(arena, Instant.of(BigInt(length) * TICKS), usage, isMean);
    for (let key = 0; key < KEYS; key++) sums.addKey();
    return sums;
  }

  it("gives what a plain sum for each key does, across batches and saved states", () => {
    const property = fc.property(anyRows, fc.integer({ min: 1, max: 40 }), fc.boolean(), (given, length, isMean) => {
      let time = -50;
      const rows = given.map((row) => ({ ...row, time: (time += row.wait) }));
      const usage = { bytes: 0 };
      const sums = sumsOf(length, isMean, usage);
      const [results, batch] = [[], []];
      for (const row of rows) {
        batch.push(row);
        if (row.after !== "row" || row === rows.at(-1)) results.push(...take(sums, batch.splice(0)));
        if (row.after !== "reload") continue;
        usage.bytes = 0;
        sums.load(JSON.parse(JSON.stringify(sums.save())));
      }
      expect(results).to.eql(plainResults(rows, length, isMean));
      expect(usage.bytes).to.equal(
        160 * rows.filter((row) => row.time + length > time && !isSkipped(row.value)).length,
      );
    });
    fc.assert(property, { seed: 1, numRuns: 400 });
  });

  it("leaves the rows to the kernel, and again once a term that it cannot hold has gone", () => {
    const sums = sumsOf(5, true);
    const values = ["1.5", 1 / 3, "0.12345678901234567", true, "NaN", undefined];
    const rowAt = (time) => ({ key: 0, time, value: time === 100 ? "Infinity" : values[time % values.length] });
    const slow = [];
    sums.step = (key, vector, index, results) => {
      slow.push(index);
      MovingSums.prototype.step.call(sums, key, vector, index, results);
    };
    take(
      sums,
      Array.from({ length: MOST_ROWS }, (_, time) => rowAt(time)),
    );
    expect([slow[0], slow.at(-1)]).to.eql([100, 116]);
  });
});
