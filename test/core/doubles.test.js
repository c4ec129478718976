import { expect } from "chai";
import fc from "fast-check";
import { Arena } from "../../dist/core/rows/arena.js";
import { DOUBLE_TEXT_BYTES, DOUBLES_AT_ONCE } from "../../dist/core/rows/making.js";
import { holds } from "../support/decode.js";

const arena = new Arena();
const { start } = arena.allocate(128);
const doubles = arena.allocate(DOUBLES_AT_ONCE * 8).start;
const texts = arena.allocate(DOUBLES_AT_ONCE * DOUBLE_TEXT_BYTES).start;
const view = new DataView(new ArrayBuffer(8));

function doubleOf(bits) {
  view.setBigUint64(0, BigInt.asUintN(64, bits));
  return view.getFloat64(0);
}

function withNeighbours(number) {
  view.setFloat64(0, number);
  const bits = view.getBigUint64(0);
  return [-2n, -1n, 0n, 1n, 2n].map((step) => doubleOf(bits + step));
}

const range = (least, most) => Array.from({ length: most - least + 1 }, (_, index) => least + index);
const unbiased = (most) => fc.noBias(fc.bigInt(0n, most));

function expectSpelt(numbers) {
  for (const number of numbers.filter(Number.isFinite).flatMap((number) => [number, -number])) {
    const text = arena.bytes.toString("latin1", start, arena.kernel.spellDouble(start, number));
    if (text !== String(number)) expect(text).to.equal(String(number));
  }
}

describe("the kernel's spelling of a double", () => {
  it("is JavaScript's around every power of two and of ten", () => {
    expectSpelt(range(-1074, 1024).flatMap((exponent) => withNeighbours(2 ** exponent)));
    for (const digits of [1, 2, 5, 9, 12, 95])
      expectSpelt(range(-325, 308).flatMap((exponent) => withNeighbours(Number(`${digits}e${exponent}`))));
  });

  it("is JavaScript's for zero and the least subnormals", () => {
    expectSpelt(range(0, 2000).map((count) => count * Number.MIN_VALUE));
  });

  it("is JavaScript's for any bits", () => {
    holds(20_000, unbiased(2n ** 63n), (bits) => expectSpelt([doubleOf(bits)]));
  });

  it("is JavaScript's around short decimals", () => {
    holds(10_000, unbiased(10n ** 17n), fc.nat(16), fc.integer({ min: -30, max: 30 }), (digits, cut, exponent) =>
      expectSpelt(withNeighbours(Number(`${digits / 10n ** BigInt(cut)}e${exponent}`))),
    );
  });

  it("is JavaScript's where decimals tie, or lie midway between doubles", () => {
    holds(10_000, unbiased(2n ** 53n), fc.integer({ min: -8, max: 12 }), (whole, exponent) =>
      expectSpelt(withNeighbours(Number(whole) * 2 ** exponent)),
    );
  });

  it("is JavaScript's in a list, whatever stands beside it", () => {
    const usual = fc
      .tuple(unbiased(2n ** 53n), fc.integer({ min: -75, max: 0 }), fc.constantFrom(1, -1))
      .map(([whole, exponent, sign]) => sign * Number(whole) * 2 ** exponent);
    const number = fc.oneof({ arbitrary: usual, weight: 4 }, fc.double({ noNaN: true, noDefaultInfinity: true }));
    holds(2000, fc.array(number, { maxLength: DOUBLES_AT_ONCE - 1, size: "max" }), fc.double(), (numbers, after) => {
      arena.times.set([...numbers, after], doubles / 8);
      arena.kernel.spellDoubles(doubles, numbers.length, texts);
      const spelt = numbers.map((_, index) =>
        arena.bytes.toString("latin1", start, arena.kernel.putDouble(start, texts + index * DOUBLE_TEXT_BYTES)),
      );
      expect(spelt).to.deep.equal(numbers.map(String));
    });
  });
});
