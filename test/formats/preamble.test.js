import { expect } from "chai";
import { decode } from "../support/decode.js";

const SMALL = { mostRecordBytes: 200, sizes: [4099] };

describe("the top of a file", () => {
  it("may be longer than a record, and a row below it is not kept waiting", () => {
    const comments = `# a "setting ${"x".repeat(150)}\n`.repeat(900);
    const { rows } = decode(`${comments}time,v\n1,5\n2,6\n3,7\n`, { ...SMALL, isOpen: true });
    expect(rows.map(({ line }) => line)).to.eql([902, 903, 904]);
  });

  it("may not hold a record that never ends", () => {
    for (const text of ["x".repeat(200_000), `time,"v\n${"1,2\n".repeat(50_000)}`, `{\n${'"a":1,\n'.repeat(30_000)}`]) {
      expect(() => decode(text, { ...SMALL, isOpen: true })).to.throw("longer than the limit");
    }
  });
});
