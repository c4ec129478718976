import { expect } from "chai";
import { COMMAND, folderWith } from "../support/command.js";

describe("the command's start", () => {
  it("uses the code that the build compiled", () => {
    const script = `console.log(require(process.argv[1]).load().script.cachedDataRejected)`;
    expect(folderWith().shell(`'${process.execPath}' -e '${script}' '${COMMAND}'`).stdout).to.equal("false\n");
  });
});
