import { expect } from "chai";
import { Tag } from "../../../dist/core/expressions/vector.js";
import { Trace } from "../../../dist/operators/plot/trace.js";

/** Each value is a row of its own time, and is long unless it is a single digit. */
function lineOf(all, mostPoints) {
  const trace = new Trace({ mostPoints, digitsOf: (row) => all[row], ticksOf: BigInt });
  all.forEach((digits, row) => {
    trace.add(row, Number(digits), digits.length === 1 ? 0 : Tag.LONG, row, {});
    if (row % 7 === 0) trace.settle();
  });
  trace.settle();
  trace.finish();
  return trace.line("x", String);
}

describe("Trace", () => {
  it("keeps with each point its own digits, however it is thinned", () => {
    const all = Array.from({ length: 500 }, (_, row) =>
      row % 3 ? `${(row * 37) % 101}.000000000000000000${row}` : "5",
    );
    const { digits, times } = lineOf(all, 40);
    expect(times.length).to.be.within(10, 40);
    expect(digits).to.deep.equal(times.map((row) => (all[row] === "5" ? "" : all[row])));
  });

  it("tells a short decimal from a long one with the same double, whichever comes first", () => {
    const [below, above] = ["0.99999999999999999999", "1.00000000000000000001"];
    expect(lineOf([below, "1"], 40).extremes).to.deep.equal({
      min: { digits: below, time: "0" },
      max: { digits: "1", time: "1" },
    });
    expect(lineOf(["1", above], 40).extremes).to.deep.equal({
      min: { digits: "1", time: "0" },
      max: { digits: above, time: "1" },
    });
  });
});
