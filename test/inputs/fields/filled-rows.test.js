import { expect } from "chai";
import fc from "fast-check";
import { RowStore } from "../../../dist/core/rows/store.js";
import { FilledRows } from "../../../dist/inputs/fields/filled-rows.js";
import { RowList } from "../../../dist/inputs/fields/row-list.js";
import { arena, holds } from "../../support/decode.js";
import { diceFrom } from "../../support/logs.js";

describe("the rows that fill each cell", () => {
  it("are those in which it is not blank, whatever was surveyed before", () => {
    const [filled, list] = [new FilledRows(arena), new RowList(arena)];
    const sizes = [70, 200, 20].map((most) => fc.integer({ min: 1, max: most }));
    holds(60, ...sizes, fc.nat(), (width, length, sparseness, seed) => {
      const { below } = diceFrom(seed);
      const store = new RowStore(arena);
      const names = Array.from({ length: width }, (_, cell) => `c${cell}`);
      const schema = store.schemas.add({ input: 0, file: "log", names, time: [] });
      const cellsOf = () => names.map(() => (below(sparseness) === 0 ? String(below(20)) : ""));
      const rows = Int32Array.from({ length }, () => store.build(schema, { line: 1, status: 0, cells: cellsOf() }));
      const from = below(length);
      list.hold(rows, 1);
      filled.survey(list, from, length, width);
      for (let cell = 0; cell < width; cell++) {
        const expected = rows.subarray(from).filter((row) => !arena.isBlank(row, cell));
        expect(filled.hasAny(cell)).to.equal(expected.length > 0);
        expect([...filled.list.rows.subarray(0, filled.pick(cell))]).to.eql([...expected]);
      }
      store.dispose();
    });
  });
});
