import { expect } from "chai";
import { Memories } from "../../../dist/core/expressions/memories.js";
import { Scalar } from "../../../dist/core/expressions/scalar.js";
import { Windows } from "../../../dist/operators/window/windows.js";

describe("Windows", () => {
  it("counts its keys once, however often a partition's state is loaded into it", () => {
    const windows = new Windows({
      kind: {},
      calls: [{ name: "mean" }, { name: "change" }],
      seriesKeys: { valuesOf: ({ key }) => key },
      scope: { memories: new Memories() },
    });
    for (const key of ["1", "2"]) windows.addSeries(key, [Scalar.ofDigits(key)]);
    const { bytes } = windows;
    windows.load(windows.save());
    expect(bytes).to.be.above(0);
    expect(windows.bytes).to.equal(bytes);
  });
});
