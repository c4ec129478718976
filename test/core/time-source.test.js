import { expect } from "chai";
import { checkComparable, comparabilityOf } from "../../dist/core/time/source.js";
import { TICKS_PER_UNIT } from "../../dist/core/time/ticks.js";

const [SMALL, EPOCH] = [7n, 1_700_000_000n].map((units) => units * TICKS_PER_UNIT);
const FIRSTS = [
  { kind: "number", ticks: SMALL },
  { kind: "number", ticks: EPOCH },
  { kind: "number", ticks: SMALL, lacks: "date" },
  { kind: "local", ticks: SMALL, lacks: "year" },
  { kind: "local", ticks: EPOCH },
  { kind: "zoned", ticks: EPOCH },
];
const SOURCES = [{ unit: "s" }, { isShifted: true }, { spellsHours: true }].reduce(
  (sources, trait) => sources.flatMap((source) => [source, { ...source, ...trait }]),
  FIRSTS.map((first) => ({ name: "a", first })),
);

function isRefused(source, other) {
  try {
    checkComparable(source, other);
    return false;
  } catch {
    return true;
  }
}

describe("inputs of one comparability", () => {
  it("are refused beside the same others", () => {
    const known = new Map();
    for (const source of SOURCES) {
      const refusals = SOURCES.flatMap((other) => [isRefused(source, other), isRefused(other, source)]);
      expect(refusals).to.eql(known.get(comparabilityOf(source)) ?? refusals);
      known.set(comparabilityOf(source), refusals);
    }
  });
});
