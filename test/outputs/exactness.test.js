import { expect } from "chai";
import { Join, PortType } from "../../dist/index.js";
import { folderWith, lines } from "../support/command.js";
import { expectRefused } from "../support/reading.js";

describe("interpolation", () => {
  it("is the same in the command and the library, at any depth", () => {
    const from = { a: [[0, 2], [4]], b: [{ x: 0, s: "é" }], c: 1, d: 1, e: [1, 2], f: [0, null] };
    const to = { a: [[2, 4], [8]], b: [{ x: 1, s: "z" }], c: null, e: [1], f: [null, 2] };
    const expected = { a: [[1, 3], [6]], b: [{ x: 0.5, s: "é" }], c: null, d: null, e: [1, 2], f: [null, null] };
    const messages = [
      { time: 0, value: from },
      { time: 2, value: to },
    ];
    const join = new Join("j", [PortType.ANY, PortType.ANY], { match: "linear" });
    join.receiveData({ time: 1, value: 0 }, 0);
    for (const message of messages) join.receiveData(message, 1);
    expect(join.finish()[1][0].value).to.eql(expected);
    const folder = folderWith({
      "t.json": '{"time":1,"value":0}\n',
      "s.json": lines(...messages.map((one) => JSON.stringify(one))),
    });
    expect(JSON.parse(folder.run("join t.json s.json --match linear").stdout).s).to.eql(expected);
  });

  it("leaves a cell empty beside an empty one, and a long id as it is", () => {
    const id = "1700000000000000001";
    const folder = folderWith({
      "t.csv": lines("time,n", "1,p"),
      "s.csv": lines("time,a,b,id", `0,4,,${id}`, `2,,4,${id}`),
    });
    expect(folder.run("join t.csv s.csv --match linear").stdout).to.equal(lines("time,n,a,b,id", `1,p,,,${id}`));
  });
});

describe("--source-times", () => {
  const folder = folderWith({ "a.csv": lines("time,x", "1700000002,p"), "b.csv": lines("time,y", "1700000001.0,q") });
  const run = (options) => folder.run(`join a.csv b.csv --match backward --source-times ${options}`);

  it("ends each matched record of the tagged layout and of a port's own file", () => {
    expect(run("--layout tagged").stdout).to.equal(
      lines("port,time,x,y,b.time", "a,1700000002,p,,", "b,1700000002,,q,1700000001.0"),
    );
    expect(run("-o b=- --to ndjson").stdout).to.equal(lines('{"time":1700000002,"y":"q","b.time":1700000001.0}'));
    expect(run("-o b=- --output-time ms").stdout).to.equal(lines("time,y,b.time", "1700000002000,q,1700000001000"));
  });

  it("is refused where it would add nothing", () => expectRefused(run("-o a=-"), 2, "--source-times"));
});

describe("an output's name", () => {
  const split = (...keys) =>
    folderWith({ "a.csv": lines("time,k", ...keys.map((key, time) => `${time},${key}`)) }).run(
      "demux a.csv --split-by k -o o2=-",
    );

  it("comes before its number", () => {
    expect(split("o2", "q").stdout).to.equal(lines("time,k", "0,o2"));
    expect(split("p", "o7").stdout).to.equal(lines("time,k"));
    const folder = folderWith({ "a.csv": lines("time,k", "1,1", "2,2") });
    expect(folder.run("demux a.csv --route o2=k==1 --route b=k==2 -o o2=-").stdout).to.equal(lines("time,k", "1,1"));
  });

  it("is an error if its number has been used for another", () =>
    expectRefused(split("p", "q", "o2"), 1, '"q"', "--out-dir"));
});

describe("a row with controls of its own", () => {
  const run = (rows, options) => {
    const folder = folderWith({ "a.csv": lines("time,v,c1,c2", ...rows) });
    const { stdout } = folder.run(`demux a.csv -q --stats-file s.json ${options}`);
    return { rows: stdout.split("\n").slice(1, -1), ports: JSON.parse(folder.read("s.json")).ports };
  };

  it("goes by them among equal times, and they count as used", () => {
    for (const options of ["", " --hold", " --lateness 1", " --otherwise rest"]) {
      const { rows, ports } = run(["1,a,1,0", "1,b,0,1", "1,c,1,0", "2,d,0,1"], `--duplicates keep${options}`);
      expect(rows).to.eql(["o1,1,a", "o2,1,b", "o1,1,c", "o2,2,d"]);
      expect(ports.c1).to.eql({ read: 4, used: 4, pending: 0, dropped: {} });
    }
  });

  it("goes by them beside rows that lack data or controls", () => {
    expect(run(["1,,1,0", "1,a,0,1"], "--hold").rows).to.eql(["o2,1,a"]);
    expect(run(["1,a,,", "1,b,1,0", "1,c,0,1"], "--duplicates keep").rows).to.eql(["o2,1,a", "o1,1,b", "o2,1,c"]);
  });
});

describe("a route", () => {
  const routed = (content, route, ...options) =>
    folderWith({ log: content }).run(["demux", "log", "--route", route, "-o", "o1=-", ...options]);

  it("compares dates as times, if both have a zone or both lack one", () => {
    const log = lines("time,at", "1,2026-01-01T09:00:00+02:00", "2,2026-01-01T08:00:00Z", "3,01.01.2026 08:30");
    expect(routed(log, "at > '2026-01-01T07:15:00Z'").stdout).to.equal(lines("time,at", "2,2026-01-01T08:00:00Z"));
    const dated = lines("time,v", "13/01/2026 08:30,a", "01/02/2026 08:30,b");
    expect(routed(dated, "time > '2026-02-01T07:00:00Z'", "--zone", "Europe/Berlin").stdout).to.equal(
      lines("time,v", "01/02/2026 08:30,b"),
    );
  });

  it("follows a path through arrays of objects", () => {
    const log = lines('{"time":1,"d":[{"s":{"n":[5,1700000000000000001]}}]}', '{"time":2,"d":[]}');
    expect(routed(log, "d[0].s.n[1] > 1700000000000000000").stdout).to.match(/^{"time":1.*\n$/);
  });

  it("warns once of text where it wants a number, and number() reads that", () => {
    const log = lines("time,p", "1,120 W", '2,"1,200"', "3,80 W");
    expect(routed(log, "p > 100").stderr).to.match(/^streamop: warning: log:2: p is "120 W".*\n.*\n.*number\(p\).*\n$/);
    expect(routed(log, "number(p) > 100")).to.include({ stdout: lines("time,p", "1,120 W", '2,"1,200"'), stderr: "" });
  });
});

describe("a table's cell in JSON", () => {
  it("is a number only if JSON would spell one so", () => {
    const longer = (texts) => texts.flatMap((text) => [..."-.07x"].map((mark) => text + mark));
    const short = [1, 2, 3, 4].flatMap((length) => Array.from({ length }).reduce(longer, [""]));
    const cells = [...short, ...short.map((text) => text.replace("7", "7654321098765"))];
    const folder = folderWith({ a: lines("time,v", ...cells.map((cell, row) => `${row},${cell}`)) });
    const spell = (cell) => (/^-?(0|[1-9]\d*)(\.\d+)?$/.test(cell) ? cell : `"${cell}"`);
    expect(folder.run("select a --to ndjson").stdout).to.equal(
      lines(...cells.map((cell, row) => `{"time":${row},"v":${spell(cell)}}`)),
    );
  });
});
