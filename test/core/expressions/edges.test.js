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
    expect(evaluate("local + if(n > 1, 1h, 2h)", zoned)).to.eql(quiet("2024-03-30T12:00:00"));
    expect(evaluate("n + time", zoned)).to.eql(quiet("2024-03-30T12:00:05+01:00"));
    expect(evaluate("time + 1e18", zoned, "--zone", "Europe/Berlin")).to.eql(quiet(null));
  });

  it("keep every digit when they do", () => {
    const folder = folderWith({ "log.csv": lines("time,n", "1700000000123456789,2") });
    const { stdout } = folder.run("select log.csv --add a=time+n*1ms --add b=time-1s/n --add c=a+(1s+1ns)");
    expect(stdout.split(/[,\n]/).slice(-4, -1)).to.eql([
      "1700000000125456789",
      "1699999999623456789",
      "1700000001125456790",
    ]);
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

describe("habits from other languages", () => {
  const table = lines("time,x", "1,3");

  for (const [expression, advice, mended, value] of [
    ["0 < x < 2", "0 < x and x < 1", "0 < x and x < 2", false],
    ["x ^ 2", "pow(x, y)", "pow(x, 2)", 9],
    ["x ** 2", "pow(x, y)", "pow(x, 2)", 9],
    ["x <> 2", "!=", "x != 2", true],
    ["x > 1 AND x < 4", "small letters", "x > 1 and x < 4", true],
    ["x in (1, 3)", "square brackets", "x in [1, 3]", true],
    ["x not in [1, 3]", "not x in [1, 2]", "not x in [1, 3]", false],
    ["x > 1 ? 5 : 6", "if(condition, a, b)", "if(x > 1, 5, 6)", 5],
  ]) {
    it(`are refused with the way to say it: ${expression}`, () => {
      const { stderr, values } = evaluate(expression, table);
      expect(values).to.eql([]);
      expect(stderr).to.contain(advice);
      expect(evaluate(mended, table)).to.eql(quiet(value));
    });
  }
});

describe("a number that goes on in a way that number() cannot read", () => {
  for (const [text, start] of [
    ["12,5 W", 12],
    ["1.234,5", 1.234],
    ["0x1F", 0],
  ]) {
    it(`earns a warning, and number() is not advised: ${text}`, () => {
      const table = lines("time,x", `1,"${text}"`);
      const { stderr, values } = evaluate("number(x)", table);
      expect(values).to.eql([start]);
      expect(stderr).to.contain(`number() reads only ${start}`);
      expect(evaluate("x + 1", table).stderr).to.contain("not a number").and.not.contain("number(x)");
    });
  }
});

describe("texts that spell numbers", () => {
  it("go by their letters beside each other, and by their numbers beside a number", () => {
    const strings = lines('{"time":1,"x":"9.5","y":"10.5","n":10.000000000000002}');
    const codes = lines("time,x,y,n", "1,09.5,010.5,10.000000000000002");
    for (const log of [strings, codes]) {
      expect(evaluate("x < y", log)).to.eql(quiet(false));
      expect(evaluate("x < n and n < y", log)).to.eql(quiet(true));
      expect(evaluate("y - x", log)).to.eql(quiet(1));
    }
    expect(evaluate("fill(x)", strings)).to.eql(quiet("9.5"));
  });
});
