import { expect } from "chai";
import { sniff } from "../../dist/formats/text/sniff.js";
import { expectClean, expectRefused, pass } from "../support/reading.js";

function sniffed(text, options = {}, ended = true) {
  return sniff({ file: "log", text, ended }, { mostRecordBytes: 1 << 24, skipsBadRows: false, ...options });
}

/** The names with the delimiter between them, the time's names, and the line of the first row. */
function summary({ dialect: { names, delimiter, time, unit }, line }) {
  return `${names.join(delimiter)} by ${time.map((column) => names[column]).join("+")}${unit ? ` in ${unit}` : ""} from ${line}`;
}

const comments = (amount, text = "# setting") => Array.from({ length: amount }, (_, at) => `${text} ${at}\n`).join("");
const SETTINGS = "Rig\t\nChannels\t2\t\nAxis\tTime\tTime\nStart\t0\t0\nStep\t0.5\t0.5\n***End***\t\t\n";
const MEASURED = "X\tforce\tstrain\n0.0\t1.5\t7\n0.5\t1.4\t8\n";

describe("the top of a table", () => {
  const FOUND = {
    "a row that starts with #": ["ch,time\n# a,1\n#b\n#ops,1\ndev,2\n", "ch,time by time from 4"],
    "only rows that start with #": ["ch,time\n#ops,1\n", "ch,time by time from 2"],
    "a comment of another width": ["ch,time\n#ops,1,1\ndev,2\n", "ch,time by time from 3"],
    "a quoted # in the header": ['"#a",time\n"%b",1\n', "#a,time by time from 2"],
    "NULs before the header and a row": ["\0\0time,v\n\0\0\x001,2\n", "time,v by time from 2"],
    "empty cells past the last column": ["time,v\n1,10,a,\n2,20,b\n", "col1,time,v by time from 2"],
    "settings that say Time": [SETTINGS + MEASURED, "X\tforce\tstrain by X from 8", { time: "1" }],
    "settings that fit --time": [SETTINGS + MEASURED, "X\tforce\tstrain by force from 8", { time: "2" }],
    "a small table of settings": ["Rig\nTime,By\n10:00:00,Ann\nt,v\n1,2\n2,3\n", "t,v by t from 5"],
    "a setting called Time": ["Time,Local\nRate,100\nt,v\n1,2\n", "t,v by t from 4"],
    "bad rows under the header": ["time,v\nx,2\nno,data\n3,3\n", "time,v by time from 2"],
    "a footer under a titled table": ["Rig\nid,time\na,1\nMin,Max\n1,1\n", "id,time by time from 3"],
    "numbers for names": ["Lapse,400,500\nms,V,V\n0,1,2\n", "Lapse,400,500 by Lapse in ms from 3", { time: "1" }],
    "names that could be units": ["Serial,7\nms,V\n0,1\n", "ms,V by ms from 3", { time: "ms" }],
    "names of which most could be units": ["Rig,4,b\nAt,V,A\n2024-03-14,1,2\n", "At,V,A by At from 3"],
    "a dated title over a comment": ["Begun,2024-03-14\n# x\n1,2024-03-14,2\n", "col1,time,col3 by time from 3"],
    "a remark over such names": ["# my log\nms V\n0 1\n", "ms V by ms from 3", { time: "1" }],
    "a unit of time": ["Lapse,v\ns,V\n0,1\n", "Lapse,v by Lapse in s from 3"],
    "column formats": ["id\tdate\n5s\t10d\nA\t2024-03-14\n", "id\tdate by date from 3"],
    "blanks in a time": ["time,v\n0 days 00:00:00,1\n1 days 00:00:00,2\n", "time,v by time from 2"],
    "blanks in names": ["X\ta (V)\tb\tNote\n\t1\t2\n", "X\ta (V)\tb\tNote by X from 2", { time: "X" }],
    "an arrow": ["10:00:00.1 -> Hi, all\n10:00:00.2 -> 5;4\n10:00:00.3 -> 5;4\n", "time;col2;col3 by time from 1"],
    "an arrow and blanks": ["10:00:01 -> 5\n10:00:02 -> 6\n", "time col2 col3 by time from 1"],
    "quotes that are turned off": ['time,"v\n1,"\n', 'time,"v by time from 2', { ignoresQuotes: true }],
    "names for a header's": ["a,b\n1,2\n", "x,t by t from 2", { names: ["x", "t"] }],
    "names that name no time": ["v,time (ms)\n1,2\n", "x,y by y in ms from 2", { names: ["x", "y"] }],
    "names and no header": ["a 2\nb 3\n", "x y by y from 1", { names: ["x", "y"], time: "y" }],
    "seconds and nanoseconds": ["17,5,a\n", "col1,col2,col3 by col1+col2 in s from 1", { time: "1,2" }],
    "a calendar": ["Day,Month,Year,hour,sec\n14,3,2024,9,1\n", "Day,Month,Year,hour,sec by Year+Month+Day+hour from 2"],
    "an hour": ["Date,Hour\n2024-03-14,23\n2024-03-15,0\n2024-03-15,1\n", "Date,Hour by Date+Hour from 2"],
    "an hour of dates that differ": ["Date,Hour\n2024-03-14,9\n2024-03-15,9\n", "Date,Hour by Date from 2"],
    "a date named alone": ["Date,Hour\n2024-03-14,8\n2024-03-14,9\n", "Date,Hour by Date from 2", { time: "Date" }],
  };
  for (const [name, [text, expected, options]] of Object.entries(FOUND)) {
    it(`is found with ${name}, however little has arrived`, () => {
      const whole = sniffed(text, options);
      expect(summary(whole)).to.equal(expected);
      for (let end = 0; end <= text.length; end++)
        expect(sniffed(text.slice(0, end), options, false) ?? whole).to.eql(whole);
    });
  }

  it("is known at the first row of a plain table", () => {
    for (const text of ["time,v\n1,a\n", "# c\nid,time\na,1\n", "1,2\n", "Ready\ntime,v\n1,2\n", "10:00:00 -> 1,2\n"]) {
      expect(sniffed(text, {}, false), text).to.have.property("dialect");
    }
  });

  it("is known at a first row under a title, if that is plainly logged or the header is stated", () => {
    for (const table of ["time,v\n1,a\n", "id,time,v\nx,1,2\n", "id,time,v\nx,2024-03-14 10:00:00,2\n"]) {
      expect(sniffed(`Ready\n${table}`, {}, false), table).to.have.property("dialect");
    }
    const doubtful = "Rig\nDate,By,Run\n2024-03-14,Ann,3\n";
    expect(sniffed(doubtful, {}, false)).to.equal(undefined);
    expect(sniffed(doubtful, { headerRow: 2 }, false)).to.have.property("dialect");
  });

  it("gets a note if a table that could be data is passed over", () => {
    const log = "Rig\nid,time\na,1\nb,2\nt,v\n1,2\n2,3\n";
    expect(pass(log).stderr).to.include("log.csv:2: guessing").and.include("--header-row 5");
    expectClean(pass(log, "--header-row 5"), "t,v", "1,2", "2,3");
    expect(sniffed(SETTINGS + MEASURED, { time: "1" }).notices).to.eql([]);
  });

  it("does not take all its rows for column formats", () => {
    expect(pass("time,v\n5s,10s\n6s,11s\n").stderr).to.include("log.csv:3");
  });

  it("may have any number of comments around its header", () => {
    for (const [comment, header] of [
      ["# time", "t,v"],
      ["#at,1,", "t,v"],
      ["% gain", "# t,v"],
    ]) {
      const run = comments(3000, comment);
      const found = sniffed(`${run}${header}\n${run}1,2\n`, {}, false);
      expect([summary(found), found.dialect.preamble]).to.eql(["t,v by t from 6002", ["tv"]]);
    }
    expect(sniffed(`ch,t\n${comments(1500)}#ops,1\n${comments(50)}dev,2\n`).line).to.equal(1502);
    expectClean(pass(`${comments(30_000)}time,v\n${comments(30_000)}1,2\n`), "time,v", "1,2");
  });

  it("is not passed over in silence when its rows look like comments", () => {
    expect(pass("#a,1\n#b,2\n").stderr).to.match(/log.csv:1: every line is taken for a comment/);
    expectClean(pass("ch,time\n#a,1\n#b,2\n"), "ch,time", '"#a",1', '"#b",2');
    expectClean(pass("ch,time\n%a,1\n% b,2\n"), "ch,time", '"%a",1', '"% b",2');
    expectClean(pass('"#a",1\n"#b",2\n', "--time 2"), "col1,time", '"#a",1', '"#b",2');
  });

  it("names the fields above the data when none is a time", () => {
    expect(() => sniffed(SETTINGS + MEASURED))
      .to.throw()
      .with.property("fix")
      .that.includes("X, force, strain");
  });

  it("must have as many columns as --names gives", () => {
    expectRefused(pass("time,v\n1,2\n", "--names t,x,y"), 2, "log.csv:1", "3 names", "2 columns");
    expectRefused(pass("1,2,3\n", "--names x,t"), 2, "2 names", "3 columns");
  });

  it("gets a note if column 1 counts rows and another holds epoch times", () => {
    const log = "0,6.5,1700000000329\n1,6.6,1700000000333\n";
    expect(pass(log).stderr).to.include("--time 3");
    expectClean(pass(log, "--time 3"), "col1,col2,time", ...log.trim().split("\n"));
    expect(sniffed(log.replace("\n1", "\n10")).notices).to.eql([]);
  });

  it("is refused if it is no text, but may begin with a little noise", () => {
    expect(() => sniffed(`MAGIC\n${"\x01\x02a\0".repeat(40)}\n1 2\n3 4\n`)).to.throw("log is not text");
    expect(summary(sniffed("\x01\x02\x03\x04\x05\x06\ntime,v\n1,2\n"))).to.equal("time,v by time from 3");
  });
});

describe("the first record of JSON", () => {
  const FOUND = [
    ['\x1e{"v":NaN,"w":[-Infinity],"ts":1}\n', ["ts"]],
    ['{"time":{"secs":1,"nsecs":5}}\n', ["time.secs", "time.nsecs"], "s"],
    ['{"h":{"stamp":{"sec":1,"nanosec":5}}}\n', ["h.stamp.sec", "h.stamp.nanosec"], "s", { time: "h.stamp" }],
    ['{"year":2024,"month":3,"day":14}\n', ["year", "month", "day"]],
  ];
  for (const [text, time, unit, options] of FOUND) {
    it(`shows its time in ${time.join(", ")}`, () => {
      expect(sniffed(text, options, false).dialect).to.eql({ format: "json", multiline: false, time, unit });
    });
  }
});
