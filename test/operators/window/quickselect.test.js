import { expect } from "chai";
import fc from "fast-check";
import { selectPair } from "../../../dist/operators/window/aggregates/quickselect.js";
import { holds } from "../../support/decode.js";

function expectAsSorted(list, rank, next) {
  const sorted = Float64Array.from(list).sort();
  const numbers = Float64Array.from([...list, -Infinity]);
  expect(selectPair(numbers, list.length, rank, next)).to.eql([sorted[rank], sorted[next]]);
  expect(numbers.subarray(0, -1).sort()).to.eql(sorted);
}

describe("the selection of numbers by rank", () => {
  it("gives what a sort does, and loses no number", () => {
    const anyList = fc
      .constantFrom(1, 3, 20, 1e6)
      .chain((max) => fc.array(fc.integer({ min: 1, max }), { minLength: 1, maxLength: 300, size: "max" }));
    holds(300, anyList, fc.nat(), fc.nat(1), (list, place, step) => {
      const rank = place % list.length;
      expectAsSorted(list, rank, Math.min(rank + step, list.length - 1));
    });
  });

  it("gives the same where every pivot is the least number", () => {
    const list = new Array(400).fill(Infinity);
    const places = list.map((_, place) => place);
    for (let from = 0, least = 0; from < 200; least++) {
      const quarter = (list.length - from) >> 2;
      for (const step of [1, 2]) list[places[from + quarter * step]] = least;
      // The moves of the split that finds none below the pivot, and of the one that gathers its equals.
      for (const moves of [false, true])
        for (let index = from; index < list.length; index++) {
          [places[index], places[from]] = [places[from], places[index]];
          if (moves && list[places[from]] === least) from++;
        }
    }
    expectAsSorted(list, 190, 191);
  });
});
