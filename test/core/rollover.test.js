import { expect } from "chai";
import fc from "fast-check";
import { Instant } from "../../dist/core/time/instant.js";
import { Rollover } from "../../dist/core/time/rollover.js";
import { holds } from "../support/decode.js";

describe("Rollover", () => {
  it("counts the same cycles with and without its shortcut for small steps", () => {
    const anyStep = fc.constantFrom(0, 1, 100, 249, 250, 249, 499, 501, 999, -1, -300, 1200);
    const anyStreams = fc.constantFrom(["a"], ["a"], ["a"], ["b"], ["a", "b"], []);
    holds(100, fc.array(fc.tuple(anyStep, anyStreams), { minLength: 40, maxLength: 40 }), (rows) => {
      const [quick, plain] = [{}, { takeSmallStep: () => false }].map((changes) => {
        const rollover = Object.assign(new Rollover(1000n, 5n), changes);
        let time = 50_000;
        const cycles = rows.map(([step, streams]) =>
          rollover.cyclesBefore(Instant.of(BigInt((time += step) % 1000)), streams),
        );
        return [cycles, rollover.save(), rollover.hasGuessed];
      });
      expect(quick).to.eql(plain);
    });
  });
});
