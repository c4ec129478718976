import { expect } from "chai";
import fc from "fast-check";
import { Scalar } from "../../../dist/core/expressions/scalar.js";
import { difference, shortDifference } from "../../../dist/operators/window/aggregates/carrying.js";
import { folderWith, lines } from "../../support/command.js";

const digits = fc.string({ unit: fc.constantFrom(..."0001599"), maxLength: 15, size: "max" });
const decimal = fc
  .tuple(fc.constantFrom("", "-"), digits, digits)
  .map(([sign, whole, fraction]) => `${sign}${BigInt(whole)}${fraction && "."}${fraction}`);

describe("the difference of two short decimals", () => {
  it("is that of their digits", () => {
    let shorts = 0;
    const examples = [
      ["-0.0", "0"],
      ["0.3", "0.1"],
      ["5000000000000.1", "-5000000000000.1"],
      ["0.0000000000002", "0.0000000000001"],
    ];
    const property = fc.property(decimal, decimal, (...texts) => {
      const ends = texts.map((text) => Scalar.ofDigits(text));
      const short = shortDifference(...ends);
      if (!short) return;
      shorts++;
      expect(short).to.deep.equal(difference(...ends));
    });
    fc.assert(property, { examples, numRuns: 20_000, seed: 1 });
    expect(shorts).to.be.above(2000);
  });
});

describe("an integral", () => {
  it("is 0, not empty, where the only value comes as its window ends", () => {
    const { run } = folderWith({ a: lines("time,on,x", "0,1,", "1,1,", "2,1,5", "2,0,") });
    expect(run("window a --while on --agg area=integral(x)").stdout).to.equal(lines("time,end,area", "0,2,0"));
  });
});
