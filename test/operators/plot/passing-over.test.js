// The values that a plot only counts, against its twin, in which each is added.
import { expect } from "chai";
import { run } from "../../../dist/index.js";
import { Field } from "../../../dist/operators/plot/field.js";
import { folderWith, lines } from "../../support/command.js";
import { diceFrom } from "../../support/logs.js";

const ROWS = 60_000;
const dice = diceFrom(1);
const noise = () => (dice.pick(..."0123456789") * 7.3 + dice.pick(..."0123456789") / 8).toFixed(3);
/** Each has what it is here for only late, once thinning has begun. */
const FIELDS = {
  noise,
  holes: (row) => (row % 997 === 0 ? "" : row % 1499 === 0 ? "n/a" : noise()),
  flag: () => dice.pick(..."0001"),
  half: (row) => (row === ROWS - 77 ? "0.5" : dice.pick(..."01")),
  changes: (row) => (row === ROWS - 99 ? row - 1 : row) % 2,
  long: (row) => (row === 5 ? "0.99999999999999999999" : row === ROWS - 55 ? "1" : row % 9 ? "0.5" : "0.25"),
  tie: (row) => (row === ROWS - 56 ? "0.99999999999999999999" : row === ROWS - 55 ? "1" : row % 9 ? "0.5" : "0.25"),
  state: (row) => (row % 20_000 === 19_000 ? "idle" : dice.pick(..."123")),
};

async function pageOf(folder, flags, passOver) {
  const original = Field.prototype.passOver;
  Field.prototype.passOver = passOver;
  try {
    await run(["plot", folder.path("log"), "-o", folder.path("page.html"), ...flags], { onWarning: () => undefined });
    return folder.read("page.html");
  } finally {
    Field.prototype.passOver = original;
  }
}

describe("values that a plot passes over", () => {
  it("leave the figure as it is when each is added", async () => {
    let time = 0;
    const rows = Array.from({ length: ROWS }, (_, row) => {
      time += row % 7001 === 0 ? 900 : row < ROWS / 2 ? 1 : dice.pick(0, 3, 3, 4);
      return [time, ...Object.values(FIELDS).map((make) => make(row))].join();
    });
    const folder = folderWith({ log: `${lines(["time", ...Object.keys(FIELDS)].join())}${rows.join("\n")}\n` });
    const { passOver } = Field.prototype;
    let passed = 0;
    function counting(times, values, from, to) {
      const end = passOver.call(this, times, values, from, to);
      passed += end - from;
      return end;
    }
    for (const flags of [[], ["--fields", Object.keys(FIELDS).join()]]) {
      const plain = await pageOf(folder, flags, (_times, _values, from) => from);
      expect((await pageOf(folder, flags, counting)) === plain, flags.join(" ")).to.equal(true);
    }
    expect(passed).to.be.above(ROWS);
  });
});
