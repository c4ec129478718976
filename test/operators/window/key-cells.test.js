import { expect } from "chai";
import { Arena } from "../../../dist/core/rows/arena.js";
import { KeyCells } from "../../../dist/operators/window/bulk/key-cells.js";

describe("KeyCells", () => {
  it("spells a series anew once others have been loaded", () => {
    const arena = new Arena();
    const windows = { version: 0, keys: 1, series: ["north"] };
    const cells = new KeyCells(arena, windows, { fields: 1, spellingsOf: (key) => [key] });
    const first = () => {
      const length = cells.find([0], 1);
      const start = cells.block.start + cells.list[0];
      return arena.bytes.toString("utf8", start + 4, start + length);
    };
    expect(first()).to.equal("north");
    Object.assign(windows, { version: 1, series: ["süd"] });
    expect(first()).to.equal("süd");
    arena.release();
  });
});
