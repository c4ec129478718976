import { expect } from "chai";
import fc from "fast-check";
import { THRESHOLDS } from "../../../dist/core/thresholds.js";
import { CarriedCall } from "../../../dist/operators/window/slots/carried-call.js";
import { each } from "../../support/command.js";
import { expectAsRowByRow, outcomeOf } from "./row-by-row.js";

const digits = (count) => fc.string({ unit: fc.constantFrom(..."0179"), minLength: count, maxLength: count });
const decimals = (whole, places) =>
  fc.tuple(fc.constantFrom("", "-"), digits(whole), digits(places)).map(([sign, one, two]) => `${sign}1${one}.${two}`);
const SORTS = [
  decimals(1, 2),
  decimals(0, 17),
  decimals(17, 1),
  decimals(2, 30),
  fc.constantFrom("1e-40", "2.5e-3", "1e18", "0", "-0.0"),
  fc.constantFrom("", "NaN", "Infinity"),
];
/** In nanoseconds, for times in seconds. */
const WAITS = [0n, 0n, 1n, 1000n, 10n ** 6n, 10n ** 9n, 10n ** 9n, 3n * 10n ** 9n];
const anyRows = fc.subarray(SORTS, { minLength: 1, maxLength: 2 }).chain((sorts) =>
  fc.array(fc.tuple(fc.constantFrom(...WAITS), fc.nat(2), fc.oneof(...sorts), fc.nat(11)), {
    minLength: 60,
    maxLength: 150,
  }),
);
const CUTS = [["--every=10s"], ["--every=20s", "--by=k"], ["--gap=3s", "--by=k"], ["--while=on"], ["--by=k"]];
const AGGS = [
  "integral(x),change(x)",
  "change(x),integral(x),first(x),integral(x>0),change(x>0)",
  "integral(x/3),integral(x*1e280)",
];

async function rowsObservedSingly(log, flags) {
  const { observe } = CarriedCall.prototype;
  let count = 0;
  CarriedCall.prototype.observe = function (...args) {
    count++;
    observe.apply(this, args);
  };
  await outcomeOf(log, flags, THRESHOLDS.vectorRows).finally(() => (CarriedCall.prototype.observe = observe));
  return count;
}

describe("change and integral in the kernel", () => {
  it("give what they give a row at a time, for every sort of number and step of time", async function () {
    this.timeout(600_000);
    const choices = [CUTS, AGGS, [THRESHOLDS.vectorRows, 7], [0n, 10n ** 17n]].map((list) => fc.constantFrom(...list));
    const property = fc.asyncProperty(anyRows, ...choices, async (rows, cut, agg, batchRows, leap) => {
      let time = 999_990n * 10n ** 9n;
      const lineOf = ([wait, key, x, on]) => {
        time += wait + (on ? 0n : leap);
        return `${String(time).replace(/\d{9}$/, ".$&")},k${key},${x},${on > 1}\n`;
      };
      const flags = [...cut, `--agg=${agg}`, "--time-unit=s"];
      await expectAsRowByRow(`time,k,x,on\n${rows.map(lineOf).join("")}`, flags, batchRows);
    });
    const numRuns = 150 * Number(process.env.STREAMOP_EFFORT ?? 1);
    await fc.assert(property, { seed: 1, numRuns, unbiased: true, endOnFailure: true });
  });

  for (const x of ["1.5", "0.12345678901234567", ""]) {
    it(`take all but a few rows of each window, for values like "${x}"`, async () => {
      const log = `time,k,x\n${each(3000, (row) => `${row},k${row % 3},${row % 10 === 9 ? "" : x}`)}`;
      const flags = ["--every=1000", "--by=k", "--agg=change(x),integral(x),integral(x/3),integral(x>1)"];
      const [windows, calls] = [9, 4];
      expect(await rowsObservedSingly(log, flags)).to.be.within(windows * calls, windows * calls * 3);
    });
  }
});
