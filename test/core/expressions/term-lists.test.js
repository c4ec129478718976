import { expect } from "chai";
import fc from "fast-check";
import { TermLists } from "../../../dist/core/expressions/functions/term-lists.js";
import { Scalar } from "../../../dist/core/expressions/scalar.js";
import { Vector } from "../../../dist/core/expressions/vector.js";
import { Arena } from "../../../dist/core/rows/arena.js";
import { Instant } from "../../../dist/core/time/instant.js";

const KEYS = 3;
const anyStep = fc.oneof(
  { arbitrary: fc.tuple(fc.nat(999), fc.boolean()), weight: 10 },
  { arbitrary: fc.constantFrom("dropFirst", "dropLast"), weight: 8 },
  fc.constant("reload"),
);

function listsWith(saved) {
  const terms = new TermLists();
  saved.forEach((own, key) => {
    terms.addKey();
    terms.load(key, own);
  });
  return terms;
}

describe("TermLists", () => {
  it("holds what a plain list for each key does", () => {
    const arena = new Arena();
    const x = new Vector(arena);
    const anySteps = fc.array(fc.tuple(fc.nat(KEYS - 1), anyStep), { maxLength: 400, size: "max" });
    const property = fc.property(anySteps, (steps) => {
      const lists = Array.from({ length: KEYS }, () => []);
      let terms = listsWith(lists);
      const save = () => lists.map((_, key) => terms.save(key));
      steps.forEach(([key, step], turn) => {
        const list = lists[key];
        if (Array.isArray(step)) {
          const value = Scalar.ofDigits(`${step[0]}.${step[1] ? "12345678901234567" : "5"}`);
          const expiry = new Instant().set(turn >> 3, turn & 7);
          x.put(0, value);
          terms.push(key, x, 0, expiry);
          list.push({ value, expiry });
        } else if (step === "reload") terms = listsWith(save());
        else if (step === "dropFirst" ? list.shift() : list.pop()) terms[step](key);
        expect([terms.count, terms.hasAny(key)]).to.eql([lists.flat().length, list.length > 0]);
        if (list.length === 0) return;
        const { expiry, value } = list[0];
        expect([terms.firstOf(key).text, terms.lastOf(key).text]).to.eql([value.text, list.at(-1).value.text]);
        expect([expiry, Instant.of(expiry.ticks - 1n)].map((time) => terms.hasExpired(key, time))).to.eql([
          true,
          false,
        ]);
      });
      expect(save()).to.eql(lists.map((list) => list.map(({ expiry, value }) => [value.save(), expiry.save()])));
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
    arena.release();
  });
});
