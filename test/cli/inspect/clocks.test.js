import { expect } from "chai";
import fc from "fast-check";
import { Correlator } from "../../../dist/cli/inspect/clocks/correlator.js";
import { estimate } from "../../../dist/cli/inspect/clocks/estimate.js";
import { lagAt } from "../../../dist/cli/inspect/clocks/pair.js";
import { Samples } from "../../../dist/cli/inspect/clocks/samples.js";
import { folderWith } from "../../support/command.js";
import { curveOf, record, tableOf } from "../../support/signals.js";

const motion = curveOf(1, 1000, 4);
const FINE = { length: 600, step: 0.4 };
const COARSE = { length: 600, step: 1 };
const seeds = fc.noBias(fc.integer({ min: 1, max: 1e6 }));

function estimateOf(...recordings) {
  const [first, other] = recordings.map((rows) => {
    const samples = new Samples();
    for (const [time, value] of rows) samples.add(time - rows[0][0], value);
    samples.end();
    return samples;
  });
  const unshifted = recordings[1][0][0] - recordings[0][0][0];
  const found = estimate({ first, other, interval: other.interval(), unshifted, maxShift: 60 });
  for (const samples of [first, other]) samples.close();
  return { ...found, shiftAt: (time) => lagAt(found.line, time) - unshifted };
}

function inspect(first, other, options = "") {
  const folder = folderWith({ "a.csv": tableOf(first), "b.csv": tableOf(other) });
  const { status, stdout, stderr } = folder.run(`inspect --json a.csv b.csv --signal v ${options}`.trim());
  expect(status, stderr).to.equal(0);
  const { clocks, suggestion } = JSON.parse(stdout);
  return { ...clocks[0], suggestion, folder };
}

describe("the estimate of a clock", () => {
  it("correlates as plain sums do", () => {
    const correlator = new Correlator(4);
    const [first, second] = [Float64Array.of(1, 2, 3), Float64Array.of(1, 10)].map((one) => correlator.spectrumOf(one));
    expect([...correlator.correlate(first, second, -1, 4)].map(Math.round)).to.deep.equal([10, 21, 32, 3]);
  });

  it("is within a tenth of an interval, whatever the sampling, the gaps and the gain", () => {
    const [shifts, rates] = [fc.integer({ min: -500, max: 500 }), fc.integer({ min: -2000, max: 2000 })];
    const property = fc.property(seeds, shifts, rates, fc.constantFrom(3, -0.1), (seed, tenths, ppm, gain) => {
      const [curve, shift] = [curveOf(seed, 1000, 4), tenths / 10];
      const clock = { ...COARSE, shift, ppm, seed, jitter: 0.8, gaps: [[300, 380]] };
      const found = estimateOf(
        record(curve, FINE),
        record((time) => gain * curve(time) + 50, clock),
      );
      for (const time of [0, 600]) expect(found.shiftAt(time)).to.be.closeTo(shift + (time * ppm) / 1e6, 0.1);
    });
    fc.assert(property, { seed: 1, numRuns: 12 });
  });

  it("takes noise for no drift", () => {
    const found = estimateOf(record(motion, FINE), record(motion, { ...COARSE, shift: 7.3, noise: 0.15 }));
    expect(found.line.drift).to.equal(0);
    expect(found.shiftAt(0)).to.be.closeTo(7.3, found.error * 3);
  });

  it("finds nothing in unrelated noise, walks and trends", () => {
    const property = fc.property(seeds, fc.constantFrom(0.3, 2, 80), fc.constantFrom(0, 1, 2), (seed, pace, sums) => {
      const both = [seed, -seed].map((own) => record(curveOf(own, 1000, pace, sums), COARSE));
      expect(estimateOf(...both).kind).to.equal("unrelated");
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it("does not choose among the periods of pulses", () => {
    const property = fc.property(seeds, (seed) => {
      const pulses = (time) => Number(time % (5 + seed / 40_000) < 1.5);
      expect(estimateOf(record(pulses, COARSE), record(pulses, { ...COARSE, from: 0.3 })).kind).to.equal("repeats");
    });
    fc.assert(property, { seed: 1, numRuns: 15 });
  });

  it("takes a short jump of the clock for no drift, and says where it is", () => {
    const [places, jumps] = [fc.integer({ min: 60, max: 540 }), fc.constantFrom(-2, -0.5, 1, 4)];
    const property = fc.property(seeds, places, jumps, (seed, place, jump) => {
      const curve = curveOf(seed, 1000, 4);
      const jumping = (time) => curve(time > place ? time + jump : time);
      const found = estimateOf(record(curve, FINE), record(jumping, { ...COARSE, ppm: 300 }));
      expect(found.kind).to.equal("partial");
      expect(found.time).to.be.closeTo(place, 25);
    });
    fc.assert(property, { seed: 1, numRuns: 12 });
  });

  it("makes nothing of what a long gap hides", () => {
    const found = estimateOf(record(motion, FINE), record(motion, { ...COARSE, gaps: [[200, 400]] }));
    expect(found.correlation).to.be.above(0.99);
  });

  it("finds a vibration in a recording too long to search in detail", () => {
    const swell = curveOf(2, 300_000, 4);
    const vibration = (time) => swell(time) * Math.sin(time * 1.3);
    const [first, other] = [{ step: 0.9 }, { step: 1, shift: 7.3 }].map((clock) =>
      record(vibration, { ...clock, length: 300_000, noise: 0.05, seed: clock.step * 10 }),
    );
    expect(estimateOf(first, other).shiftAt(0)).to.be.closeTo(7.3, 0.1);
  });

  it("calls a lone step a guess", () => {
    const step = (time) => Number(time > 250);
    expect(estimateOf(record(step, FINE), record(step, COARSE))).to.include({ kind: "match", isGuess: true });
  });
});

describe("inspect --signal", () => {
  const reference = record(motion, FINE);
  const skewed = record(motion, { ...COARSE, shift: -12.3, ppm: 900 });

  for (const [order, rows] of Object.entries({ rising: skewed, "newest-first": skewed.toReversed() })) {
    it(`suggests a join that lines up ${order} rows`, () => {
      const { drift, folder, suggestion } = inspect(reference, rows);
      expect(drift).to.be.closeTo(900, 30);
      const joined = folder.shell(`${suggestion} --to ndjson`).stdout.trim().split("\n");
      const errors = joined.map((line) => JSON.parse(line)).map(({ a, b }) => Math.abs(a.v - b.v));
      expect(errors.length).to.be.above(590);
      expect(Math.max(...errors)).to.be.below(0.1);
    });
  }

  it("marks a fit that rests on one spike as a guess, and no other", () => {
    const spike = (time) => Math.exp(-((time - 250) ** 2) / 4);
    expect(inspect(record(spike, FINE), record(spike, { ...COARSE, shift: 11 }))).to.include({ guess: true });
    expect(inspect(reference, skewed)).not.to.have.property("guess");
  });

  it("gives a signal that is upside down a negative correlation", () => {
    const inverted = record((time) => -motion(time), COARSE);
    expect(inspect(reference, inverted).correlation).to.be.below(-0.99);
  });

  const sine = (time) => Math.sin(time / 3);
  for (const [reason, first, other, shift] of [
    [/out of range/, reference, record(motion, { ...COARSE, shift: 90 }), 90],
    [/too far/, reference, record(motion, { ...COARSE, shift: -5000 }), -5000],
    [/fit alike/, record(sine, FINE), record(sine, { ...COARSE, shift: 2 }), 2],
    [/is constant/, reference, record(() => 4, COARSE)],
    [/far out of order/, reference, [300, 0].flatMap((from) => record(motion, { from, length: 300, step: 0.01 }))],
    [/fewer than 20/, reference, skewed.slice(0, 5)],
    [/only in part/, reference, skewed.map(([time, value], row) => [time + (row > 420 ? 25 : 0), value])],
  ]) {
    it(`gives no shift, but advice that works, where it says ${reason}`, () => {
      const found = inspect(first, other);
      expect(found.shift).to.equal(null);
      expect(found.reason).to.match(reason);
      expect(found.suggestion).not.to.match(/--shift|--drift/);
      if (shift) expect(inspect(first, other, /--max-shift \S+/.exec(found.reason)[0]).shift).to.be.closeTo(shift, 0.1);
    });
  }

  const dateOf = (time) => new Date(1.7e12 + time * 1000).toISOString();
  for (const [style, header, spell] of [
    ["another unit", "time (ms)", (time) => Math.round(1.7e12 + time * 1000)],
    ["dates", "time", dateOf],
    ["dates without a zone", "time", (time) => dateOf(time).slice(0, -1)],
  ]) {
    it(`names cuts that leave a jump out of a log in ${style}`, () => {
      const rows = record(motion, COARSE).map(([time, value]) => `${spell(time + (time > 400 ? 8 : 0))},${value}\n`);
      const folder = folderWith({
        "a.csv": tableOf(reference.map(([time, value]) => [time + 1.7e9, value])),
        "b.csv": `${header},v\n${rows.join("")}`,
      });
      const clockOf = (start) =>
        JSON.parse(folder.shell(`${start} | streamop inspect --json a.csv - --signal v`).stdout).clocks[0];
      const cuts = clockOf("cat b.csv").reason.match(/--(until|since) [^\s,]+/g);
      const [before, after] = cuts.map((cut) => clockOf(`streamop select b.csv ${cut}`).shift);
      expect(before).to.be.closeTo(0, 0.1);
      expect(after).to.be.closeTo(-8, 0.1);
    });
  }

  for (const [args, message] of [
    ["a.csv --signal v", /at least one other/],
    ["a.csv b.csv --signal b=v", /needs the first input/],
    ["a.csv b.csv --max-shift 1", /only with --signal/],
    ["a.csv b.csv --signal v --max-shift 0", /above zero/],
    ["a.csv b.csv --signal v --signal b=w", /signal of b: there is no field "w"/],
  ]) {
    it(`refuses ${args}`, () => {
      const { status, stderr } = folderWith({ "a.csv": "t,v\n1,1\n", "b.csv": "t,v\n1,1\n" }).run(`inspect ${args}`);
      expect(stderr).to.match(message);
      expect(status).to.equal(2);
    });
  }
});
