import { expect } from "chai";
import { folderWith, lines } from "../../support/command.js";
import { diceFrom } from "../../support/logs.js";

describe("a NaN under *", () => {
  const aggregates = ["count", "first", "last", "max", "mean", "median"].map((name) => `${name}(*)`);

  for (const kind of ["--every 4", "--every 900", "--every 40 --by id"])
    it(`counts as an empty cell, with ${kind}`, () => {
      const dice = diceFrom(1);
      const cellOf = () => dice.pick("NaN", "nan", "NaN", "1.5", "2", "-3", dice.chance(0.02) ? "inf" : "NaN?");
      const rows = Array.from({ length: 30_000 }, (_, time) => `${time},k${time % 3},${cellOf()}`);
      const log = lines("time,id,v", ...rows);
      const [withNaN, withBlanks] = [log, log.replace(/nan$/gim, "")].map(
        (text) => folderWith({ log: text }).run(`window log ${kind} --agg ${aggregates}`).stdout,
      );
      expect(withNaN).to.equal(withBlanks).and.include("inf");
    });

  it("is told from other cells that may spell a number", () => {
    const cells = ["NaN", "1", "inf", "NaN?"];
    const log = lines("time,v", ...Array.from({ length: 30_000 }, (_, time) => `${time},${cells[time % 4]}`));
    const records = folderWith({ log }).run("window log --every 4 --agg max(*),last(*)").stdout.trim().split("\n");
    expect([...new Set(records.slice(1).map((record) => record.replace(/^\d+,/, "")))]).to.eql(["inf,NaN?"]);
  });

  it("shows that a field with texts is one of numbers", () => {
    const folder = folderWith({ log: lines("time,v", "1,NaN", "2,off") });
    expect(folder.run("window log --every 5").stderr).to.include('v is "off"');
  });
});
