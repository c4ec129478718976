// The values that a plot takes a run at a time, against its twin, in which each is added.
import { expect } from "chai";
import fc from "fast-check";
import { Scalar } from "../../../dist/core/expressions/scalar.js";
import { Tag } from "../../../dist/core/expressions/vector.js";
import { Truth } from "../../../dist/core/rows/values.js";
import { run } from "../../../dist/index.js";
import { Field, Seen } from "../../../dist/operators/plot/field.js";
import { Sampler } from "../../../dist/operators/plot/sampler.js";
import { Trace } from "../../../dist/operators/plot/trace.js";
import { folderWith, lines } from "../../support/command.js";
import { holds } from "../../support/decode.js";
import { diceFrom } from "../../support/logs.js";

const ROWS = 60_000;
const dice = diceFrom(1);
const noise = () => (dice.pick(..."0123456789") * 7.3 + dice.pick(..."0123456789") / 8).toFixed(3);
const FIELDS = {
  noise,
  holes: (row) => (row % 997 === 0 ? "" : row % 1499 === 0 ? "n/a" : noise()),
  flag: () => dice.pick(..."0001"),
  state: (row) => (row % 20_000 === 19_000 ? "idle" : dice.pick(..."123")),
};

/** All that is known of a field once it has had these digits, in batches of 20 and with room for 16 points. */
function fieldAfter(steps, passes) {
  const scalars = steps.map(([, digits]) => Scalar.ofDigits(digits));
  const vector = { numbers: scalars.map(({ number }) => number), tags: scalars.map(({ tag }) => tag) };
  let time = 0;
  const times = steps.map(([wait]) => (time += wait));
  const trace = new Trace({ mostPoints: 16, digitsOf: (row) => steps[row][1], ticksOf: BigInt });
  const field = new Field({}, undefined, false, () => trace);
  for (let from = 0; from < steps.length; from += 20) {
    const to = Math.min(from + 20, steps.length);
    for (let row = from; row < to;) {
      const tag = vector.tags[row];
      field.addNumber(times[row], vector.numbers[row], tag === Tag.OTHER ? Tag.LONG : tag, row++, {});
      if (passes) row = field.addFollowers(times, vector, [...steps.keys()], row, to);
    }
    trace.settle();
  }
  const isFlag = field.numbersSeen === Seen.ZERO + Seen.ONE;
  return { isFlag, hasRepeats: field.hasRepeats, band: trace.band("x", String, false) };
}

async function pageOf(folder, flags, addFollowers) {
  const original = Field.prototype.addFollowers;
  Field.prototype.addFollowers = addFollowers;
  try {
    await run(["plot", folder.path("log"), "-o", folder.path("page.html"), ...flags], { onWarning: () => undefined });
    return folder.read("page.html");
  } finally {
    Field.prototype.addFollowers = original;
  }
}

/** How often a method of the sampler is called in plotting a column with these cells. */
async function callsOf(name, cells) {
  const method = Sampler.prototype[name];
  let calls = 0;
  Sampler.prototype[name] = function (...args) {
    calls++;
    return method.apply(this, args);
  };
  const folder = folderWith({ log: lines("time,x", ...cells.map((cell, time) => `${time},${cell}`)) });
  await pageOf(folder, [], Field.prototype.addFollowers).finally(() => (Sampler.prototype[name] = method));
  return calls;
}

describe("values that a plot takes a run at a time", () => {
  it("include NaN, and true and false in any case", async () => {
    const cycle = (...cells) => Array.from({ length: 100 }, () => cells).flat();
    expect(await callsOf("addValue", cycle("1.5", "NaN", "nan"))).to.equal(0);
    expect(await callsOf("truthAt", cycle("True", "True", "FALSE", "false"))).to.be.within(1, 10);
  });

  it("leave a field as it is when each is added", () => {
    const usual = fc.constantFrom(["0", "1"], ["0", "0", "1"], ["0.5", "0.99999999999999999999", "0.5", "0"]);
    const odd = fc.tuple(fc.nat(199), fc.constantFrom("0", "1", "0.5", "1.0", "-3", "1.00000000000000000001"));
    const waits = fc.array(fc.constantFrom(0, 1, 3, 3, 12, 20), { minLength: 200, maxLength: 200 });
    holds(500, usual, odd, waits, (cycle, [place, digits], all) => {
      const steps = all.map((wait, row) => [row < 40 ? 1 : wait, row === place ? digits : cycle[row % cycle.length]]);
      expect(fieldAfter(steps, true)).to.deep.equal(fieldAfter(steps, false));
    });
  });

  it("leave out no short word that is a boolean", async () => {
    for (const word of ["true", "T", "Yes", "on", "False", "no"]) {
      const folder = folderWith({
        log: lines("time,x", ...["up", word, word, word, "up"].map((x, at) => `${at},${x}`)),
      });
      expect(await pageOf(folder, [], Field.prototype.addFollowers), word).to.include('"count":3');
    }
  });

  for (const isJson of [false, true])
    it(`draw the booleans of ${isJson ? "JSON" : "a table"} as their values do`, async () => {
      const words = isJson
        ? ["true", "false", '"true"', "null"]
        : ["True", "false", "on", "NO", "trues", "falsy", "falser", '"TRUE"', ""];
      const anyWord = () => dice.pick(...words.slice(0, 2), ...words);
      const rowOf = (time, x, y) => (isJson ? `{"time":${time},"x":${x},"y":${y}}` : `${time},${x},${y}`);
      const rows = Array.from({ length: 900 }, (_, row) => rowOf(row, anyWord(), row % 10 === 5 ? words[0] : 7));
      const folder = folderWith({ log: lines(...(isJson ? [] : ["time,x,y"]), ...rows) });
      const { truthAt } = Sampler.prototype;
      for (const flags of [[], ["--by", "y"]]) {
        const page = await pageOf(folder, flags, Field.prototype.addFollowers);
        Sampler.prototype.truthAt = () => Truth.OTHER;
        const twin = await pageOf(folder, flags, Field.prototype.addFollowers).finally(
          () => (Sampler.prototype.truthAt = truthAt),
        );
        expect(page).to.equal(twin).and.to.include('"shares"');
      }
    });

  for (const isJson of [false, true])
    it(`draw a NaN in ${isJson ? "JSON" : "a table"} as no value, and pass over nothing else`, async () => {
      const cells = Array.from({ length: 300 }, () => dice.pick("NaN", "NaN", "1.5", "2", "-7", "1e400", "Infinity"));
      const rowOf = (x, time) => (isJson ? `{"time":${time},"x":${x}}` : `${time},${x}`);
      const pageWith = (nan) => {
        const rows = cells.map((cell, time) => rowOf(cell.replace("NaN", nan), time));
        return pageOf(
          folderWith({ log: lines(...(isJson ? [] : ["time,x"]), ...rows) }),
          [],
          Field.prototype.addFollowers,
        );
      };
      const count = cells.filter((cell) => Number.isFinite(Number(cell))).length;
      expect(await pageWith("NaN"))
        .to.equal(await pageWith(isJson ? "null" : ""))
        .and.to.include(`"count":${count}`);
    });

  it("leave the figure as it is when each is added", async () => {
    let time = 0;
    const rows = Array.from({ length: ROWS }, (_, row) => {
      time += row % 7001 === 0 ? 900 : row < ROWS / 2 ? 1 : dice.pick(0, 3, 3, 4);
      return [time, ...Object.values(FIELDS).map((make) => make(row))].join();
    });
    const folder = folderWith({ log: `${lines(["time", ...Object.keys(FIELDS)].join())}${rows.join("\n")}\n` });
    const { addFollowers } = Field.prototype;
    let passed = 0;
    function counting(times, values, rows, from, to) {
      const end = addFollowers.call(this, times, values, rows, from, to);
      passed += end - from;
      return end;
    }
    for (const flags of [[], ["--fields", Object.keys(FIELDS).join()]]) {
      const plain = await pageOf(folder, flags, (_times, _values, _rows, from) => from);
      expect((await pageOf(folder, flags, counting)) === plain, flags.join(" ")).to.equal(true);
    }
    expect(passed).to.be.above(ROWS / 10);
  });

  it("count a text as repeated when the run before ended with it", () => {
    const field = new Field({}, undefined, false, () => undefined);
    const values = { plainTextAt: (index) => ["broken", "mended", "mended", "broken"][index] };
    field.countTexts(values, 0, 2, false);
    expect(field.hasRepeats).to.equal(false);
    field.countTexts(values, 2, 4, false);
    expect(field.hasRepeats).to.equal(true);
  });

  it("leave the figure and the warnings as they are, where they are texts", async () => {
    const { addTexts } = Sampler.prototype;
    const outcomeOf = async (folder, method) => {
      const warnings = [];
      Sampler.prototype.addTexts = method;
      try {
        await run(["plot", folder.path("log"), "-o", folder.path("page.html")], {
          onWarning: (one) => warnings.push(one.message),
        });
      } finally {
        Sampler.prototype.addTexts = addTexts;
      }
      return [folder.read("page.html"), ...warnings];
    };
    // Flags that only change hold through a silence, so one repeated text among them makes it a gap.
    const strays = [
      ["broken"],
      ["broken", "broken"],
      ["broken", "mended"],
      ['"bro""ken"', '"bro""ken"'],
      ["broken", "false"],
      ['"[1, 2, 3]"'],
    ];
    for (const some of strays) {
      const cells = ["what", ...Array.from({ length: 40 }, (_, row) => row % 2 === 0)].toSpliced(20, 0, ...some);
      const folder = folderWith({
        log: lines("time,on", ...cells.map((cell, row) => `${row < 30 ? row : row + 99},${cell}`)),
      });
      expect(await outcomeOf(folder, addTexts), some.join()).to.deep.equal(await outcomeOf(folder, (_, from) => from));
    }
  });
});
