import { expect } from "chai";
import { pipeline } from "../../../dist/index.js";
import { all } from "../../library/support.js";
import { folderWith, lines } from "../../support/command.js";
import { watch } from "../../support/live.js";
import { refusesAndAdvises } from "../../support/refusals.js";

/** A reading on each hour from this time, of a meter that gains 0.1 an hour under a load of 2. */
function meterFrom(start, hours) {
  const rowAt = (hour) => `${new Date(Date.parse(start) + hour * 3_600_000).toISOString()},${hour / 10},2`;
  return lines("time,kwh,load", ...Array.from({ length: hours + 1 }, (_, hour) => rowAt(hour)));
}

const folder = folderWith({
  "log.csv": lines("time,sym,temp", "1,a,5", "2,b,7", "4,a,9"),
  "trades.csv": lines("time,sym,px,qty", "0,a,10.0,1", "1,b,0.1,1", "2,a,20,3", "3,b,0.2,1", "11,b,4,2"),
  "modes.csv": lines("time,mode,alt", "1,up,10", "2,up,30", "4,down,20", "7,up,25"),
  "spring.csv": meterFrom("2024-03-29T23:00Z", 50),
  "autumn.csv": meterFrom("2024-10-25T22:00Z", 50),
  "long.csv": `time,x\n${Array.from({ length: 200_001 }, (_, time) => `${time},${time}\n`).join("")}`,
});
const window = (words) => folder.shell(`streamop window ${words}`);
const outputOf = (words) => window(words).stdout;

describe("window", () => {
  it("counts by default, and with --every gives each field's mean, or its last text", () => {
    expect(outputOf("modes.csv")).to.equal(lines("time,count", "1,4"));
    expect(outputOf("modes.csv --every 5")).to.equal(lines("time,mode,alt", "0,down,20", "5,up,25"));
  });

  it("names its fields, and combines aggregates", () => {
    expect(
      outputOf("trades.csv --by sym --until 5 --agg 'sum(px),count(*),vwap=sum(px*qty)/sum(qty)' --agg 'min(px)'"),
    ).to.equal(lines("time,sym,px_sum,count,vwap,px_min", "0,a,30,2,17.5,10.0", "1,b,0.3,2,0.15000000000000002,0.1"));
    expect(outputOf("log.csv --fields temp --agg 'std(*),median(*)'")).to.equal(
      lines("time,temp_std,temp_median", "1,2,7"),
    );
  });

  it("gives a field's last text for * only in a window where it has no number", () => {
    folder.write("mixed.csv", lines("time,x", "0,Infinity", "1,off", "2,on", "3,off"));
    expect(outputOf("mixed.csv --every 2 --agg 'std(*),median(*),none=std(x) == null'")).to.equal(
      lines("time,x_std,x_median,none", "0,,,true", "2,off,off,true"),
    );
  });

  it("keeps a small spread around a large mean", () => {
    folder.write("far.csv", lines("time,x", "1,1000000000004", "2,1000000000007", "3,1000000000010"));
    expect(outputOf("far.csv --agg 'std(x)'")).to.equal(lines("time,x_std", "1,3"));
  });

  it("counts the rows of an open window as pending, until a later run ends it", () => {
    const state = "log.csv --every 3 --agg 'count()' --state state -o out --stats-file stats";
    window(state);
    expect(JSON.parse(folder.read("stats")).ports.i1).to.include({ read: 3, used: 2, pending: 1 });
    expect(folder.read("out")).to.equal(lines("time,count", "0,2"));
    window(`${state} --finish`);
    expect(folder.read("out")).to.equal(lines("time,count", "0,2", "3,1"));
  });

  it("takes change and integral from the start of a step that --since cuts, and writes it only if it has a row", () => {
    const agg = "--every 10 --agg 'count(),change(alt),integral(alt)'";
    expect(outputOf(`modes.csv --since 5 ${agg}`)).to.equal(lines("time,count,alt_change,alt_integral", "0,1,15,130"));
    expect(outputOf("trades.csv --since 3 --every 10 --keep-empty --by sym --agg 'count()'")).to.equal(
      lines("time,sym,count", "0,b,1", "10,b,1"),
    );
  });

  it("gives the start of a window to expressions with its fraction and its offset", () => {
    const a = lines("time,x", "2024-01-01T00:00:00.25+02:00,1", "2024-01-01T00:00:01.75+02:00,2");
    const { stdout } = folderWith({ a }).run("window a --gap 5s --agg d=last(time)-time,h=hour(time)+count()");
    expect(stdout).to.match(/,d,h\n.*,1\.50?,2\n$/);
  });

  describe("with keys that never come again", () => {
    const rows = Array.from({ length: 20_000 }, (_, time) => `${time},k${time},1\n`);
    const sessions = folderWith({ a: `time,k,x\n${rows.join("")}` });
    const run = (words) => sessions.shell(`streamop window a --by k --gap 2 ${words}`);

    it("blames the keys when they fill --max-buffer, as few windows are open", () => {
      const { status, stderr } = run("--agg 'mean(x)' --max-buffer 4M");
      expect(status).to.equal(1);
      expect(stderr).to.include("the keys of --by would take more").and.include("Raise --max-buffer");
    });

    it("blames the windows where those are all still open", () => {
      const { stderr } = sessions.shell("streamop window a --by k --agg 'change(x)' --max-buffer 4M");
      expect(stderr).to.include("the open windows would take more");
    });

    it("counts every aggregate for each key where a state file would hold them", () => {
      const rows = Array.from({ length: 100_000 }, (_, time) => `${time},k${time},1\n`);
      const many = folderWith({ a: `time,k,x\n${rows.join("")}` });
      const statusOf = (words) => many.run(`window a --by k --gap 2 --max-buffer 90M ${words}`).status;
      const four = "--agg mean(x),min(x),max(x),sum(x)";
      expect([four, `${four} --state s`, "--agg mean(x) --state t"].map(statusOf)).to.eql([0, 1, 0]);
    });
  });

  it("blames what the expressions remember when that fills --max-buffer", () => {
    const { status, stderr } = window("long.csv --agg 'm=max(moving_sum(x, 200000))' --max-buffer 1M");
    expect(status).to.equal(1);
    expect(stderr).to.include("what the expressions remember").and.include("moving function");
  });

  it("holds the values of a quantile to --max-buffer, and gives them back with each window", () => {
    const refused = window("long.csv --agg 'median(x)' --max-buffer 1M");
    expect(refused.status).to.equal(1);
    expect(refused.stderr).to.include("Raise --max-buffer").and.include("quantile");
    expect(outputOf("long.csv --agg 'median(x)' --max-buffer 16M")).to.equal(lines("time,x_median", "0,100000"));
    const stepped = window("long.csv --every 1000 --agg 'median(x)' --max-buffer 1M");
    expect(stepped.status, stepped.stderr).to.equal(0);
    expect(stepped.stdout).to.include("\n199000,199499.5\n");
  });

  it("refuses to fill the gap before a stray time, which --max-jump drops", () => {
    folder.write("stray.csv", lines("time,x", "1,1", "2,2", "99999999,3", "4,4", "5,5"));
    const refused = window("stray.csv --every 2 --keep-empty");
    expect(refused.status).to.equal(1);
    expect(refused.stderr).to.include("--max-jump");
    expect(outputOf("stray.csv --every 2 --keep-empty --max-jump 100")).to.equal(
      lines("time,x", "0,1", "2,2", "4,4.5"),
    );
  });
});

describe("window by the calendar", () => {
  const daily = "--every 1d --zone Europe/Berlin --agg 'h=duration()/1h,used=change(kwh),e=integral(load)/1h,count()'";

  it("has a day of 23 hours in spring", () => {
    expect(outputOf(`spring.csv ${daily}`)).to.equal(
      lines(
        "time,h,used,e,count",
        "2024-03-30T00:00:00+01:00,24,2.4,48,24",
        "2024-03-31T00:00:00+01:00,23,2.3,46,23",
        "2024-04-01T00:00:00+02:00,24,0.3,6,4",
      ),
    );
  });

  it("has a day of 25 hours in autumn, and keeps apart the two hours that begin at two", () => {
    expect(outputOf(`autumn.csv ${daily}`)).to.include("\n2024-10-27T00:00:00+02:00,25,2.5,50,25\n");
    expect(outputOf("autumn.csv --every 1h --zone Europe/Berlin --agg 'count()'")).to.include(
      lines("2024-10-27T00:00:00Z,1", "2024-10-27T01:00:00Z,1", "2024-10-27T02:00:00Z,1"),
    );
  });

  it("begins weeks on Monday and months on the first", () => {
    const steps = (step) => outputOf(`spring.csv --every ${step} --zone Europe/Berlin --agg 'count()'`);
    const april = "2024-04-01T00:00:00+02:00,4";
    expect(steps("1w")).to.equal(lines("time,count", "2024-03-25T00:00:00+01:00,47", april));
    expect(steps("1mo")).to.equal(lines("time,count", "2024-03-01T00:00:00+01:00,47", april));
  });
});

describe("window on a live pipe", () => {
  for (const [flags, rows, first, rest] of [
    ["--every 10 --agg sum(x)", ["1,a,1", "9,a,2", "10,a,4"], ["time,x_sum", "0,3"], ["10,12"]],
    ["--every 10 --agg change(x)", ["1,a,1", "10,a,2", "10,a,3", "11,a,4"], ["time,x_change", "0,2"], ["10,5"]],
    ["--runs k", ["1,b,1", "2,b,2", "3,a,4"], ["time,end,k,count", "1,3,b,2"], ["3,,a,2"]],
    ["--while x<8", ["1,a,1", "2,a,9"], ["time,end,count", "1,2,1"], []],
    ["--gap 5 --by k", ["1,b,1", "6,b,2", "12,a,4"], ["time,end,k,count", "1,11,b,2"], ["12,20,a,2"]],
    ["--every 10 --lateness 3 --agg sum(x)", ["1,a,1", "11,a,4", "9,a,2", "14,a,0"], ["time,x_sum", "0,3"], ["10,12"]],
  ]) {
    it(`writes a window once the input is past its end: ${flags}`, async () => {
      const live = watch(folder.start(`window ${flags}`));
      live.send(lines("time,k,x", ...rows));
      await live.shows(lines(...first));
      expect(live.seen.stdout).to.equal(lines(...first));
      expect(await live.end("15,a,8\n")).to.include({ status: 0, stdout: lines(...first, ...rest) });
    });
  }
});

describe("window among other steps", () => {
  it("gives in a chain what a pipe does", () => {
    const steps = [
      "select trades.csv --add 'paid=px*qty'",
      "window --every 2 --agg 'paid=sum(paid)'",
      "select --add 'd=paid - prev(paid)' --where 'd != null'",
      "window --agg 'count(),max(paid)'",
    ];
    const stdout = lines("time,count,paid_max", "2,2,60.2");
    for (const between of [" then ", " | streamop "])
      expect(folder.shell(`streamop ${steps.join(between)}`)).to.include({ status: 0, stdout });
  });

  it("writes intervals that demux --during reads", () => {
    window("modes.csv --while 'alt >= 20 and alt != 25' -o high.csv");
    expect(folder.run("demux modes.csv --during high.csv --out-dir parts").status).to.equal(0);
    expect(folder.shell("cat parts/*").stdout).to.equal(lines("time,mode,alt", "2,up,30", "4,down,20"));
  });

  it("is a step of pipeline()", async () => {
    const bars = pipeline()
      .select(folder.path("trades.csv"), { where: "px < 15" })
      .window({ every: 5, by: "sym", keepEmpty: true, agg: ["sum(px)", "n=count()"] });
    expect((await all(bars.records())).filter(({ sym }) => sym === "b")).to.eql([
      { time: 0, sym: "b", px_sum: 0.3, n: 2 },
      { time: 5, sym: "b", px_sum: null, n: 0 },
      { time: 10, sym: "b", px_sum: 4, n: 1 },
    ]);
  });
});

describe("window's advice", () => {
  const whole = (names, cells) => lines(`time,${names}`, `1,${cells}`);
  refusesAndAdvises(
    folder,
    [
      ["--every 2 --gap 5", "Give one of them", "--gap 5", whole("end,count", "9,3")],
      ["--keep-empty", "only to --every", "--keep-empty --every 5", lines("time,sym,temp", "0,a,7")],
      ["--every 5s", "--time-unit s", "--every 5s --time-unit s", lines("time,sym,temp", "0,a,7")],
      ["--runs symb", "Did you mean sym?", "--runs sym --since 4", lines("time,end,sym,count", "4,,a,1")],
      ["--fields temp", "--agg 'mean(*)'", "--fields temp --agg 'mean(*)'", whole("temp", "7")],
      ["--agg 'avg(temp)'", "Did you mean mean?", "--agg 'n=mean(temp) > 0'", whole("n", "true")],
      ["--agg 'medain(temp)'", "Did you mean median?", "--agg 'median(temp)'", whole("temp_median", "7")],
      ["--agg 'max(tmp)'", "Did you mean temp?", "--agg 'max(temp)'", whole("temp_max", "9")],
      ["--agg temp", "as in last(temp)", "--agg 'last(temp)'", whole("temp_last", "9")],
      ["--agg 'q=quantile(temp,95)'", "give 0.95", "--agg 'q=quantile(temp,0.95)'", whole("q", "8.8")],
      ["--agg 'm=mean(*)'", "Leave the name out", "--agg 'mean(*)'", whole("sym,temp", "a,7")],
      ["--agg 'change(*)'", "Name a field", "--agg 'change(temp)'", whole("temp_change", "4")],
      ["--agg 'count(),count()'", "NAME= in front", "--agg 'count(),n=count()'", whole("count,n", "3,3")],
      ["--agg 'time=count()'", "another NAME=", "--agg 'n=count()'", whole("n", "3")],
      [
        "--agg 'max(count())'",
        "then window",
        "--every 3 --agg 'n=count()' then window --agg 'max(n)'",
        lines("time,n_max", "0,2"),
      ],
      ["--agg 'prev(count())'", "then select --add", "then select --add 'p=prev(count)'", whole("count,p", "3,")],
    ].map(([bad, words, good, output]) => [`window log.csv ${bad}`, words, `window log.csv ${good}`, output]),
  );
});
