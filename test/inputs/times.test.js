import { expect } from "chai";
import { folderWith, lines } from "../support/command.js";
import { expectClean, expectRefused, pass } from "../support/reading.js";

const logOf = (...times) => lines("time,v", ...times.map((time, row) => `${time},${row}`));

/** The log's times in ISO 8601. */
function timesOf(content, options = "") {
  const { rows, stderr, status } = pass(content, `--output-time iso ${options}`.trim());
  expect(status, stderr).to.equal(0);
  return rows.slice(1).map((row) => /\d{4}-\d\d-\d\dT[^,]*/.exec(row)[0]);
}

function join(a, b, ...options) {
  return folderWith({ "a.csv": a, "b.csv": b }).run(["join", "a.csv", "b.csv", ...options]);
}

describe("the time field", () => {
  const TEN = ["2024-03-14T10:00:00"];

  it("is found by its name, or as the only date", () => {
    expect(timesOf('{"seen":"2020-01-01","@Timestamp":"2024-03-14 10:00"}\n')).to.eql(TEN);
    expect(timesOf("v,Date,Time\n1,14.03.2024,10:00\n")).to.eql(TEN);
    expect(timesOf("v,taken\n1,2024-03-14 10:00\n")).to.eql(TEN);
  });

  it("takes in an AM or PM from the next field", () => {
    expect(timesOf("Date,Time,Half,v\n03/14/2024,10:00,PM,1\n")).to.eql(["2024-03-14T22:00:00"]);
    expect(timesOf("03/14/2024 10:00:00 PM 1\n")).to.eql(["2024-03-14T22:00:00"]);
  });

  it("is stated by a path, a column number or several fields", () => {
    expect(timesOf('{"time":1,"head":{"at":"2024-03-14 10:00"}}\n', "--time head.at")).to.eql(TEN);
    expect(timesOf("time,b\n1,2024-03-14 10:00\n", "--time 2")).to.eql(TEN);
    const parts = pass("#Y M D\n#yr mo dy\n2024 03 14\n", [
      "--time",
      "Y,M,D",
      "--time-format",
      "%Y %m %d",
      "--output-time",
      "iso",
    ]);
    expect(parts.rows[1]).to.include("2024-03-14T00:00:00");
  });

  it("is asked for with a list of the names, and not of the units", () => {
    expectRefused(pass("step,depth\nno,m\n1,2\n2,3\n"), 2, "--time", "step, depth");
    expectRefused(pass("from,to\n2024-03-14,2024-03-15\n"), 2, "--time", "from, to");
    expectRefused(pass("a,1,2\nb,2,3\n"), 2, "--time", "--header-row 0");
    expectRefused(pass('{"data":[{"time":1}]}'), 2, "--time", "array");
  });

  it("is decided by the first JSON record, or when skipping by the first that has one", () => {
    const log = lines('{"v":1}', '{"ts":1,"v":2}', '{"v":3}', '{"ts":2,"v":4}');
    expectRefused(pass(log), 2, "--time");
    const { rows, dropped } = pass(log, "--on-error skip");
    expect({ rows, dropped }).to.eql({ rows: ["ts,v", "1,2", "2,4"], dropped: { invalid: 2 } });
  });
});

describe("numbers as times", () => {
  it("are compared exactly, in any spelling", () => {
    const a = logOf("1.5", "2.0000000004", "9007199254740993");
    const b = logOf("15e-1", "2", "9007199254740992", '"9007199254740993.000"');
    expect(join(a, b).stdout).to.equal(lines("time,a.v,b.v", "1.5,0,0", "2.0000000004,1,1", "9007199254740993,2,3"));
  });

  it("must be below 10^19", () => {
    expectClean(pass(logOf("9999999999999999999")), "time,v", "9999999999999999999,0");
    expectRefused(pass(logOf("1", "1e19")), 1, "log.csv:3", "10^19");
  });

  it("take their unit from the option, else the header, else their size", () => {
    expect(join("t (s),v\n2,a\n", "t [ms],w\n2,b\n2000,c\n").stdout).to.include("2,a,c");
    expect(join("t (s),v\n2,a\n", "t [ms],w\n2,b\n2000,c\n", "--time-unit", "b=s").stdout).to.include("2,a,b");
    const { stdout, stderr } = join(logOf("2023-11-14T22:13:20Z"), logOf("1700000000000"));
    expect(stdout).to.include("2023-11-14T22:13:20Z,0,0");
    expect(stderr).to.include("b as epoch ms");
  });

  it("need a unit beside a date or a duration that has one", () => {
    expectRefused(join(logOf(1), logOf(1), "--tolerance", "5ms"), 2, "--time-unit");
    expectRefused(join(logOf("2024-03-14T10:00Z"), logOf(1)), 2, "--time-unit");
  });

  it("point to --decimal if they have a comma", () => {
    expectRefused(pass(logOf('"1,5"', '"2,5"')), 1, "log.csv:2", "--decimal");
  });
});

describe("dates as times", () => {
  it("take the order of day and month from any row that settles it", () => {
    expect(timesOf(logOf("01/02/2024", "13/02/2024"))[0]).to.equal("2024-02-01T00:00:00");
    expect(timesOf(logOf("01/02/2024", "01/13/2024"))[0]).to.equal("2024-01-02T00:00:00");
  });

  it("need --date-order where no row does", () => {
    expectRefused(pass(logOf("01/02/2024", "01/03/2024")), 2, "log.csv:2", "--date-order");
    expect(timesOf(logOf("01/02/2024"), "--date-order mdy")).to.eql(["2024-01-02T00:00:00"]);
  });

  it("must exist, and keep to one order", () => {
    expectRefused(pass(logOf("2023-02-28", "2023-02-29")), 1, "log.csv:3", "does not exist");
    expectRefused(pass(logOf("2016-12-31T23:59:60Z")), 1, "log.csv:2", "leap second");
    expectRefused(pass(logOf("13/02/2024", "02/14/2024")), 1, "log.csv:3", "--date-order");
  });

  it("need --zone only against times that have one", () => {
    const local = logOf("2024-07-01 12:00");
    const zoned = logOf("2024-07-01T10:00:00Z");
    expectRefused(join(local, zoned), 2, "--zone");
    expect(join(local, zoned, "--zone", "a=Europe/Berlin").stdout).to.include("2024-07-01 12:00,0,0");
    expect(join(local, logOf("1.7.2024 12:00:00")).stdout).to.include("2024-07-01 12:00,0,0");
    expect(join(local, logOf(), "--how", "left").stdout).to.include("2024-07-01 12:00,0,");
  });

  const inBerlin = (...clocks) =>
    timesOf(logOf(...clocks.map((clock) => `2024-10-27 ${clock}`)), "--zone Europe/Berlin").map((time) =>
      time.slice(11, 16),
    );

  it("follow the order of the rows through a repeated hour", () => {
    const clocks = ["01:30", "02:00", "02:30", "02:00", "02:30", "03:00"];
    const instants = ["23:30", "00:00", "00:30", "01:00", "01:30", "02:00"];
    expect(inBerlin(...clocks)).to.eql(instants);
    expect(inBerlin(...clocks.toReversed())).to.eql(instants);
    expect(inBerlin("02:30", "02:00", "02:30")).to.eql(["00:30", "01:00", "01:30"]);
    expect(inBerlin("01:00", "02:00", "02:00", "03:00")).to.eql(["23:00", "00:00", "01:00", "02:00"]);
  });

  it("are bad rows in a skipped hour", () => {
    const log = logOf("2024-03-31 01:30", "2024-03-31 02:30");
    expectRefused(pass(log, "--zone Europe/Berlin"), 1, "log.csv:3", "skipped", "--zone +01:00");
  });
});
