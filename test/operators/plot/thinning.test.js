import { expect } from "chai";
import fc from "fast-check";
import { Thinner } from "../../../dist/operators/plot/thinning.js";
import { folderWith } from "../../support/command.js";

describe("Thinner", () => {
  it("keeps the first, last, least and greatest of every stretch, in order and within its limit", () => {
    const step = fc.tuple(fc.oneof(fc.nat(3), fc.nat(3), fc.nat(500)), fc.integer({ min: -99, max: 99 }));
    const batches = fc.array(fc.array(step, { maxLength: 60, size: "max" }), { minLength: 1 });
    const property = fc.property(batches, (all) => {
      const [thinner, points] = [new Thinner(), []];
      for (const batch of all) {
        for (const [wait, value] of batch) {
          points.push({ time: (points.at(-1)?.time ?? -40) + wait, value });
          thinner.add(points.at(-1));
        }
        thinner.flush();
        thinner.limit(40);
        expect(thinner.points.length).to.be.at.most(40);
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
      expect(outline(thinner.points)).to.deep.equal(outline(points));
      const times = thinner.points.map(({ time }) => time);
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
        const thinner = new Thinner();
        points.forEach((point, place) => {
          thinner.add(point);
          if (place % size > 0 && place < points.length - 1) return;
          thinner.flush();
          thinner.limit(80);
        });
        thinner.finish(80);
        return thinner.points;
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
