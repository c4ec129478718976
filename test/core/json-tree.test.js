import { expect } from "chai";
import { parseTree, spellTree } from "../../dist/core/rows/json-tree.js";

describe("a JSON tree", () => {
  it("keeps every spelling, also beside a text as long as a record may be", () => {
    const text = `[1.50,{"a\\"":"${"x".repeat(15 << 20)}"}]`;
    expect(spellTree(parseTree(text)) === text).to.equal(true);
  });
});
