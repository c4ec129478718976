import { expect } from "chai";
import fc from "fast-check";
import { THRESHOLDS } from "../../../dist/core/thresholds.js";
import { Narrower } from "../../../dist/operators/window/bulk/narrower.js";
import { WindowOperator } from "../../../dist/operators/window/operator.js";
import { each } from "../../support/command.js";
import { diceFrom } from "../../support/logs.js";
import { outcomeOf } from "./row-by-row.js";

const CUTS = [
  ["--every=3"],
  ["--every=3", "--keep-empty"],
  ["--every=10", "--by=k"],
  ["--every=10", "--by=k", "--keep-empty"],
  ["--every=60", "--by=k"],
  ["--every=60", "--by=k", "--keep-empty"],
  ["--gap=1.5"],
  ["--gap=12", "--by=k"],
  ["--runs=mode"],
  ["--runs=mode", "--by=k"],
  ["--while=time%9>1", "--by=k"],
];
const AGGS = [
  "mean(*)",
  "count(),first(*),sum(a),last(*),std(*)",
  "median(*),max(*),share=count(b)/count()",
  "integral(a),change(b),min(*)",
];

/** Each key comes by its fields late, and in an order of its own. Now and then a record does not fit the union. */
function logFrom(seed) {
  const { below, pick } = diceFrom(seed);
  const value = () => (below(40) === 0 ? pick("null", '"off"', "true", "0.12345678901234567") : below(900) / 8);
  const names = ["a", "b", "c", "d", "温度", "gps"];
  let time = 0;
  return each(400, (row) => {
    const key = below(4 + (row >> 5));
    const own = names.filter((_, place) => (key + place) % 3 > 0 && below(500) < row + 60);
    const members = own.map((name) => `,"${name}":${name === "gps" && below(30) > 0 ? `{"lat":${value()}}` : value()}`);
    if (below(2) === 0) members.reverse();
    if (row > 250 && below(80) === 0) members.push(`,"late${below(2)}":1`);
    return `{"time":${(time += pick(0, 1, 1, 1, 2, 7))},"k":${key},"mode":${(row >> 2) % 2}${members.join("")}}`;
  });
}

/** Returns how many records were made in bulk from the rows of a union. */
async function expectAsWithoutUnion(log, flags, thresholds) {
  const [expected] = await outcomeOf(log, flags, 1);
  const [usual, { narrow }] = [{ ...THRESHOLDS }, Narrower.prototype];
  let narrowed = 0;
  Narrower.prototype.narrow = function (results, lists, width) {
    narrowed += lists.length;
    narrow.call(this, results, lists, width);
  };
  Object.assign(THRESHOLDS, { rowsBeforeUnion: 1, batchBytes: 3000 }, thresholds);
  try {
    const [outcome] = await outcomeOf(log, flags, THRESHOLDS.vectorRows);
    expect(outcome).to.deep.equal(expected);
    return narrowed;
  } finally {
    Narrower.prototype.narrow = narrow;
    Object.assign(THRESHOLDS, usual);
  }
}

describe("windows of JSON whose lists of keys take turns", () => {
  it("have in bulk the fields, values and state that they have a row at a time and with no union", async function () {
    this.timeout(600_000);
    const narrowedBy = new Map();
    const choices = [CUTS, AGGS, [8192, 17, 5], [6250, 40]].map((list) => fc.constantFrom(...list));
    const property = fc.asyncProperty(fc.nat(), ...choices, async (seed, cut, agg, vectorRows, cells) => {
      const thresholds = { vectorRows, cellsBetweenRetirements: cells };
      const narrowed = await expectAsWithoutUnion(logFrom(seed), [...cut, `--agg=${agg}`], thresholds);
      for (const part of [cut, agg]) narrowedBy.set(part, (narrowedBy.get(part) ?? 0) + narrowed);
    });
    const numRuns = 120 * Number(process.env.STREAMOP_EFFORT ?? 1);
    await fc.assert(property, { seed: 5, numRuns, unbiased: true, endOnFailure: true });
    for (const part of [...CUTS, ...AGGS]) expect(narrowedBy.get(part), String(part)).to.be.above(20);
  });

  it("keep to their cells when the union gains a key that * leaves out", async () => {
    const line = (time) => {
      const inner = `{"in":1${time > 300 && time % 3 === 0 ? ',"far":2' : ""}}`;
      return `{"time":${time},"k":${time % 5},"o":${inner},"${time % 2 ? "a" : "b"}":${time}}`;
    };
    for (const cut of ["--every=200", "--gap=9"])
      await expectAsWithoutUnion(each(600, line), [cut, "--by=k", "--fields=k,o.in,a,b", "--agg=sum(*)"], {});
  });

  it("count towards --max-buffer what they would as objects", async () => {
    const bytesAtEnd = async (flags, thresholds) => {
      const [usual, { step }] = [{ ...THRESHOLDS }, WindowOperator.prototype];
      let bytes;
      WindowOperator.prototype.step = function () {
        const isBusy = step.call(this);
        bytes = this.parts.windows.bytes;
        return isBusy;
      };
      Object.assign(THRESHOLDS, { batchBytes: 3000 }, thresholds);
      try {
        await outcomeOf(logFrom(3), [...flags, "--by=k", "--agg=mean(*)"], THRESHOLDS.vectorRows);
        return bytes;
      } finally {
        WindowOperator.prototype.step = step;
        Object.assign(THRESHOLDS, usual);
      }
    };
    for (const flags of [["--every=100"], ["--every=100", "--keep-empty"], ["--every=9000"], ["--gap=12"], []]) {
      const asObjects = await bytesAtEnd(flags, { rowsBeforeUnion: 1, unionSlotBytes: -1 });
      expect(await bytesAtEnd(flags, { rowsBeforeUnion: 1 }), String(flags)).to.equal(asObjects);
    }
  });

  it("do without slots once those of all keys would take too much memory", async () => {
    const narrowedWith = (unionSlotBytes) =>
      expectAsWithoutUnion(logFrom(1), ["--gap=12", "--by=k", "--agg=mean(*)"], { unionSlotBytes });
    expect(await narrowedWith(1 << 20)).to.be.above(20);
    expect(await narrowedWith(1000)).to.equal(0);
  });
});
