import { expect } from "chai";
import { borrow, giveBack, keep, lend } from "../../dist/io/buffers.js";

describe("memory on loan", () => {
  it("returns once, when the lender and all who kept a part have given it back", () => {
    let returns = 0;
    const whole = lend(new SharedArrayBuffer(8), () => returns++);
    const parts = [whole.subarray(0, 4), whole.subarray(4)];
    expect(parts.map(keep)).to.eql([true, true]);
    const counts = [parts[0], whole, parts[1], parts[1]].map((part) => (giveBack(part), returns));
    expect(counts).to.eql([0, 0, 1, 1]);
    expect(keep(whole)).to.equal(false);
  });

  it("is all that can be kept", () => {
    expect(keep(borrow(4096))).to.equal(false);
  });
});
