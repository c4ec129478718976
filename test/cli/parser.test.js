import { expect } from "chai";
import { folderWith } from "../support/command.js";

describe("the command line", () => {
  const { run } = folderWith();

  it("puts examples first in the help, and groups the options by task", () => {
    const { status, stdout } = run("join --help");
    expect(status).to.equal(0);
    expect(stdout).to.match(/^Examples:[^]*Matching:[^]*--tolerance[^]*Writing:/);
    expect(stdout).not.to.include("--hold");
  });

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
