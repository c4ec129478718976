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

  it("lets go of the terms of a moving sum whose key has fallen silent", () => {
    const a = `time,k,x\n${each(100_000, (row) => `${row},${Math.floor(row / 1000)},1`)}`;
    const { stderr, stdout } = folderWith({ a }).run("select a --by k --add m=moving_sum(x,900) --max-buffer 1M");
    expect([stderr, stdout.split("\n").at(-2)]).to.eql(["", "99999,99,1,900"]);
  });

  it("goes on from a saved state with the moving sums of keys that take turns", () => {
    const keyOf = (row) => (row * row) % 7;
    const rows = (count) => `time,k,x\n${each(count, (row) => `${row},${keyOf(row)},${row}`)}`;
    const sumAt = (row) =>
      Array.from({ length: 9 }, (_, age) => row - age).reduce(
        (sum, other) => sum + (other >= 0 && keyOf(other) === keyOf(row) ? other : 0),
        0,
      );
    const { read, run, write } = folderWith({});
    for (const count of [20, 23, 40]) {
      write("a", rows(count));
      run("select a --by k --add m=moving_sum(x,9) --state state -o out");
    }
    expect(read("out")).to.equal(`time,k,x,m\n${each(40, (row) => `${row},${keyOf(row)},${row},${sumAt(row)}`)}`);
  });

  it("does not count the terms that a moving extreme has let go", () => {
    const a = `time,x\n${each(100_000, (row) => `${row},${row}`)}`;
    expect(folderWith({ a }).run("select a --add m=moving_max(x,1000000) --max-buffer 500kB").stderr).to.equal("");
  });
});
