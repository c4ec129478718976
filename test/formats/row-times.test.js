import { expect } from "chai";
import fc from "fast-check";
import { RISING } from "../../dist/core/rows/layout.js";
import { decode, holds } from "../support/decode.js";

const pad = (number, length) => String(number).padStart(length, "0");
/** In the first, the seconds of the epoch pass a multiple of a million at :40. */
const SPELLINGS = [
  (seconds, fraction) => `2001-09-09T01:46:${seconds}${fraction && `.${fraction}`}Z`,
  (seconds, fraction) => `2001-09-09 03:47:${seconds}${fraction && `.${fraction}`}+02:00`,
  (seconds, fraction) => `Sep 9 2001 01:45:${seconds}${fraction && `.${fraction}`} AM`,
  (seconds, fraction) => `9999${seconds}${fraction}`,
  (seconds, fraction) => `17000000${seconds}${fraction}`,
];
const damage = fc.option(fc.tuple(fc.nat(), fc.constantFrom(..."06789:/.Z+ ", "")), { freq: 2 });
const step = fc.record({
  nanoseconds: fc.integer({ min: -1e9, max: 4e9 }),
  damage: fc.oneof(fc.constant(null), damage),
});

describe("the times of a batch", () => {
  it("are those of its rows read one by one, however little a time differs from the one before", () => {
    const steps = fc.array(step, { minLength: 3, maxLength: 40, size: "max" });
    holds(300, fc.constantFrom(...SPELLINGS), fc.nat(9), fc.boolean(), steps, (spell, places, isJson, all) => {
      let time = 20e9;
      const lines = all.map(({ damage, nanoseconds }, index) => {
        time = Math.abs(time + nanoseconds);
        const whole = spell(pad(Math.floor(time / 1e9), 2), pad(time % 1e9, 9).slice(0, places));
        const text = damage && index > 1 ? [...whole].with(damage[0] % whole.length, damage[1]).join("") : whole;
        return isJson ? `{"time":"${text}"}\n` : `${text},1\n`;
      });
      const header = isJson ? "" : "time,v\n";
      const timesOf = (some) =>
        decode(header + lines[0] + some.join(""), {
          skipsBadRows: true,
          time: "time",
          headerRow: isJson ? undefined : 1,
        })
          .rows.slice(1)
          .map(({ ticks }) => ticks);
      expect(timesOf(lines)).to.deep.equal(lines.flatMap((line) => timesOf([line])));
    });
  });

  it("are right where a whole number carries into any digit, or gains one", () => {
    for (let digits = 7; digits <= 18; digits++) {
      for (let place = 1; place <= digits; place++) {
        const carried = 10n ** BigInt(place) + (place < digits ? 10n ** BigInt(digits - 1) : 0n);
        const times = [-3n, -2n, -1n, 0n, 1n, 2n].map((step) => carried + step);
        const { rows } = decode(`time,v\n${times.map((time) => `${time},1\n`).join("")}`);
        expect(rows.map(({ ticks }) => ticks)).to.deep.equal(times.map((time) => time * 10n ** 9n));
      }
    }
  });

  for (const [kind, header, spell] of [
    ["milliseconds", "time,v\n", (time) => `${1699999999900 + time},${"x".repeat(200)}\n`],
    ["nanoseconds in JSON", "", (time) => `{"time":1700000000000${pad(time, 6)},"v":"${"x".repeat(200)}"}\n`],
    ["dates", "time,v\n", (time) => `${new Date(1e12 + time * 1000).toISOString()},${"x".repeat(200)}\n`],
  ]) {
    it(`are said to rise only if they do, wherever in a long batch of ${kind} one is early or repeated`, () => {
      const times = Array.from({ length: 150 }, (_, row) => 2 * row + 10);
      const batchesSaidToRise = (some) => {
        const batches = [];
        const onBatch = (traits, rows) => traits & RISING && batches.push(rows.map(({ ticks }) => ticks));
        decode(header + some.map(spell).join(""), { batchBytes: 1 << 20, onBatch });
        return batches;
      };
      expect(batchesSaidToRise(times).flat().length).to.be.above(140);
      const spoilt = times.slice(0, -1).flatMap((time, row) => [time, time - 1].map((bad) => times.with(row + 1, bad)));
      for (const batch of spoilt.flatMap(batchesSaidToRise))
        expect(batch.findIndex((ticks, index) => ticks <= batch[index - 1])).to.equal(-1);
    });
  }
});
