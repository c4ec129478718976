import { expect } from "chai";
import { Queue } from "../../../dist/core/messages/queue.js";

const countFrom = (first, length) => Array.from({ length }, (_, place) => first + place);

describe("Queue", () => {
  it("gives a batch whole, if the one before was all taken", () => {
    const queue = new Queue();
    for (let first = 0; first < 100; first += 11) {
      queue.pushAll(Int32Array.from(countFrom(first, 11)));
      expect([...queue.takeSome(Infinity)]).to.eql(countFrom(first, 11));
    }
  });

  it("gives entries in order across the ring's end, where some always wait", () => {
    const queue = new Queue();
    const taken = [];
    for (let first = 0; first < 99; first += 11) {
      queue.pushAll(Int32Array.from(countFrom(first, 11)));
      while (queue.size > 2) taken.push(...queue.takeSome(queue.size - 2));
    }
    expect(taken).to.eql(countFrom(0, 97));
  });
});
