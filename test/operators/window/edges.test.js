import { expect } from "chai";
import { folderWith, lines } from "../../support/command.js";

/** The lines after the header. */
function summarise(table, options) {
  const { stderr, stdout } = folderWith({ "log.csv": table }).run(`window log.csv ${options}`);
  expect(stderr).to.equal("");
  return stdout.split("\n").slice(1, -1);
}

describe("times in a window's aggregates", () => {
  it("are ranked as times, even where they lack a year or a date", () => {
    expect(summarise(lines("time", "Jan 31 23:00:00", "Feb 01 01:00:00"), "--agg max(time)")).to.eql([
      "Jan 31 23:00:00,Feb 01 01:00:00",
    ]);
    expect(summarise(lines("time,at", "1,9:30:00", "2,10:00:00"), "--agg min(at),max(at)")).to.eql([
      "1,9:30:00,10:00:00",
    ]);
  });

  it("span midnight where the date has a field of its own", () => {
    const table = lines("date,time", "2024-03-30,23:59:00", "2024-03-31,00:01:00");
    expect(summarise(table, "--agg last(time)-first(time)")).to.eql(["2024-03-30T23:59:00,120"]);
  });

  it("have the hour that they are written with, and do not depend on --output-time", () => {
    const table = lines("time,x", "2024-10-27T02:30:00+02:00,a", "2024-10-27T02:30:00+01:00,b");
    const lastTwo = (options) =>
      summarise(table, `--runs x --agg hour(time),end-time${options}`).map((line) => line.split(",").slice(-2));
    expect(lastTwo("")).to.eql([
      ["2", "3600"],
      ["2", ""],
    ]);
    expect(lastTwo(" --output-time ms")[0]).to.eql(["2", "3600"]);
  });
});

describe("mean(*) of a vector", () => {
  it("warns that it gives the last value, and shows the way to an element", () => {
    const folder = folderWith({ "log.ndjson": lines('{"time":1,"v":[1,2]}', '{"time":2,"v":[3,4]}') });
    const { stderr, stdout } = folder.run("window log.ndjson --every 5");
    expect(stdout).to.equal(lines('{"time":0,"v":[3,4]}'));
    expect(stderr).to.contain("gives the last value").and.contain("mean(v[0])");
    expect(folder.run("window log.ndjson --every 5 --agg mean(v[0])").stdout).to.equal(
      lines('{"time":0,"v[0]_mean":2}'),
    );
  });
});
