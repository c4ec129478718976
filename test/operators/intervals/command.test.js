import { readdirSync } from "node:fs";
import { expect } from "chai";
import { Join, pipeline } from "../../../dist/index.js";
import { folderWith, lines, TINY_ENVIRONMENT } from "../../support/command.js";
import { watch } from "../../support/live.js";

const FILES = {
  "a.csv": lines("time,v", "1,a", "2,b", "3,c", "4,d"),
  "b.csv": lines("start,stop,label", "1,3,x", "2,4,y/z", "9,,w"),
  "events.csv": lines("time,what", "2,bump"),
};

/** Whether each of the times lies in the last interval of the file. */
function covered(intervals, times, options = "") {
  const folder = folderWith({ "a.csv": lines("time,v", ...times.map((time) => `${time},0`)), b: intervals });
  const { status, stderr, stdout } = folder.run(`join a.csv b --match during --how left ${options}`.trim());
  expect(status, stderr).to.equal(0);
  return stdout
    .trimEnd()
    .split("\n")
    .slice(1)
    .map((line) => line.endsWith(",x"));
}

describe("the end of an interval", () => {
  const table = (...rows) =>
    lines("start,end,label", ...rows.map((row, index) => `${row},${index === rows.length - 1 ? "x" : "y"}`));
  const cases = [
    ["its unit", table("1,2"), [1999, 2000], "--time-unit a=ms --time-unit b=s"],
    [
      "its zone",
      table("2025-03-30 01:00,2025-03-30 04:00"),
      ["2025-03-30T01:59:59Z", "2025-03-30T02:00:00Z"],
      "--zone b=Europe/Berlin",
    ],
    [
      "a repeated hour",
      table("2025-10-26 02:50,2025-10-26 02:10"),
      ["2025-10-26T01:09:00Z", "2025-10-26T01:10:00Z"],
      "--zone b=Europe/Berlin",
    ],
    [
      "its format",
      table("2025_01_02,2025_01_03"),
      ["2025-01-02 23:59", "2025-01-03 00:00"],
      "--time-format b=%Y_%m_%d",
    ],
    ["its order of day and month", table("13/01/2025,01/02/2025"), ["2025-01-31", "2025-02-01"]],
    [
      "its date, past midnight",
      table("22:00:00,06:00:00"),
      ["2025-01-02 05:59", "2025-01-02 06:00"],
      "--date b=2025-01-01",
    ],
    [
      "its year",
      table("Dec 31 23:00:00,Jan  1 01:00:00"),
      ["2025-01-01 00:59", "2025-01-01 01:00"],
      "--date b=2024-12-31",
    ],
    ["its counter", table("90,5"), [104, 105], "--wrap b=100"],
    [
      "a date beside it",
      lines("date,start,end,label", "2025-01-01,10:00,11:00,x"),
      ["2025-01-01 10:59", "2025-01-01 11:00"],
    ],
    ["a decimal comma", lines("start;end;label", "0,5;1,5;x"), [1.4, 1.5]],
    [
      "JSON, by another name",
      lines('{"start":1,"to":{"sec":2,"nanosec":5},"label":"x"}'),
      ["2.000000004", "2.000000005"],
      "--end to",
    ],
  ];
  for (const [title, intervals, times, options] of cases)
    it(`is read with ${title}`, () => expect(covered(intervals, times, options)).to.deep.equal([true, false]));

  for (const [end, cause] of [
    ["soon", "is not a time"],
    ["1", "is before the start"],
    ["2025-01-01", "is another kind"],
  ]) {
    it(`makes a bad row if it ${cause}, which keeps its number`, () => {
      const folder = folderWith({ ...FILES, "b.csv": lines("start,end", `2,${end}`, "3,4") });
      const { status, stderr } = folder.run("join a.csv b.csv --match during");
      expect(status).to.equal(1);
      expect(stderr).to.include(`b.csv:2: the end "${end}" ${cause}`);
      expect(folder.run("demux a.csv --during b.csv --on-error skip").stdout).to.equal(
        lines("port,time,v", "0002,3,c"),
      );
    });
  }
});

describe("intervals in the command", () => {
  it("gives each a safe file, even with no rows", () => {
    const folder = folderWith(FILES);
    folder.run("demux a.csv --during b.csv --label label --otherwise rest --out-dir d -o 0001-x=x.csv");
    expect(readdirSync(folder.path("d"))).to.deep.equal(["0002-y%2Fz.csv", "0003-w.csv", "rest.csv"]);
    expect(["x.csv", "d/0003-w.csv", "d/rest.csv"].map(folder.read)).to.deep.equal([
      lines("time,v", "1,a", "2,b"),
      lines("time,v"),
      lines("time,v", "4,d"),
    ]);
  });

  it("cuts a label that is too long for a file", () => {
    const folder = folderWith({ ...FILES, "b.csv": lines("start,end,label", `1,2,${"/".repeat(300)}`) });
    expect(folder.run("demux a.csv --during b.csv --label label --out-dir d").status).to.equal(0);
    expect(readdirSync(folder.path("d"))[0]).to.match(/^0001-(%2F){65}\.csv$/);
  });

  it("numbers them by their places before sorting", () => {
    const starts = Array.from({ length: 300 }, (_, index) => (index * 7 + 4) % 300);
    const folder = folderWith({ ...FILES, b: JSON.stringify(starts.map((start) => ({ start, end: start + 1 }))) });
    const env = TINY_ENVIRONMENT;
    const { stdout } = folder.run("demux a.csv --during b --sort --max-buffer 16KiB", { env });
    const names = [1, 2, 3, 4].map((time) => String(starts.indexOf(time) + 1).padStart(4, "0"));
    expect(stdout.match(/^\d+/gm)).to.deep.equal(names);
  });

  it("applies --duplicates to them", () => {
    const folder = folderWith({ ...FILES, "b.csv": lines("start,end", "1,2", "1,3") });
    const { stdout } = folder.run("demux a.csv --during b.csv --duplicates b=last");
    expect(stdout).to.equal(lines("port,time,v", "0002,1,a", "0002,2,b"));
  });

  it("takes them from the step before", () => {
    const { stdout } = folderWith(FILES).run("merge b.csv --time start then demux a.csv --during - --until 2");
    expect(stdout).to.equal(lines("port,time,v", "0001,1,a"));
  });

  it("holds few of many", () => {
    const many = Array.from({ length: 30_000 }, (_, start) => `${start},${start % 2 ? "" : start + 1},L${start}`);
    const folder = folderWith({ "a.csv": lines("time,v", "29999,a"), "b.csv": lines("start,end,label", ...many) });
    const { stdout } = folder.run("join a.csv b.csv --match during --max-buffer 256KiB");
    expect(stdout).to.equal(lines("time,v,label", "29999,a,L29999"));
  });

  it("writes every row of many that overlap", () => {
    const times = Array.from({ length: 300 }, (_, time) => `${time},`);
    const folder = folderWith({ "a.csv": lines("time,v", ...times), "b.csv": lines("start,end", ...times) });
    expect(folder.run("demux a.csv --during b.csv").stdout.match(/^0/gm)).to.have.length((300 * 301) / 2);
  });

  it("goes on with those that are open while their pipe is silent", async () => {
    const live = watch(folderWith(FILES).start("demux a.csv --during - --idle-timeout 20ms"));
    live.send(lines("start,end", "1,2", "3,"));
    await live.shows("4,d");
    expect((await live.end()).stdout).to.equal(lines("port,time,v", "0001,1,a", "0002,3,c", "0002,4,d"));
  });

  for (const [args, warning] of [
    ["join a.csv b.csv --match during --shift b=50", "the intervals of b begin from 51 to 59"],
    ["demux a.csv --during b.csv --label label -o 0001=x.csv", 'The one with that number is "0001-x"'],
  ])
    it(`warns of ${args}`, () => expect(folderWith(FILES).run(args).stderr).to.include(warning));

  for (const [args, cause, mended] of [
    [
      "join a.csv b.csv --match during --how outer",
      "a.csv has no field end",
      "join a.csv b.csv --match b=during --how outer",
    ],
    ["demux a.csv --during events.csv", "give --before or --after", "demux a.csv --during events.csv --after 1"],
    ["join a.csv b.csv --match during --end stpo", 'no field "stpo" for --end'],
    ["join a.csv b.csv --end stop", "--end needs --match during"],
    ["join a.csv b.csv --match during --end a=v", "--end cannot apply to a"],
    ["join a.csv b.csv --match during --tolerance 1", "--tolerance cannot apply"],
    ["join a.csv b.csv --match during --one-to-one", "--one-to-one cannot go"],
    ["join a.csv --ports 2 --match during", "an input of their own"],
    ["demux a.csv --control b.csv --match during", "applies only to join"],
    ["demux a.csv --split-by v --before 1", "--before needs --during"],
    ["demux a.csv --during b.csv --split-by v", "cannot go with --split-by"],
    ["demux a.csv --during b.csv --fields b=label", "not written", "demux a.csv --during b.csv --fields v"],
    ["demux a.csv --during b.csv --hold", "--hold cannot go"],
    ["demux a.csv --during b.csv --during events.csv", "takes one input"],
    ["demux a.csv --during b.csv --after=-1", "below zero"],
    ["demux a.csv --during b.csv --label lable", "for --label"],
    ["demux a.csv --during b.csv -o o1=x.csv", "no output port"],
    ["demux a.csv --during b.csv --otherwise 0001", "name of an interval"],
  ]) {
    it(`refuses ${args}`, () => {
      const folder = folderWith(FILES);
      const { status, stderr } = folder.run(args);
      expect(stderr).to.include(cause);
      expect(status).to.equal(2);
      if (mended) expect(folder.run(mended).status).to.equal(0);
    });
  }
});

describe("intervals in the library", () => {
  it("are matched by a pipeline", async () => {
    const { path } = folderWith(FILES);
    const labels = [];
    for await (const { b } of pipeline()
      .join([path("a.csv"), path("b.csv")], { match: "during" })
      .records())
      labels.push(b.label);
    expect(labels).to.deep.equal(["x", "y/z", "y/z"]);
  });

  it("are refused by an operator of messages", () => {
    expect(() => new Join("j", ["number", "number"], { match: "during" })).to.throw("a message has no end");
  });
});
