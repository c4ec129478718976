import { expect } from "chai";
import fc from "fast-check";
import { Terms } from "../../../dist/core/expressions/functions/terms.js";
import { Scalar } from "../../../dist/core/expressions/scalar.js";
import { Vector } from "../../../dist/core/expressions/vector.js";
import { Arena } from "../../../dist/core/rows/arena.js";
import { THRESHOLDS } from "../../../dist/core/thresholds.js";
import { Instant } from "../../../dist/core/time/instant.js";

const anyStep = fc.oneof(
  { arbitrary: fc.tuple(fc.nat(999), fc.boolean()), weight: 10 },
  { arbitrary: fc.constantFrom("dropFirst", "dropFirst", "dropFirst", "dropLast"), weight: 9 },
  fc.constantFrom("reload", "drain"),
);

describe("Terms", () => {
  const { longArrayItems } = THRESHOLDS;
  after(() => Object.assign(THRESHOLDS, { longArrayItems }));

  it("holds what a plain list does, in either kind of array", () => {
    const arena = new Arena();
    const x = new Vector(arena);
    const property = fc.property(fc.array(anyStep, { maxLength: 400, size: "max" }), fc.boolean(), (steps, isLong) => {
      THRESHOLDS.longArrayItems = isLong ? 8 : longArrayItems;
      let terms = new Terms();
      const list = [];
      steps.forEach((step, turn) => {
        if (Array.isArray(step)) {
          const value = Scalar.ofDigits(`${step[0]}.${step[1] ? "12345678901234567" : "5"}`);
          const expiry = new Instant().set(turn >> 3, turn & 7);
          x.put(0, value);
          terms.push(x, 0, expiry);
          list.push({ value, expiry });
        } else if (step === "reload") {
          const saved = terms.save();
          (terms = new Terms()).load(saved);
        } else if (step === "drain") for (; list.length > 1; list.shift()) terms.dropFirst();
        else if (step === "dropFirst" ? list.shift() : list.pop()) terms[step]();
        expect(terms.count).to.equal(list.length);
        if (list.length === 0) return;
        const { expiry, value } = list[0];
        expect([terms.first.text, terms.last.text]).to.eql([value.text, list.at(-1).value.text]);
        expect([expiry, Instant.of(expiry.ticks - 1n)].map((time) => terms.hasExpired(time))).to.eql([true, false]);
      });
      expect(terms.save()).to.eql(list.map(({ expiry, value }) => [value.save(), expiry.save()]));
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
    arena.release();
  });
});
