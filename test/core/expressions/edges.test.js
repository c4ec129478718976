import { expect } from "chai";
import { folderWith, lines } from "../../support/command.js";

/** The values of an expression in each row of a table, and the messages. */
function evaluate(expression, table, ...options) {
  const args = ["select", "log.csv", "--add", `result=${expression}`, "--to", "ndjson", ...options];
  const { stderr, stdout } = folderWith({ "log.csv": table }).run(args);
  const records = stdout.split("\n").slice(0, -1);
  return { values: records.map((record) => JSON.parse(record).result), stderr };
}

const quiet = (...values) => ({ values, stderr: "" });

describe("times in expressions", () => {
  const twoFields = lines("Date,Time", "2024-03-30,23:59:00", "2024-03-31,00:01:00");
  const timesOfDay = lines("time", "23:59:00", "00:01:00");
  const zoned = lines("time,n,local", "2024-03-30T12:00:00+01:00,5,2024-03-30 11:00");

  it("know the date where it has a field of its own", () => {
    expect(evaluate("time - prev(time)", twoFields)).to.eql(quiet(null, 120));
    expect(evaluate("weekday(time)", twoFields)).to.eql(quiet(6, 7));
    expect(evaluate("time > '2024-03-31'", twoFields)).to.eql(quiet(false, true));
    expect(evaluate("time + 1h", twoFields)).to.eql(quiet("2024-03-31T00:59:00", "2024-03-31T01:01:00"));
  });

  it("keep the text of a time of day, wherever its date comes from", () => {
    for (const input of [[twoFields], [timesOfDay, "--date", "2024-03-30"]]) {
      expect(evaluate("time", ...input)).to.eql(quiet("23:59:00", "00:01:00"));
      expect(evaluate("time < '12:00'", ...input)).to.eql(quiet(false, true));
      expect(evaluate("day(time)", ...input)).to.eql(quiet(30, 31));
    }
  });

  it("are both dates and numbers where they are all digits", () => {
    const input = [lines("time", "20240131", "20240201"), "--time-format", "%Y%m%d"];
    expect(evaluate("time >= 20240201", ...input)).to.eql(quiet(false, true));
    expect(evaluate("time - prev(time)", ...input)).to.eql(quiet(null, 86400));
    expect(evaluate("time + 1d", ...input)).to.eql(quiet("2024-02-01T00:00:00", "2024-02-02T00:00:00"));
    expect(evaluate("month(time)", ...input)).to.eql(quiet(1, 2));
  });

  it("move by a length that is computed", () => {
    expect(evaluate("time - 2 * 1h", zoned)).to.eql(quiet("2024-03-30T10:00:00+01:00"));
    expect(evaluate("n + time", zoned)).to.eql(quiet("2024-03-30T12:00:05+01:00"));
    expect(evaluate("time + 1e18", zoned, "--zone", "Europe/Berlin")).to.eql(quiet(null));
  });

  it("say why two do not go together, with advice that works", () => {
    expect(evaluate("time - local", zoned).stderr).to.contain("only one has a zone").and.contain("--zone");
    expect(evaluate("time - local", zoned, "--zone", "Europe/Berlin")).to.eql(quiet(3600));
    expect(evaluate("time < '2024-03-30 13:00'", zoned).stderr).to.contain("compared as text").and.contain("--zone");
    expect(evaluate("time < '2024-03-30 13:00'", zoned, "--zone", "Europe/Berlin")).to.eql(quiet(true));
    expect(evaluate("time < '13:00'", zoned).stderr).to.contain("only one has a date").and.contain("hour()");
    expect(evaluate("time + 5s", timesOfDay).stderr).to.contain("has no date").and.contain("--date");
    expect(evaluate("time + 5s", timesOfDay, "--date", "2024-03-30").values[0]).to.equal("2024-03-30T23:59:05");
  });
});
