import { expect } from "chai";
import { THRESHOLDS } from "../../../dist/core/thresholds.js";
import { mostRecords } from "../../../dist/operators/window/bulk/record-maker.js";
import { each, folderWith } from "../../support/command.js";
import { expectAsRowByRow } from "./row-by-row.js";

/** Most fields are short decimals. Some are long ones, texts, both numbers and texts, or empty. */
function cellAt(row, field) {
  if (field % 97 === 5) return `0.${row + 1}2345678901234567`;
  if (field % 97 === 11) return `word${(row * field) % 5}`;
  if (field % 97 === 23) return row % 3 ? "off" : row;
  return field % 97 === 40 || (row + field) % 13 === 0 ? "" : (((row * 31 + field * 17) % 1000) / 8).toFixed(field % 4);
}

function tableOf(fields, rows) {
  const all = (spell) => Array.from({ length: fields }, (_, field) => spell(field));
  const lineAt = (row) => `${row},k${row % 3},${all((field) => cellAt(row, field))}`;
  return `time,k,${all((field) => `c${field}`)}\n${each(rows, lineAt)}`;
}

describe("records of thousands of cells", () => {
  const agg = "--agg=n=count(),mean(*),min(*),last(*),sum(*),top=max(c1)";

  for (const [cut, batchRows, path] of [
    [["--every=2"], THRESHOLDS.vectorRows, "whole"],
    [["--every=6", "--by=k"], THRESHOLDS.vectorRows, "whole"],
    [["--every=20", "--by=k"], 7, "slotted"],
    [["--while=time%7>0", "--by=k"], THRESHOLDS.vectorRows, "slotted"],
  ]) {
    it(`are made in bulk as they are a row at a time, with ${cut.join(" ")}`, async function () {
      this.timeout(120_000);
      const taken = await expectAsRowByRow(tableOf(600, 90), [...cut, agg], batchRows);
      expect(taken[path]).to.be.above(40);
    });
  }

  it("are made as a row at a time where later lists have more windows, so that fewer columns share a vector", async () => {
    const names = Array.from({ length: 12 }, (_, field) => `c${field}`);
    const lineAt = (row) => `${row < 2000 ? row / 100 : row},${names.map((_, field) => (row * 7 + field) % 101)}`;
    const log = `time,${names}\n${each(4000, lineAt)}`;
    const { whole } = await expectAsRowByRow(log, ["--every=2", "--agg=min(*),max(*)"], 2000);
    expect(whole).to.be.above(3000);
  });

  it("are made at least one at a time", () => {
    expect(mostRecords(1e7)).to.equal(1);
  });

  it("are made where a single one is more than is made at once", () => {
    const names = Array.from({ length: 20_000 }, (_, field) => `c${field}`);
    const a = `time,${names}\n${each(8, (row) => `${row},${names.map((_, field) => field + row)}`)}`;
    const { stdout } = folderWith({ a }).run("window a --every 2 --agg min(*),max(*),sum(*)");
    const made = [(x) => x + 4, (x) => x + 5, (x) => 2 * x + 9].map((of) => names.map((_, field) => of(field)));
    expect(stdout.split("\n")[3]).to.equal(`4,${made}`);
  });
});
