import { expect } from "chai";
import { borrow, giveBack, isLent, keep, lend } from "../../dist/io/buffers.js";

describe("memory on loan", () => {
  it("returns once, when the lender and all who kept a part have given it back", () => {
    let returns = 0;
    const whole = lend(new SharedArrayBuffer(8), () => returns++);
    const parts = [whole.subarray(0, 4), whole.subarray(4)];
    expect(parts.map(isLent)).to.eql([true, true]);
    parts.forEach(keep);
    const counts = [parts[0], whole, parts[1], parts[1]].map((part) => (giveBack(part), returns));
    expect(counts).to.eql([0, 0, 1, 1]);
    expect(isLent(whole)).to.equal(false);
  });

  it("does not include what is borrowed", () => {
    expect(isLent(borrow(4096))).to.equal(false);
  });
});
