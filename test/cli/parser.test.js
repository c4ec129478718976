import { expect } from "chai";
import fc from "fast-check";
import { parseFully } from "../../dist/cli/full-parser.js";
import { parsePlainly } from "../../dist/cli/parser.js";
import { folderWith } from "../support/command.js";

describe("the command line", () => {
  const { run } = folderWith();

  it("prints its version", () => {
    expect(run("--version").stdout).to.match(/^\d+\.\d+\.\d+\n$/);
  });

  for (const [args, message] of [
    ["join --tolerence 1", "Did you mean --tolerance?"],
    ["join --match nearst", "Did you mean nearest?"],
    ["joim", "Did you mean join?"],
    ["join --hold", "--hold applies only to demux"],
    ["--ports 2 join", "--ports must come after the command"],
    ["join --ports", "argument missing"],
  ]) {
    it(`refuses ${args}`, () => {
      const { status, stderr, stdout } = run(args);
      expect([status, stdout]).to.deep.equal([2, ""]);
      expect(stderr).to.include(message);
    });
  }
});

describe("the plain parser", () => {
  it("agrees with the full one wherever it takes the arguments", () => {
    const words = [
      "a.csv",
      "-",
      "x=b",
      "--to",
      "csv",
      "--to=csv",
      "-o",
      "-oout",
      "-q",
      "-qo",
      "--quiet=1",
      "--shift",
      "-5",
      "--sort",
      "--",
      "--help",
      "-V",
      "",
      "--by=",
      "--output-format",
      "--nope",
      "select",
    ];
    let taken = 0;
    const agrees = (command, rest) => {
      const plain = parsePlainly([command, ...rest]);
      taken += Number(plain !== undefined);
      if (plain) expect(plain).to.deep.equal(parseFully([command, ...rest]));
    };
    fc.assert(
      fc.property(
        fc.constantFrom("join", "select", "help"),
        fc.array(fc.constantFrom(...words), { maxLength: 4 }),
        agrees,
      ),
      { seed: 3, numRuns: 600 },
    );
    expect(taken).to.be.above(100);
  });
});
