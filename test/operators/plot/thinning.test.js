import { expect } from "chai";
import fc from "fast-check";
import { Part, Points } from "../../../dist/operators/plot/points.js";
import { Thinner } from "../../../dist/operators/plot/thinning.js";
import { folderWith } from "../../support/command.js";

/** Takes batches of points, and keeps at most so many. */
function thinnerFor(most) {
  const points = new Points();
  const thinner = new Thinner(points);
  const add = (batch) => {
    const first = points.count;
    for (const { time, value } of batch) {
      const at = points.add();
      points.numbers[at + Part.TIME] = time;
      points.numbers[at + Part.VALUE] = value;
    }
    thinner.thinFrom(first);
    thinner.limit(most);
  };
  const kept = () => points.list(Part.TIME).map((time, place) => ({ time, value: points.get(place, Part.VALUE) }));
  return { add, kept, thinner };
}

describe("Thinner", () => {
  it("keeps the first, last, least and greatest of every stretch, in order and within its limit", () => {
    const step = fc.tuple(fc.oneof(fc.nat(3), fc.nat(3), fc.nat(500)), fc.integer({ min: -99, max: 99 }));
    const batches = fc.array(fc.array(step, { maxLength: 60, size: "max" }), { minLength: 1 });
    const property = fc.property(batches, (all) => {
      const [{ add, kept, thinner }, points] = [thinnerFor(40), []];
      for (const batch of all) {
        for (const [wait, value] of batch) points.push({ time: (points.at(-1)?.time ?? -40) + wait, value });
        add(points.slice(points.length - batch.length));
        expect(kept().length).to.be.at.most(40);
      }
      const outline = (some) => {
        const stretches = new Map();
        some.forEach((point, place) => {
          const stretch = thinner.width ? Math.floor(point.time / thinner.width) : place;
          stretches.set(stretch, [...(stretches.get(stretch) ?? []), point]);
        });
        const valuesOf = (stretch) => stretch.map(({ value }) => value);
        return [...stretches.values()].map((one) => [
          one[0],
          one.at(-1),
          Math.min(...valuesOf(one)),
          Math.max(...valuesOf(one)),
        ]);
      };
      expect(outline(kept())).to.deep.equal(outline(points));
      const times = kept().map(({ time }) => time);
      expect(times).to.deep.equal(times.toSorted((one, other) => one - other));
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });

  it("ends with the same points wherever the batches ended", () => {
    const steps = fc.array(fc.tuple(fc.integer({ min: 1, max: 30 }), fc.nat(20)), { maxLength: 600, size: "max" });
    const property = fc.property(steps, fc.integer({ min: 1, max: 200 }), (steps, size) => {
      let time = 0;
      const points = steps.map(([wait, value]) => ({ time: (time += wait), value }));
      const keptWith = (size) => {
        const { add, kept, thinner } = thinnerFor(80);
        for (let place = 0; place < points.length; place += size) add(points.slice(place, place + size));
        thinner.finish(80);
        return kept();
      };
      expect(keptWith(size)).to.deep.equal(keptWith(Infinity));
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

describe("a thinned plot", () => {
  it("is the same page from a file and from a pipe, whose batches differ", () => {
    const rows = Array.from({ length: 90_000 }, (_, time) => `${time},${(time * 7919) % 1009}\n`);
    const folder = folderWith({ log: `time,x\n${rows.join("")}` });
    folder.shell("streamop plot a=log -o file.html; cat log | streamop plot a=- -o pipe.html");
    expect(folder.read("file.html") === folder.read("pipe.html")).to.equal(true);
  });
});
