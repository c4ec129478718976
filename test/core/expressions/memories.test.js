import { expect } from "chai";
import { each, folderWith } from "../../support/command.js";

describe("what expressions remember", () => {
  it("stays with its key when the keys are numbered anew, as they are near --max-buffer", () => {
    const keyOf = (row) => (row % 2 ? `old ${row % 14}` : `new ${row >> 3}`);
    const a = `time,k\n${each(200_000, (row) => `${row},${keyOf(row)}`)}`;
    const lasts = new Map();
    const expected = each(200_000, (row) => {
      const [last, before] = lasts.get(keyOf(row)) ?? ["", ""];
      lasts.set(keyOf(row), [row, last]);
      return `${row},${keyOf(row)},${last},${before}`;
    });
    const { stdout } = folderWith({ a }).run(
      "select a --by k --add p=prev(time) --add q=prev(prev(time)) --max-buffer 16M",
    );
    expect(stdout === `time,k,p,q\n${expected}`).to.equal(true);
  });

  it("does not count the terms that a moving extreme has let go", () => {
    const a = `time,x\n${each(100_000, (row) => `${row},${row}`)}`;
    expect(folderWith({ a }).run("select a --add m=moving_max(x,1000000) --max-buffer 500kB").stderr).to.equal("");
  });
});
