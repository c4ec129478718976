import { expect } from "chai";
import { folderWith, lines } from "../../support/command.js";

describe("the time of a row in expressions", () => {
  it("is the same date where another input has made the clock finer", () => {
    const folder = folderWith({
      a: lines("time,x", "2024-01-01T05:00:00.25Z,1"),
      b: lines("time,on", "1704067200100000000,1"),
    });
    const { stdout } = folder.run("demux a --control b --time-unit b=ns --match backward --route five=hour(time)==5");
    expect(stdout).to.equal(lines("port,time,x", "five,2024-01-01T05:00:00.25Z,1"));
  });
});
