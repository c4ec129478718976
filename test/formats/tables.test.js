import { gzipSync } from "node:zlib";
import { expect } from "chai";
import { lines } from "../support/command.js";
import { expectClean, expectRefused, pass } from "../support/reading.js";

const CLEAN = ["time,v", "1,2.5", "2,3.5"];
const LOG = lines(...CLEAN);

describe("reading a table", () => {
  const SAME = {
    gzip: [gzipSync(LOG)],
    "gzip in two parts": [Buffer.concat([gzipSync("time,v\n1,2"), gzipSync(".5\n2,3.5\n")])],
    "padding and empty rows": ["\n time , v \n,\n 1 ,\t2.5\n\n,,,\n2, 3.5 \n\x1a"],
    "aligned columns": ["  time     v\n     1   2,5\n     2   3,5\n"],
    "a ruled line under the header": [" time | v\n------+-----\n 1 | 2.5\n 2 | 3.5\n"],
    "settings above the header": ["Time,10:00:00\nRate,100\n\ntime,v\nSecond,Volt\n1,2.5\n2,3.5\n"],
    "a stated delimiter": ["time~v\n1~2.5\n2~3.5\n", "--delimiter ~"],
    "a stated decimal comma": ['time,v\n1,"2,5"\n2,"3,5"\n', "--decimal ,"],
    "a stated header row": [`time,x\n9,9\n${LOG}`, "--header-row 3"],
  };
  for (const [name, [content, options]] of Object.entries(SAME)) {
    it(`gives the clean rows with ${name}`, () => expectClean(pass(content, options), ...CLEAN));
  }

  it("names the columns that have no name", () => {
    expectClean(pass("1,5 2,5\n2,5 3,5\n"), "time,col2", "1.5,2.5", "2.5,3.5");
    expectClean(pass("time,v\n1,10,a\n2,20,b\n"), "col1,time,v", "1,10,a", "2,20,b");
    expectRefused(pass(LOG, "--header-row 0"), 1, "log.csv:1", '"time" is not a time');
  });

  it("reads a stated encoding, and asks for one where UTF-8 breaks", () => {
    expectClean(pass(Buffer.from("time,v\n1,\xe4\xe0\n", "latin1"), "--encoding windows-1251"), "time,v", "1,да");
    expectRefused(pass(Buffer.from("time,v\n1,\xc3\xa9\n2,\xe9\n3,a\n", "latin1")), 1, "log.csv:3", "--encoding");
  });

  it("reads the cells named by --null as empty", () => {
    expectClean(pass("time,a,b\n1,?,-200\n2,-2000,??\n", "--null ?,-200"), "time,a,b", "1,,", "2,-2000,??");
  });

  it("warns of another spelling of a number in --null, and takes one with a decimal comma", () => {
    const log = "time;a\n1;2,5\n2;-200\n3;-2000\n4;-200,0\n";
    const { stderr } = pass(log, "--null=-200");
    expect(stderr).to.include(":5: -200.0 is kept as a number").and.include("add -200.0 to that list");
    expectClean(pass(log, "--null=-200,-200.0"), "time,a", "1,2.5", "2,", "3,-2000", "4,");
  });

  it("keeps the fields asked for, in any letter case", () => {
    expectClean(pass("a,time,B,c\n1,2,3,4\n", "--fields c,b"), "time,c,B", "2,4,3");
  });

  it("counts later comments and repeated headers as ignored", () => {
    const result = pass("# top\ntime,v\ns,V\n1,2.5\n# restart\n\ufefftime,v\ns,V\n2,3.5\n");
    expectClean(result, ...CLEAN);
    expect(result.dropped).to.eql({ ignored: 3 });
  });

  it("pads a short row with a warning, and refuses a long one", () => {
    const { rows, stderr } = pass("time,a,b\n1,2,3\n2,3\n");
    expect(rows).to.eql(["time,a,b", "1,2,3", "2,3,"]);
    expect(stderr).to.match(/log.csv:3: .*padded/);
    expectRefused(pass(`${LOG}3,4,5\n`), 1, "log.csv:4", "3 cells", "--on-error skip");
  });

  it("does not take a bad first row for a row of units", () => {
    expectRefused(pass("time,state\n,on\n1,off\n"), 1, "log.csv:2", "the time is empty");
    const { rows, dropped } = pass('time,v\n1,"a\n2,b\n3,"c"\n', "--on-error skip");
    expect({ rows, dropped }).to.eql({ rows: ["time,v", "2,b", "3,c"], dropped: { invalid: 1 } });
  });

  it("does not take rows without a header for titles", () => {
    expectRefused(pass("1,ok\n2,ok\ntime,v\n3,ok\n"), 1, "log.csv:3");
    expectRefused(pass("time,v\nNaN,NaN\n1,2\n"), 1, "log.csv:2");
  });

  it("does not take the spaces within names and dates for the delimiter", () => {
    const log = ["Date Time,Temp", "2024-01-01 10:00,20.5", "2024-01-01 10:01,21"];
    expectClean(pass(lines(...log)), ...log);
    expectRefused(pass("Sensor 1,Sensor 2\n1,2\n3,4\n"), 2, "Sensor 1, Sensor 2");
    expectRefused(pass("Date in,Date out\n2024-01-01 10:00,2024-01-02 10:00\n"), 2, "Date in, Date out");
    expectClean(pass("Time (s)   Temp [C]\n1   20.5\n"), "Time (s),Temp [C]", "1,20.5");
  });

  it("does not take JSON in a quoted cell for the file's format", () => {
    expectClean(pass('time,v\n1,"a\n{""b"":1}"\n'), "time,v", '1,"a', '{""b"":1}"');
  });

  it("reads rotated files as one, whatever way each was saved", () => {
    const files = { "log.2.gz": gzipSync("time,v\n1,2.5"), "log.1": "", log: "time;v\r\n2;3,5\r\n" };
    expectClean(pass("", [], files), ...CLEAN);
    expectClean(pass("", [], { "log.1": "time,v\n1,2.5\n", log: "2,3.5\n" }), ...CLEAN);
    expectClean(pass("", [], { "log.1": "time,v\n1,2.5\n", log: "v,time\n3.5,2\n" }), ...CLEAN);
  });

  it("refuses gzip that is cut off", () => {
    expectRefused(pass(gzipSync(LOG).subarray(0, -10)), 1, "log.csv", "gzip");
  });
});

describe("the end of a file", () => {
  const JSON_LOG = lines('{"time":1,"v":2.5}', '{"time":2,"v":3.5}');
  const ENDINGS = {
    "a torn row": [`${LOG}3`, 1],
    "a torn quote": [`${LOG}3,"a`, 1],
    "torn JSON": [`${JSON_LOG}{"time":3,"v"`, 1],
    "a footer of ten rows": [LOG + "Total,6\n".repeat(10), 10],
  };
  for (const [name, [content, invalid]] of Object.entries(ENDINGS)) {
    it(`counts ${name} as invalid, and warns`, () => {
      const { status, rows, stderr, dropped } = pass(content);
      expect({ status, rows, dropped }).to.eql({ status: 0, rows: CLEAN, dropped: { invalid } });
      expect(stderr).to.include("warning");
    });
  }

  it("is no footer if it is longer, is followed by a row, has a time, or follows no good row", () => {
    expectRefused(pass(LOG + "Total,6\n".repeat(11)), 1, "log.csv:4");
    expectRefused(pass(`${LOG}Total,6\n3,4\n`), 1, "log.csv:4");
    expectRefused(pass(`${LOG}2024-02-30,6\n`), 1, "log.csv:4");
    expectRefused(pass('{"time":1,'), 1, "log.csv:1");
  });
});

describe("the limits on a record", () => {
  it("names the limit that was passed", () => {
    expectRefused(pass(`${LOG}3,${"x".repeat(2000)}\n`, "--max-record 1000"), 1, "log.csv:4", "--max-record");
    expectRefused(pass(`{"time":1,"v":${"[".repeat(256)}${"]".repeat(256)}}\n`), 1, "log.csv:1", "256");
    expectRefused(pass(lines(`time${",a".repeat(65_536)}`, `1${",1".repeat(65_536)}`)), 1, "65,536");
  });

  it("allows JSON that is just deep enough", () => {
    const value = "[".repeat(255) + "]".repeat(255);
    expectClean(pass(`{"time":1,"v":${value}}\n`), "time,v", `1,${value}`);
  });
});
