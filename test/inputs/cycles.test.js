import { expect } from "chai";
import { folderWith, lines } from "../support/command.js";
import { expectClean, expectRefused, pass } from "../support/reading.js";

const log = (...times) => lines("time,v", ...times.map((time, index) => `${time},${index}`));
/** The times that come out of a clean run. */
function timesOf(times, options) {
  const { status, rows, stderr } = pass(log(...times), options);
  expect({ status, stderr }).to.eql({ status: 0, stderr: "" });
  return rows.slice(1).map((row) => row.split(",")[0]);
}

describe("times that start again", () => {
  const ISO = "--output-time iso";
  const CASES = [
    [
      "midnight",
      ["23:59:59", "00:00:01", "11:00:00", "23:30:00", "01:00:00"],
      `--date 2024-02-28 ${ISO}`,
      [
        "2024-02-28T23:59:59",
        "2024-02-29T00:00:01",
        "2024-02-29T11:00:00",
        "2024-02-29T23:30:00",
        "2024-03-01T01:00:00",
      ],
    ],
    ["midnight, without a date", ["23:00:00", "01:00:00"], "--output-time s", ["82800", "90000"]],
    [
      "midnight, before the clocks change",
      ["23:00", "01:30", "03:30"],
      `--date 2025-03-29 --zone Europe/Berlin ${ISO}`,
      ["2025-03-29T22:00:00Z", "2025-03-30T00:30:00Z", "2025-03-30T01:30:00Z"],
    ],
    [
      "midnight, in a pattern",
      ["235959", "000001"],
      `--time-format %H%M%S --date 2024-01-31 ${ISO}`,
      ["2024-01-31T23:59:59", "2024-02-01T00:00:01"],
    ],
    [
      "midnight, with a late row across it",
      ["23:59:58", "00:00:01", "23:59:59", "00:00:02"],
      "--lateness 5 --output-time s",
      ["86398", "86399", "86401", "86402"],
    ],
    ["no midnight when sorting", ["23:00:00", "01:00:00"], "--sort", ["01:00:00", "23:00:00"]],
    [
      "midnight when sorting with a date",
      ["23:00:00", "01:00:00", "00:30:00"],
      "--sort --date 2024-01-01",
      ["23:00:00", "00:30:00", "01:00:00"],
    ],
    [
      "new year",
      ["Dec 31 23:59:59", "Jan  1 00:00:01", "Feb 29 12:00:00", "Mar  1 12:00:00"],
      `--date 2023-12-31 ${ISO}`,
      ["2023-12-31T23:59:59", "2024-01-01T00:00:01", "2024-02-29T12:00:00", "2024-03-01T12:00:00"],
    ],
    [
      "a year with no leap day",
      ["Feb 28 12:00:00", "Mar  1 12:00:00"],
      `--date 2023-02-28 ${ISO}`,
      ["2023-02-28T12:00:00", "2023-03-01T12:00:00"],
    ],
    [
      "a day of the year",
      ["060 1200", "365 1200", "001 1200"],
      ["--time-format", "%j %H%M", "--date", "2023-03-01", "--output-time", "iso"],
      ["2023-03-01T12:00:00", "2023-12-31T12:00:00", "2024-01-01T12:00:00"],
    ],
    [
      "a counter",
      [250, 4, 130, 255, 1],
      "--wrap 256 --time-unit ms --output-time ms",
      ["250", "260", "386", "511", "513"],
    ],
  ];
  for (const [title, times, options, expected] of CASES)
    it(`go on past ${title}`, () => expect(timesOf(times, options)).to.eql(expected));

  it("are judged for each port, and for each output", () => {
    const rows = ["i1,01:00:00,a", "i1,23:00:00,b", "i2,01:00:00,c", "i2,23:00:00,d"];
    const folder = folderWith({ "a.csv": lines("port,time,value", ...rows) });
    expect(folder.run("join a.csv --ports 2 --layout wide").stdout).to.equal(
      lines("time,o1,o2", "01:00:00,a,c", "23:00:00,b,d"),
    );
    for (const way of [
      ["--split-by", "port"],
      ["--route", "port == 'i1'", "--route", "port == 'i2'"],
    ])
      expect(folder.run(["demux", "a.csv", ...way, "--output-time", "s", "-o", "o2=-"]).stdout).to.include("3600,c");
  });

  it("go on across runs", () => {
    const folder = folderWith({ "a.csv": log("23:00:00", "01:00:00", "23:30:00") });
    const command = "demux a.csv --route true --output-time s --state s -o o1=out.csv";
    folder.run(command);
    folder.write("a.csv", log("23:00:00", "01:00:00", "23:30:00", "02:00:00"));
    folder.run(`${command} --finish`);
    expect(folder.read("out.csv")).to.equal(log(82800, 90000, 171000, 180000));
  });

  it("cannot meet full dates until the advice to give --date is followed", () => {
    const folder = folderWith({
      "full.csv": log("2020-05-09T17:13:50"),
      "clock.csv": log("17:13:50"),
      "sys.csv": log("May  9 17:13:50"),
    });
    for (const name of ["clock", "sys"]) {
      expectRefused(folder.run(`join full.csv ${name}.csv`), 2, `--date ${name}=`);
      expect(folder.run(`join full.csv ${name}.csv --date ${name}=2020-05-09`).stdout).to.include("17:13:50,0,0");
    }
  });

  it("refuse a date or a wrap that cannot apply", () => {
    expectRefused(pass(log("May  9 17:13:50"), "--date 2020-05-10"), 2, "not the day of the first row");
    expectRefused(pass(log("2020-05-09"), "--date 2020-05-09"), 2, "--date cannot apply");
    expectRefused(pass(log("10:00:00"), "--wrap 5"), 2, "--wrap cannot apply");
    expectRefused(pass(log("Feb 28 10:00:00", "Feb 29 10:00:00")), 1, "log.csv:3", "--date");
  });
});

describe("a time in another program's spelling", () => {
  const SPELLINGS = [
    ["2024-03-14 10:00:00 +0100 CET m=+0.25"],
    ["2024-03-14 13:00:00 +0400 +04"],
    ["2024-03-14T10:00:00.000000Z+0100"],
    ["2024-03-14T04-05:00"],
    ["(2024-03-14T09Z)"],
    ["[ 1710406800.000]"],
    ["Thu Mar 14 05:00:00 EDT 2024", "--zone", "America/New_York"],
    ["1710406800000", "--time-format", "%s%3N"],
    ["14|090000000|03|2024", "--time-format", "%d|%H%M%S%3N|%m|%Y", "--zone", "UTC", "--delimiter", ","],
  ];
  for (const [time, ...options] of SPELLINGS)
    it(`is read: ${time}`, () => expect(timesOf([time], ["--output-time", "s", ...options])).to.eql(["1710406800"]));

  it("goes by its abbreviation in the hour that comes twice, and only by one that the zone has", () => {
    const options = "--zone Europe/Berlin --output-time iso";
    expect(timesOf(["2024-10-27 02:30:00 CET"], options)).to.eql(["2024-10-27T01:30:00Z"]);
    expectRefused(pass(log("2024-07-01 10:00:00 CET"), options), 1, "does not have CET");
    expectRefused(pass(log("2024-07-01 10:00:00 CET")), 1, "--zone");
  });

  it("is put together from several fields", () => {
    const joined = (header, row, time, style = "iso") =>
      pass(lines(header, row), `--time ${time} --output-time ${style}`);
    expectClean(joined("s,n,v", "1700000000,5000,a", "s,n", "s"), "time,v", "1700000000.000005,a");
    expectClean(joined("y,m,d,h,n,s,v", "2024,3,4,9,5,7.5,a", "y,m,d,h,n,s"), "time,v", "2024-03-04T09:05:07.500,a");
    expectClean(joined("d,h,v", "2024-03-04,9,a", "d,h"), "time,v", "2024-03-04T09:00:00,a");
    expectClean(joined("d,h,v", "20240304,930,a", "d,h"), "time,v", "2024-03-04T09:30:00,a");
  });

  it("is not taken for seconds if all its like spell an hour, where that matters", () => {
    const hours = [2023123122, 2023123123, 2024010100];
    expect(timesOf(hours, [])).to.eql(hours.map(String));
    expectRefused(pass(log(...hours), "--output-time iso"), 2, "%Y%m%d%H", "--time-unit");
    expect(timesOf(hours, "--output-time iso --time-format log=%Y%m%d%H")[2]).to.equal("2024-01-01T00:00:00");
    expect(timesOf([2023123122, 2023123199], "--output-time iso")[0]).to.match(/^2034/);
  });

  it("earns a warning if it differs from the last only below a nanosecond", () => {
    expect(pass(log("1.0000000001", "1.0000000002"), "--duplicates keep").stderr).to.match(/log.csv:3.*nanosecond/);
    expect(pass(log("1.0000000001", "1.00000000010", "2.0000000001"), "--duplicates keep").stderr).to.equal("");
  });
});

describe("a step of days, weeks or months", () => {
  const steps = (times, options) => {
    const { stdout, stderr } = folderWith({ "a.csv": log(...times) }).run(`join a.csv --every ${options}`);
    expect(stderr).to.equal("");
    return stdout
      .split("\n")
      .slice(1, -1)
      .map((row) => row.split(",")[0]);
  };

  it("stays on midnight when the clocks change, unlike 24 hours", () => {
    const times = ["2022-11-06 00:00", "2022-11-07 00:00"];
    expect(steps(times, "1d --zone America/Chicago")).to.eql([
      "2022-11-06T00:00:00-05:00",
      "2022-11-07T00:00:00-06:00",
    ]);
    expect(steps(times, "24h --zone America/Chicago")[1]).to.equal("2022-11-06T23:00:00-06:00");
    expect(steps([1667700000, 1667810000], "1d --zone America/Chicago")).to.eql(["1667710800", "1667800800"]);
  });

  it("begins a day that has no midnight at its first moment", () => {
    expect(steps(["2018-11-03 12:00", "2018-11-04 12:00"], "1d --zone America/Sao_Paulo")).to.eql([
      "2018-11-04T01:00:00-02:00",
    ]);
  });

  it("begins weeks on Monday, and months on the first", () => {
    expect(steps(["2024-02-28", "2024-03-12"], "1w")).to.eql(["2024-03-04T00:00:00", "2024-03-11T00:00:00"]);
    expect(steps(["2023-12-31T12:00Z", "2024-04-02T00:00Z"], "3mo --zone Europe/Berlin")).to.eql([
      "2024-01-01T00:00:00+01:00",
      "2024-04-01T00:00:00+02:00",
    ]);
  });
});
