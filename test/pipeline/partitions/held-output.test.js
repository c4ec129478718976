import { expect } from "chai";
import fc from "fast-check";
import { HeldOutput } from "../../../dist/pipeline/partitions/held-output.js";

const MOST_BYTES = 2000;

/** Holds one partition's `[stream, length]` writes, and gives what each stream should have and what it has. */
function hold(output, streams, writes) {
  const given = streams.map(() => []);
  output.begin(output.room);
  streams[0].write(Buffer.from("warming up"));
  output.keep();
  writes.forEach(([stream, length], index) => {
    const bytes = Buffer.alloc(length, index + 1);
    given[stream].push(...bytes);
    streams[stream].write(bytes);
  });
  const held = streams.map(() => []);
  for (const { end, start, stream } of output.pieces)
    held[stream].push(...Buffer.from(output.room, start, end - start));
  return { given, held };
}

function open(count) {
  const output = new HeldOutput(MOST_BYTES);
  return [output, Array.from({ length: count }, (_, number) => output.stream(number))];
}

describe("a partition's held output", () => {
  it("has each stream's bytes in order, however unlike the last partition's they are", () => {
    const writes = fc.array(fc.tuple(fc.nat(3), fc.integer({ min: 1, max: 200 })), { maxLength: 10 });
    fc.assert(
      fc.property(fc.array(writes, { minLength: 2, maxLength: 5 }), (partitions) => {
        const [output, streams] = open(4);
        for (const partition of partitions) {
          const { given, held } = hold(output, streams, partition);
          expect(held).to.eql(given);
        }
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it("is one piece for each stream once their amounts are known", () => {
    const [output, streams] = open(3);
    const inTurns = (length) => Array.from({ length: 30 }, (_, index) => [index % 3, length]);
    hold(output, streams, inTurns(50));
    hold(output, streams, inTurns(55));
    expect(output.pieces.map(({ stream }) => stream)).to.eql([0, 1, 2]);
  });

  it("takes all that is allowed, though room was left for other streams, and no more", () => {
    const [output, streams] = open(3);
    hold(output, streams, [
      [0, 1000],
      [1, 1000],
    ]);
    const { given, held } = hold(output, streams, [
      [0, 1],
      [1, 1],
      [2, MOST_BYTES - 2],
    ]);
    expect(held).to.eql(given);
    expect(() => streams[0].write(Buffer.from("x"))).to.throw("too much output");
  });
});
