import { expect } from "chai";
import { folderWith, lines } from "../../support/command.js";

describe("a pause while one input is still empty", () => {
  it("counts the other's rows as pending, and matches them once it has rows", () => {
    const { read, run, write } = folderWith({ "a.csv": lines("time,a", "1,x", "2,y"), "b.csv": "" });
    const args = "join a.csv b.csv --state state -o out.csv --stats-file stats";
    expect(run(args).status).to.equal(0);
    expect(read("out.csv")).to.equal("");
    expect(JSON.parse(read("stats")).ports.i1).to.deep.equal({ read: 2, used: 0, pending: 2, dropped: {} });
    write("b.csv", lines("time,b", "2,z"));
    expect(run(`${args} --finish`).status).to.equal(0);
    expect(read("out.csv")).to.equal(lines("time,a,b", "2,y,z"));
    expect(JSON.parse(read("stats")).ports.i1).to.deep.equal({
      read: 2,
      used: 1,
      pending: 0,
      dropped: { unmatched: 1 },
    });
  });
});
