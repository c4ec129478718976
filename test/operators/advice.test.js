import { expect } from "chai";
import { folderWith, lines } from "../support/command.js";

const jitter = (row, most) => ((row * row * 7919 + row * 31) % 1009) % most;
const log = (rows, timeOf) => lines("time,on", ...Array.from({ length: rows }, (_, row) => `${timeOf(row)},1`));
const dated = (milliseconds) => new Date(1.7e12 + milliseconds).toISOString();
const twoPorts = (offset) => Array.from({ length: 50 }, (_, row) => [`i1,${row * 10},1`, `i2,${row * 10 + offset},1`]);

const folder = folderWith({
  lead: log(900, (row) => 1000 + row * 10),
  far: log(900, (row) => 500_000 + row * 10),
  farRough: log(300, (row) => 500_000 + row * 30 + jitter(row, 9)),
  fine: log(300, (row) => (1000 + row * 30) * 1000),
  behind: log(300, (row) => 1003 + row * 30),
  slow: log(90, (row) => 1001 + row * 100 + jitter(row, 9)),
  fast: log(2700, (row) => (1000.05 + row * 3.3 + jitter(row, 10) / 10).toFixed(2)),
  dates: log(300, (row) => dated(row * 1000)),
  abroad: log(300, (row) => dated(row * 1000 + 3_600_000)),
  rough: log(100, (row) => dated(row * 3000 + 1 + jitter(row, 400))),
  brief: log(2000, (row) => (1000.05 + row).toFixed(2)),
  briefRough: log(2000, (row) => (1000.05 + row + jitter(row, 9) / 10).toFixed(2)),
  holed: log(7000, (row) => (1000.05 + row + (row > 3000 ? 2000 : 0) + jitter(row, 9) / 10).toFixed(2)),
  long: log(60_000, (row) => 1000 + row * 100),
  laterRough: log(60_000, (row) => 1000 + row * 100 + (row < 28_800 ? 0 : 1 + jitter(row, 20))),
  short: log(5000, (row) => 1000 + row * 100),
  laterBehind: log(5000, (row) => 1000 + row * 100 + (row < 2400 ? 0 : 7)),
  flags: lines("time,up,down", "1001,1,0", "5002,0,1"),
  tagged: lines("port,time,value", ...twoPorts(9000).flat()),
});

const adviceIn = ({ stderr }) => /Try: (.*?)(, or --hold)?$/m.exec(stderr)?.[1];

describe("the diagnosis of a poor match", () => {
  for (const [command, reason, advice, rows] of [
    ["join lead far", "do not overlap", "--shift far=-499000", 900],
    ["join lead far --every 10 --tolerance 5", "do not overlap", "--shift far=-499000", 900],
    ["join dates abroad", "--zone", "--shift abroad=-1h", 300],
    ["join tagged --ports 2 --layout wide", "do not overlap", "--shift i2=-9000", 50],
    ["join lead fine", "1,000 times", "--time-unit lead=s --time-unit fine=ms", 300],
    ["join lead behind", "steady 3 after", "--shift behind=-3", 300],
    ["join behind lead", "steady 3 before", "--shift lead=3", 300],
    ["join lead behind --shift i2=1", "steady 4 after", "--shift behind=-3", 300],
    ["join lead slow", "differ", "--tolerance 5", 90],
    ["join lead slow fast", "differ", "--tolerance 5", 90],
    ["join long laterRough", "differ", /^--tolerance (18|19|20)$/, 60_000],
    ["join short laterBehind", "differ", "--tolerance 7", 5000],
    ["join dates rough", "differ", /^--tolerance \d+ms$/, 100],
    ["join lead fast --match linear --tolerance 0.5", "differ", /^--tolerance 3/, 900],
    ["join lead fast --one-to-one --tolerance 0.1", "differ", /^--tolerance 1/, 900],
    ["join lead fast --tolerance i2=0.1", "differ", /^--tolerance fast=/, 900],
    ["join lead fast --match exact", "differ", /^--match fast=nearest --tolerance fast=/, 900],
    ["demux lead --control slow", "not those of", "--hold", 900],
    ["demux lead --control slow --match exact", "not those of", "--match slow=backward", 900],
    ["demux lead --control slow --hold --tolerance 0.5", "differ", /^--tolerance \d+$/, 900],
  ]) {
    it(`mends ${command}`, () => {
      const poor = folder.run(command);
      expect(poor.status).to.equal(0);
      expect(poor.stderr).to.include(reason);
      expect(adviceIn(poor))[typeof advice === "string" ? "equal" : "match"](advice);
      const mended = folder.run(`${command} ${adviceIn(poor)}`);
      expect(mended.stderr).not.to.include("matched");
      expect(mended.stdout.split("\n").length).to.be.above(rows * 0.9);
    });
  }

  it("mends one fault after the other", () => {
    const shifted = `join lead farRough ${adviceIn(folder.run("join lead farRough"))}`;
    expect(folder.run(`${shifted} ${adviceIn(folder.run(shifted))}`)).to.include({ status: 0, stderr: "" });
  });

  it("does not blame a port that it has not seen", () => {
    expect(folder.run("join lead fast slow").stderr).not.to.include("no neighbour");
  });

  it("takes no account of the rows beyond the other input's end", () => {
    const run = folder.run("join lead briefRough");
    expect(adviceIn(run)).to.match(/^--tolerance 0\.\d+$/);
    expect(run.stderr).to.include("overlap only in part");
    expect(adviceIn(folder.run("join lead brief"))).to.equal("--shift brief=-0.05");
  });

  it("does not bridge a dropout", () => {
    expect(adviceIn(folder.run("join lead holed"))).to.match(/^--tolerance 0\.\d+$/);
  });

  it("speaks once of the controls of one input", () => {
    expect(folder.run("demux lead --control flags").stderr.match(/The times of \w+/g)).to.eql(["The times of flags"]);
  });

  it("offers --hold only where it would help", () => {
    expect(folder.run("demux lead --control far").stderr).to.match(/Try: --shift far=-499000\n/);
  });

  it("is silent where half of the smallest input is used, or a grid thins the rows", () => {
    expect(folder.run("join lead slow --tolerance 4").stderr).to.equal("");
    expect(folder.run("join lead fast --every 1000").stderr).to.equal("");
  });
});
