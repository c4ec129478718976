import { expect } from "chai";
import fc from "fast-check";
import { Queue } from "../../../dist/core/messages/queue.js";
import { KeyIndex, NOWHERE } from "../../../dist/operators/align/key-index.js";

const anyStep = fc.tuple(fc.constantFrom("push", "push", "push", "take", "seek", "seek"), fc.nat(12));

describe("KeyIndex", () => {
  it("finds what a search of the queue does, as that grows and wraps", () => {
    const property = fc.property(fc.array(anyStep, { maxLength: 600, size: "max" }), fc.nat(1), (steps, isFar) => {
      const queue = new Queue();
      queue.head = queue.tail = isFar * (2 ** 32 - 50);
      const index = new KeyIndex({ keyOf: (message) => message }, queue);
      for (const [step, key] of steps) {
        if (step === "push") queue.push(key);
        else if (step === "take" && queue.size > 0) index.noteTaken(queue.take());
        else {
          const place = queue.map((entry) => entry).indexOf(key);
          expect(index.positionOf(key)).to.equal(place < 0 ? NOWHERE : queue.head + place);
        }
      }
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });
});
