import { expect } from "chai";
import fc from "fast-check";
import { Waits } from "../../../dist/operators/plot/gaps.js";
import { holds } from "../../support/decode.js";

describe("the usual wait of a series", () => {
  it("is rounded up to a quarter of a doubling, as a logarithm finds it", () => {
    const anyWait = fc.tuple(fc.integer({ min: 1, max: 64 }), fc.integer({ min: -30, max: 60 }));
    holds(500, anyWait, ([whole, doublings]) => {
      const waits = new Waits();
      waits.add(whole * 2 ** doublings);
      const usual = 2 ** (Math.ceil(Math.log2(whole) * 4) / 4 + doublings);
      expect([4.99, 5.01].map((times) => waits.gapTest()(usual * times, false))).to.deep.equal([false, true]);
    });
  });

  it("is none before two values have had different times", () => {
    const waits = new Waits();
    waits.add(0);
    expect(waits.gapTest()(1e30, true)).to.equal(false);
  });
});
