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

describe("long decimals that share a double", () => {
  const table = lines(
    "time,k,x",
    "1,a,0.10000000000000001",
    "2,b,0.1",
    "3,a,0.100000000000000012",
    "4,b,0.10000000000000001",
    "5,a,0.1",
  );

  it("are ranked and added by their digits, among the rows of other keys too", () => {
    const expected = [
      "1,a,0.1,0.100000000000000012,0.300000000000000022",
      "2,b,0.1,0.10000000000000001,0.20000000000000001",
    ];
    expect(summarise(table, "--by k --agg min(x),max(x),sum(x)")).to.eql(expected);
    expect(summarise(table, "--by k --agg min(*),max(*),sum(*)")).to.eql(expected);
  });

  it("are ranked by their digits where none is short", () => {
    expect(summarise(table, "--until 4 --by k --agg max(x)")[0]).to.equal("1,a,0.100000000000000012");
  });

  it("are compared by their digits", () => {
    expect(summarise(table, "--agg sum(x>0.1),sum(x==0.1)")).to.eql(["1,3,2"]);
  });
});

describe("mean(*)", () => {
  it("warns of a field's first text, whichever key has it", () => {
    const folder = folderWith({ "log.csv": lines("time,k,x", "1,a,1", "2,b,early", "3,a,late", "4,b,2") });
    expect(folder.run("window log.csv --by k --every 9").stderr).to.contain("log.csv:3").and.contain("early");
  });

  it("refuses to carry ever-new names from window to window, but takes them in one", () => {
    const records = Array.from({ length: 6000 }, (_, time) => `{"time":${time},"n${time}":1}`);
    const folder = folderWith({ "log.ndjson": lines(...records) });
    expect(folder.run("window log.ndjson --every 500").stderr).to.contain("5,500 fields").and.contain("--fields");
    expect(Object.keys(JSON.parse(folder.run("window log.ndjson --every 9000").stdout))).to.have.length(6001);
    expect(folder.run("window log.ndjson --every 500 --fields n7").stdout.split("\n")).to.have.length(13);
  });
});

describe("the time beside a constant date", () => {
  const table = lines("time", "2024-05-01T09:59:59.999999999Z", "2024-05-01T12:00:00+02:00", "2024-05-01T10:00:01Z");
  const counts = (time) => ["<", "==", ">="].map((sign) => `sum(${time}${sign}'2024-05-01T11:00:00+01:00')`).join(",");

  it("compares as a date, on either side and when shifted", () => {
    const lastThree = (options) => summarise(table, options)[0].split(",").slice(1).join(",");
    expect(lastThree(`--agg ${counts("time")}`)).to.equal("1,1,2");
    expect(lastThree(`--agg ${counts("coalesce(time,null)")}`)).to.equal("1,1,2");
    expect(lastThree(`--shift 1s --agg ${counts("time")}`)).to.equal("0,0,3");
    expect(lastThree("--agg sum('2024-05-01T10:00:01Z'>time)")).to.equal("2");
  });
});

describe("a window's own time in an expression", () => {
  it("is like those of its rows, whatever --output-time is", () => {
    const agg = "--gap 5s --agg at=time,lag=last(time)-time,rest=end-last(time)";
    for (const [first, second] of [
      ["1700000001", "1700000003"],
      ["2023-11-14T22:13:21Z", "2023-11-14T22:13:23Z"],
    ]) {
      const table = lines("time", first, second);
      expect(summarise(table, `${agg} --output-time ms`)).to.eql([`1700000001000,1700000008000,${first},2,5`]);
      expect(summarise(table, `${agg} --output-time iso`)).to.eql([
        `2023-11-14T22:13:21Z,2023-11-14T22:13:28Z,${first},2,5`,
      ]);
    }
  });
});

describe("a list of thousands of items in --agg", () => {
  it("gives a field for each", () => {
    const names = Array.from({ length: 7000 }, (_, place) => `n${place}`);
    const agg = names.map((name, place) => `${name}=${place % 2 ? "sum" : "max"}(x)`);
    const { stdout } = folderWith({ a: lines("time,x", "1,2", "2,3") }).run(`window a --every 5 --agg ${agg}`);
    expect(stdout).to.equal(lines(`time,${names}`, `0,${names.map((_, place) => (place % 2 ? 5 : 3))}`));
  });
});
