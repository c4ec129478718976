import { expect } from "chai";
import fc from "fast-check";
import { Stamp } from "../../dist/outputs/stamp.js";
import { Arena } from "../../dist/core/rows/arena.js";
import { RowStore } from "../../dist/core/rows/store.js";
import { Instant } from "../../dist/core/time/instant.js";
import { spellTicks } from "../../dist/core/time/spelling.js";
import { folderWith, lines } from "../support/command.js";

const store = new RowStore(new Arena());
const settings = { seed: 7, numRuns: 3000 };

function spelt(ticks, spelling) {
  const { start, end } = new Stamp(store).spell(Instant.of(ticks), spelling);
  const text = store.arena.bytes.toString("latin1", start, end);
  store.clear();
  return text;
}

/** Numbers below 10^digits in size, many of them round. */
function ticksOf(digits) {
  const most = 10n ** BigInt(digits);
  const rounded = ([ticks, zeros]) => ticks - (ticks % 10n ** BigInt(zeros));
  return fc.tuple(fc.bigInt(-most, most), fc.integer({ min: 0, max: digits })).map(rounded);
}

describe("a computed time", () => {
  it("is the decimal that bigints give", () => {
    const holds = (ticks, places) => void expect(spelt(ticks, { places })).to.equal(spellTicks(ticks, { places }));
    fc.assert(fc.property(fc.oneof(ticksOf(30), ticksOf(12)), fc.integer({ min: 0, max: 18 }), holds), settings);
  });

  for (const places of [9, 12, 15, 18]) {
    it(`is the date that bigints give, with ${places} places to a second`, () => {
      const holds = (ticks, offset) => {
        const spelling = { places, offsetAt: () => offset };
        expect(spelt(ticks, spelling)).to.equal(spellTicks(ticks, spelling));
      };
      fc.assert(fc.property(ticksOf(places + 11), fc.constantFrom(undefined, 0, 3600, -34_200), holds), settings);
    });
  }

  it("has 0, 3, 6 or 9 decimals as a date", () => {
    const dates = [0n, 500_000_000n, 1000n, 1n].map((ticks) =>
      spelt(951_782_400_000_000_000n + ticks, { places: 9, offsetAt: () => 0 }),
    );
    expect(dates).to.deep.equal(
      ["", ".500", ".000001", ".000000001"].map((fraction) => `2000-02-29T00:00:00${fraction}Z`),
    );
  });
});

describe("a time in several fields that is written as one", () => {
  for (const [log, flags, time] of [
    [lines("date,time", "2024-01-02,03:04:05"), "", "2024-01-02 03:04:05"],
    [lines("date,time", '"Jan 2, 2024",3:04 PM'), "", "Jan 2, 2024 3:04 PM"],
    [lines('{"date":"2024-01-02","time":"03:04:05"}'), "", "2024-01-02 03:04:05"],
    [lines('{"date":"2024\\/01\\/02","time":"03:04:05"}'), "", "2024/01/02 03:04:05"],
    [lines("date,hour", "2024-01-02,3"), " --time log=date,hour", "2024-01-02 3:00"],
    [lines("year,month,day", "2024,1,2"), "", "2024-01-02"],
  ])
    it(`is ${time} for ${log.trim().split("\n").at(-1)}`, () => {
      const folder = folderWith({ log, other: lines("time", "2025-01-01 00:00:00") });
      const { stdout, stderr } = folder.run(`merge log other --to ndjson${flags}`);
      expect(stdout, stderr).to.include(`"time":"${time}"`);
    });
});
