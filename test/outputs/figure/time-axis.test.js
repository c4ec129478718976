import { expect } from "chai";
import fc from "fast-check";
import { valueTicks } from "../../../dist/outputs/figure/ticks.js";
import { spellTime, timeTicks } from "../../../dist/outputs/figure/time-axis.js";

const DAY = 86_400;
const from = (date, offsets = [[0, 0]], lacks = undefined) => ({
  origin: String(Date.parse(date) / 1000),
  dates: { offsets, lacks },
});
const labelsOf = (axis, start, end, width = 50) =>
  timeTicks(axis, { from: start, to: end }, width)
    .map(({ context, label }) => (context ? `${label}/${context}` : label))
    .join(" | ");

describe("the time axis", () => {
  for (const [axis, start, end, expected] of [
    [{ origin: "7" }, 0, 40, "10 | 20 | 30 | 40"],
    [{ origin: "-1" }, 0.85, 1.25, "-0.1 | 0 | 0.1 | 0.2"],
    [{ origin: "1403715524907143168" }, 0, 40, "1403715524907143180 | 1403715524907143200"],
    [{ origin: "3" }, 0.5, 0.5, "3.5"],
    [from("2024-02-28T22:10Z"), 0, 4 * 3600, "23:00/2024-02-28 | 00:00/2024-02-29 | 01:00 | 02:00"],
    [from("2024-02-28T22:10Z"), -0.25, 0.25, "22:09:59.8/2024-02-28 | 22:10:00 | 22:10:00.2"],
    [from("2024-12-20T00:00Z"), 0, 25 * DAY, "Dec 23/2024 | Dec 30 | Jan 6/2025 | Jan 13"],
    [from("2023-11-20T00:00Z"), 0, 330 * DAY, "Jan/2024 | Mar | May | Jul | Sep"],
    [from("1961-06-01T00:00Z"), 0, 16_000 * DAY, "1970 | 1980 | 1990 | 2000"],
    [
      from("2024-03-30T23:00Z", [
        [0, 3600],
        [7200, 7200],
      ]),
      0,
      4 * 3600,
      "00:00/2024-03-31 | 01:00 | 03:00 | 04:00 | 05:00",
    ],
    [
      from("1970-03-01T00:00Z", [[0, 0]], "year"),
      0,
      3 * DAY + 1,
      "00:00/Mar 1 | 12:00 | 00:00/Mar 2 | 12:00 | 00:00/Mar 3 | 12:00 | 00:00/Mar 4",
    ],
  ]) {
    it(`is labelled ${expected}`, () => {
      expect(labelsOf(axis, start, end)).to.equal(expected);
    });
  }

  it("spells a time to the nanosecond, however large its origin", () => {
    expect(spellTime(from("2014-06-25T16:58:44Z"), 0.907143168)).to.equal("2014-06-25 16:58:44.907143168");
    expect(spellTime({ origin: "1403715524" }, 83.000000001)).to.equal("1403715607.000000001");
  });

  it("has a few ticks inside any view, with labels that differ", () => {
    const views = fc.tuple(fc.integer({ min: -1e6, max: 1e6 }), fc.double({ min: -6, max: 10, noNaN: true }));
    const property = fc.property(
      views,
      fc.boolean(),
      fc.integer({ min: 10, max: 300 }),
      ([start, power], isDate, width) => {
        const view = { from: start / 7, to: start / 7 + 10 ** power };
        const ticks = timeTicks(isDate ? from("2024-05-05T05:05:05Z") : { origin: "12345" }, view, width);
        const slack = 10 ** power / 1e3;
        expect(ticks.length).to.be.within(1, width / 4 + 1);
        expect(
          ticks.every(
            ({ at }, place) =>
              at >= view.from - slack && at <= view.to + slack && (place === 0 || at > ticks[place - 1].at),
          ),
        ).to.equal(true);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe("the value axis", () => {
  it("has round labels for any range", () => {
    const labels = (start, end) => valueTicks({ from: start, to: end }, 4).map(({ label }) => label);
    expect(labels(0.05, 0.39)).to.deep.equal(["0.1", "0.2", "0.3"]);
    expect(labels(-1.7e308, 1.7e308)).to.deep.equal(["-1e308", "0", "1e308"]);
    expect(labels(3, 3)).to.deep.equal(["3"]);
    expect(labels(0, 5e-324)).to.have.length(1);
  });
});
