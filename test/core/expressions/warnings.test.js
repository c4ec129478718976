import { expect } from "chai";
import { folderWith, lines } from "../../support/command.js";

const warningsOf = (expression, ...rows) => {
  const log = lines(...rows.map((row, time) => JSON.stringify({ time, ...row })));
  return folderWith({ log }).run(["select", "log", "--add", `y=${expression}`]).stderr;
};

describe("the warnings of an expression", () => {
  for (const expression of ["hour(x)", "x + 1"])
    it(`name a text in ${expression}, though an earlier row has an object there`, () => {
      expect(warningsOf(expression, { x: { a: 1 } }, { x: "soon" }))
        .to.include('log:2: x is "soon"')
        .and.include("which is an object");
    });

  it("tell of each way in which dates are misused", () => {
    const b = "2024-03-14T09:00:00";
    expect(warningsOf("a - b", { a: 5, b }, { a: `${b}Z`, b }))
      .to.include("log:1: b is")
      .and.match(/log:2: .* counts as empty/);
  });
});
