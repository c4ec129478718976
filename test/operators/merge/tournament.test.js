import { expect } from "chai";
import fc from "fast-check";
import { Instant } from "../../../dist/core/time/instant.js";
import { Tournament } from "../../../dist/operators/merge/tournament.js";

describe("a tournament", () => {
  const anyTime = fc.oneof(
    { arbitrary: fc.tuple(fc.integer({ min: -1, max: 1 }), fc.nat(2)), weight: 4 },
    fc.constantFrom([Infinity, 0], [Infinity, 0], [-Infinity, 0]),
  );

  it("is won by the first of the earliest, as a search finds it", () => {
    const changes = fc.array(fc.tuple(fc.nat(), anyTime), { maxLength: 120, size: "max" });
    const property = fc.property(fc.integer({ min: 1, max: 37 }), changes, (entrants, changes) => {
      const tournament = new Tournament(entrants);
      const times = Array.from({ length: entrants }, () => new Instant().set(Infinity, 0));
      for (const [number, time] of changes) {
        tournament.set(number % entrants, times[number % entrants].set(...time));
        expect(tournament.winner).to.equal(times.findIndex((one) => times.every((other) => one.compare(other) <= 0)));
      }
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});
