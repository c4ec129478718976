import { once } from "node:events";
import { existsSync } from "node:fs";
import { expect } from "chai";
import { pipeline } from "../../../dist/index.js";
import { each, ENVIRONMENT, folderWith, lines, TINY_ENVIRONMENT } from "../../support/command.js";
import { figureIn, plotted } from "../../support/figures.js";

const FILES = {
  a: lines("time,x,on,mode,none", "1,1.50,true,auto,", "2,-2.0,false,hand,", "3,1e3,true,auto,"),
  b: lines('{"time":2,"x":7,"pose":{"y":2,"z":3},"q":[4,{"w":5}],"flag":0}', '{"time":5,"x":8,"flag":1}'),
};

describe("plot", () => {
  it("draws each number as a line and each boolean as a band, and names what it leaves out", () => {
    const { layout, stderr } = plotted(FILES, "plot a b");
    expect(layout.flat().join(" ")).to.equal("a.x [a.on] b.x b.pose.y b.pose.z [b.flag] b.q[0] b.q[1].w");
    expect(stderr).to.include("long arrays: a.mode\n").and.include("they are empty: a.none\n");
  });

  it("states the extremes with their own digits and their first times", () => {
    const { x } = plotted(FILES, "plot a").series;
    expect(x.extremes).to.deep.equal({ min: { digits: "-2.0", time: "2" }, max: { digits: "1e3", time: "3" } });
    expect(x).to.deep.include({ values: [1.5, -2, 1000], digits: ["1.50", "-2.0", "1e3"] });
  });

  it("tells apart extremes that are one double", () => {
    const values = ["9007199254740992", "9007199254740993", "1", "0.99999999999999999999", "1"];
    const { v } = plotted({ log: `time,v\n${each(5, (row) => `${row},${values[row]}`)}` }, "plot log").series;
    expect([v.extremes.max.digits, v.extremes.min.digits]).to.deep.equal([values[1], values[3]]);
  });

  for (const [options, expected] of [
    ["--fields flag,x", [["[b.flag]"], ["a.x"], ["b.x"]]],
    ["--fields b.x,POSE", [["b.x"], ["b.pose.y"], ["b.pose.z"]]],
    ["--fields a=on --fields 'b=q[1].w'", [["[a.on]"], ["b.q[1].w"]]],
    ["--fields on --overlay x", [["[a.on]"], ["a.x", "b.x"]]],
    [
      "--fields a.x --overlay a.x,on --overlay a.x,pose.y",
      [
        ["a.x", "[a.on]"],
        ["a.x", "b.pose.y"],
      ],
    ],
    ["--fields mode", [["[a.mode = auto]", "[a.mode = hand]"]]],
  ]) {
    it(`sets out ${options}`, () => {
      expect(plotted(FILES, `plot a b ${options}`)).to.deep.include({ layout: expected, stderr: "" });
    });
  }

  it("gives each key a line of its own", () => {
    const { layout, series } = plotted({ log: lines("time,id,v", "1,p,2", "1,q,7", "2,p,3") }, "plot log --by id");
    expect([layout, series["v (p)"].values]).to.deep.equal([[["v (p)", "v (q)"]], [2, 3]]);
  });

  it("shifts, sorts and bounds its inputs as join does, and accounts for every row", () => {
    const folder = folderWith({ ...FILES, c: lines("time,v", "4,4", "2,2", "9,9", "3,3") });
    const command = "plot a c --fields x,v --shift a=1.5 --sort --since 3 --until 9 --stats-file stats -o p.html";
    expect(folder.run(command)).to.include({ status: 0, stderr: "" });
    const { axis, panels } = figureIn(folder.read("p.html"));
    const times = panels.map(({ lines: [one] }) => one.times.map((time) => time + Number(axis.origin)));
    expect(times).to.deep.equal([
      [3.5, 4.5],
      [3, 4],
    ]);
    expect(JSON.parse(folder.read("stats")).ports.i2).to.deep.include({ used: 2, dropped: { "out-of-range": 2 } });
  });

  it("ends a chain, and a pipeline of the library", async () => {
    expect(plotted(FILES, "select a --add 'y=2*x' then plot --fields y").series.y.values).to.deep.equal([3, -4, 2000]);
    const { path, read } = folderWith(FILES);
    const drawing = pipeline().plot(path("a"), { fields: ["x"] });
    await drawing.writeTo(path("p.html"));
    expect(figureIn(read("p.html")).panels).to.have.length(1);
    expect(
      await drawing
        .records()
        .next()
        .catch(({ message }) => message),
    ).to.equal("plot gives no records");
  });

  it("thins a long input, and keeps its spikes and its gap, whatever the size of a batch", () => {
    const value = (row) => ({ 4321: "98765.40", 77_777: "-5", 77_778: "50" })[row] ?? row % 7;
    const files = { log: `time,v\n${each(100_000, (row) => `${row < 60_000 ? row : row + 500},${value(row)}`)}` };
    for (const env of [ENVIRONMENT, TINY_ENVIRONMENT]) {
      const { count, digits, gaps, times, values } = plotted(files, "plot log", { env }).series.v;
      expect([count, times.length <= 32_768]).to.deep.equal([100_000, true]);
      expect([digits[times.indexOf(4321)], values.includes(-5), values.includes(50)]).to.deep.equal([
        "98765.40",
        true,
        true,
      ]);
      expect(gaps.map((place) => [times[place - 1], times[place]])).to.deep.equal([[59_999, 60_500]]);
    }
  });

  it("leaves a gap for an empty cell, but not for the cells between a slower field's values", () => {
    const log = `time,fast,slow\n${each(40, (row) => `${row},${row === 20 ? "NaN" : 5},${row % 10 ? "" : 5}`)}`;
    const { fast, slow } = plotted({ log }, "plot log").series;
    expect([fast.gaps, slow.gaps]).to.deep.equal([[20], []]);
  });

  it("leaves a gap for a word among numbers, and draws each word of a state", () => {
    const log = `time,v,m\n${each(12, (row) => `${row},${row === 6 ? "off" : 5},${["on", "on", "off", "idle"][row % 4]}`)}`;
    expect(plotted({ log }, "plot log").series.v).to.deep.include({ gaps: [6], count: 11 });
    expect(plotted({ log }, "plot log --fields m").layout).to.deep.equal([["[m = on]", "[m = off]", "[m = idle]"]]);
  });

  it("holds a log of changes, but leaves blank the outage of a state that is sampled", () => {
    const logOf = (states) => ({ log: `time,m\n${each(7, (row) => `${row < 5 ? row : row + 99},${states[row]}`)}` });
    const gapsOf = (states) =>
      Object.values(plotted(logOf(states), "plot log --fields m").series).map(({ gaps }) => gaps);
    expect(gapsOf("ababacb")).to.deep.equal([[], [], []]);
    expect(gapsOf("aabbaac")).to.deep.equal([[5], [5], [5]]);
  });

  it("keeps how much of a thinned band was on", () => {
    const { shares, times } = plotted(
      { log: `time,ok\n${each(200_001, (row) => `${row},${row % 10 !== 7}`)}` },
      "plot log",
    ).series.ok;
    const on = times.slice(1).reduce((sum, time, place) => sum + (time - times[place]) * shares[place], 0);
    expect([times.length < 40_000, Math.round(on)]).to.deep.equal([true, 180_000]);
  });

  it("keeps on the shared scale a series that only happens to be 0 or 1", () => {
    const log = lines("time,id,channel,x", "1,p,1,0", "1,q,2,0", "2,p,0,0");
    expect(plotted({ log }, "plot log --by id").layout.flat().join()).to.equal("channel (p),channel (q),x (p),x (q)");
  });

  it("warns of an input without rows, and of a long array among short ones", () => {
    const arrays = lines('{"time":1,"a":[2]}', JSON.stringify({ time: 2, a: Array(17).fill(9) }));
    const { stderr } = plotted({ arrays, none: "time,v\n" }, "plot arrays none");
    expect(stderr).to.include("none has no rows to draw").and.include("arrays.a is drawn without 1 value");
  });

  it("warns of values that it cannot draw, and of a name that no row had", () => {
    const { stderr } = plotted({ log: lines("time,v", "1,2", "2,off", "3,inf") }, "plot log");
    expect(stderr).to.include('v is drawn without 2 values of another kind; the first is "off" at log:3');
    expect(plotted(FILES, "plot b --fields x,nope").stderr).to.include('no row had a field "nope" for --fields');
  });

  it("advises a way to draw numbers with units, which works", () => {
    const files = { log: lines("time,load [%]", "1,45 %", "2,50 %") };
    const { status, stderr } = folderWith(files).run("plot log");
    const [, start] = /begin the chain with: (.*)/.exec(stderr);
    expect(status).to.equal(1);
    expect(plotted(files, `${start.replace("FILE", "log")} plot`).series["load [%]"].values).to.deep.equal([45, 50]);
  });

  for (const [times, options, label, dates] of [
    [["5", "6"], "--time-unit ms", "time (ms)", undefined],
    [["1700000000000", "1700000001000"], "", "time (UTC)", { offsets: [[0, 0]] }],
    [["2024-01-01T00:00:00-03:30", "2024-01-02T00:00:00-03:30"], "", "time (UTC-03:30)", { offsets: [[0, -12_600]] }],
    [["10:00:00", "10:00:01"], "", "time", { lacks: "date", offsets: [[0, 0]] }],
    [
      ["2024-03-31 00:00", "2024-04-02 00:00"],
      "--zone Europe/Berlin",
      "time (Europe/Berlin)",
      {
        offsets: [
          [0, 3600],
          [7200, 7200],
        ],
      },
    ],
  ]) {
    it(`has an axis for times like ${times[0]}`, () => {
      const { axis } = plotted(
        { log: lines("time,v", `${times[0]},2`, `${times[1]},3`) },
        `plot log ${options}`,
      ).figure;
      expect([axis.label, axis.dates]).to.deep.equal([label, dates]);
    });
  }

  it("draws what a feed has brought when it is interrupted", async () => {
    const child = folderWith().start("plot");
    child.stdin.write(lines("time,v", "1,2", "3,4", "2,9"));
    // The warning of the late row shows that it has read them.
    await once(child.stderr, "data");
    child.kill("SIGINT");
    child.stdin.end();
    expect(Buffer.concat(await child.stdout.toArray()).toString()).to.include("min 2 at 1, max 4 at 3");
  });

  for (const [command, status, words] of [
    ["plot a --fields y", 2, 'there is no field "y" for --fields'],
    ["plot a --overlay x,nope", 2, 'there is no field "nope" for --overlay'],
    ["plot a then select", 2, "can only end a chain"],
    ["select a --state s then plot", 2, "cannot go with --state"],
    ["plot a -o p.png", 2, "End the name in .html"],
    ["plot a --since 9", 1, "there are no rows to draw"],
    ["plot a --fields none", 1, "no field has a number or a boolean"],
    ["plot keys --by id", 1, "more than 500 series"],
  ]) {
    it(`refuses ${command}, and writes nothing`, () => {
      const { path, run } = folderWith({ ...FILES, keys: `time,id,v\n${each(501, (row) => `1,${row},2`)}` });
      const result = run(`${command} -o p.html`);
      expect([result.status, existsSync(path("p.html"))]).to.deep.equal([status, false]);
      expect(result.stderr).to.include(words);
    });
  }
});
