import { expect } from "chai";
import { folderWith, lines } from "../../support/command.js";

const folder = folderWith({
  plain: lines("time,i1", "0,1", "3,2", "4,3"),
  columns: lines("time,i1,i2", "0,1,2"),
  tagged: lines("port,time,value", "i1,0,1", "i2,0,2"),
});

describe("one input with --every", () => {
  it("is one port", () => {
    expect(folder.run("join plain --every 2")).to.include({
      stdout: lines("time,i1", "0,1", "2,1", "4,3"),
      stderr: "",
    });
  });

  it("still feeds several ports from its columns", () => {
    expect(folder.run("join columns --every 2").stdout).to.equal(lines("time,o1,o2", "0,1,2"));
  });

  it("is not taken for one port if it has tags", () => {
    expect(folder.run("join tagged --every 2")).to.include({ status: 2, stdout: "" });
  });
});
