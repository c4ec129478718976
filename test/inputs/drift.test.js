import { expect } from "chai";
import fc from "fast-check";
import { Drift, parseDrift } from "../../dist/core/time/drift.js";
import { Instant } from "../../dist/core/time/instant.js";
import { Join } from "../../dist/index.js";
import { folderWith, lines } from "../support/command.js";
import { holds } from "../support/decode.js";

const FILES = {
  "a.csv": lines("time,a", "1000,x", "1100,y"),
  "later.csv": lines("time,a", "1200,z"),
  "b.csv": lines("time,b", "1000,p", "1110,q"),
  "mixed.csv": lines("time,a", "1100,y", "1000,x", "1200,z", "1150,w"),
  "ns.csv": lines("time,n", "1700000000000000001,0", "1700000000000012346,1"),
  "close.csv": lines("time (ns),n", "0,0", "1,1", "2,2", "3,3"),
  "dates.csv": lines("time,d", "2024-03-31 01:00:00,0", "2024-03-31 03:00:00,1"),
  "spans.csv": lines("start,end,label", "1000,1001,one", "1090,1095,two"),
  "points.csv": lines("time,v", "1098,0", "1099,1", "1104.4,2", "1104.5,3"),
  "tagged.csv": lines("port,time,v", "i1,1,0", "i2,1,0"),
};
const run = (args) => folderWith(FILES).run(args);

describe("--drift", () => {
  for (const [args, ...expected] of [
    ["select a.csv --drift 50ppm --shift 1", "time,a", "1001,x", "1101.005,y"],
    ["select a=a.csv a=later.csv --drift -50ppm", "time,a", "1000,x", "1099.995,y", "1199.99,z"],
    ["select mixed.csv --sort --drift 100ppm", "time,a", "999.99,x", "1100,y", "1150.005,w", "1200.01,z"],
    ["select ns.csv --drift 100ppm", "time,n", "1700000000000000001,0", "1700000000000012347,1"],
    ["select a.csv --drift 50ppm --add t=time --fields t", "time,t", "1000,1000", "1100.005,1100.005"],
    ["select close.csv --drift -600000ppm --duplicates first -q", "time (ns),n", "0,0", "1,2"],
    ["join a.csv b.csv --drift a=100000ppm", "time,a,b", "1000,x,p", "1110,y,q"],
    ["merge a.csv later.csv --drift a=5ppm", "port,time,a", "a,1000,x", "a,1100.0005,y", "later,1200,z"],
    ["select a.csv --drift 100000ppm then join b.csv", "time,a,b", "1000,x,p", "1110,y,q"],
    ["window a.csv --every 110 --agg n=count() --drift 100000ppm", "time,n", "990,1", "1100,1"],
    [
      "select dates.csv --zone Europe/Berlin --drift 10ppm",
      "time,d",
      "2024-03-31T01:00:00+01:00,0",
      "2024-03-31T03:00:00.036+02:00,1",
    ],
    [
      "join points.csv spans.csv --match during --drift spans=100000ppm --fields spans=label -q",
      "time,v,label",
      "1099,1,two",
      "1104.4,2,two",
    ],
  ]) {
    it(args, () => {
      expect(run(args)).to.include({ stdout: lines(...expected), status: 0 });
    });
  }

  it("gives source times as they were, though two became one", () => {
    const { stdout } = run(
      "join a=close.csv b=close.csv --drift b=-600000ppm --match backward --source-times --output-time ns",
    );
    expect(stdout.split("\n").slice(1, 3)).to.deep.equal(["0,0,1,1", "1,1,3,3"]);
  });

  it("keeps the first time in the state", () => {
    const folder = folderWith(FILES);
    const options = "--drift 50ppm --state state.json -o out.csv";
    folder.run(`select a=a.csv ${options}`);
    folder.run(`select a=later.csv ${options} --finish`);
    expect(folder.read("out.csv")).to.equal(lines("time,a", "1000,x", "1100.005,y", "1200.01,z"));
  });

  for (const [args, message] of [
    ["select a.csv --drift 40", /cannot be "40"\n.*like 40ppm/],
    ["select a.csv --drift -1000000ppm", /must lie between/],
    ["select a.csv --drift c=1ppm", /no such input/],
    ["select a.csv --drift 1ppm --add time=1", /--drift and --output-time could not/],
    ["join tagged.csv --ports 2 --drift i1=1ppm", /for a whole input/],
  ]) {
    it(`refuses ${args}`, () => {
      const { status, stderr } = run(args);
      expect(stderr).to.match(message);
      expect(status).to.equal(2);
    });
  }

  it("goes on in a Join that was serialized", () => {
    const make = () => new Join("join", ["number", "number"], { drift: ["100000ppm", undefined] });
    const first = make();
    first.receive({ port: "i1", time: 1000, value: 0 });
    const join = make().restore(JSON.parse(JSON.stringify(first.serialize())));
    join.receive({ port: "i1", time: 1100, value: 1 });
    join.receive({ port: "i2", time: 1110, value: 2 });
    expect(join.takeTagged(true).map(({ time }) => time)).to.deep.equal([1110, 1110]);
  });

  it("is within half a nanosecond of the exact time, and keeps the order", () => {
    const time = fc.bigInt(-(10n ** 27n), 10n ** 27n);
    const property = fc.property(fc.integer({ min: -999_999, max: 999_999 }), time, time, (ppm, origin, ticks) => {
      const drift = Object.assign(new Drift(parseDrift(`${ppm}ppm`, ""), "ms"), { origin });
      const error = (drift.apply(ticks) - ticks) * 1_000_000n - (ticks - origin) * BigInt(ppm);
      return error ** 2n <= (500n * 1_000_000n) ** 2n && drift.apply(ticks + 1n) >= drift.apply(ticks);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("a drift that is worked out on doubles", () => {
  const scaled = (most) =>
    fc.tuple(fc.bigInt(-most, most), fc.nat(12)).map(([digits, zeros]) => digits * 10n ** BigInt(zeros));
  const rate = fc.oneof(scaled(999n), fc.bigInt(1n - 10n ** 15n, 10n ** 15n - 1n));
  const distance = fc.oneof(scaled(100n), scaled(10n ** 8n), scaled(10n ** 15n));

  it("is the one on bigints, also at ties", () => {
    const unit = fc.constantFrom("s", "ms", "us", "ns");
    holds(30_000, rate, unit, scaled(10n ** 15n), distance, (rate, unit, origin, distance) => {
      const drift = new Drift(rate, unit);
      drift.take(Instant.of(origin));
      const time = Instant.of(origin + distance);
      drift.take(time);
      if (rate !== 0n) expect(time.save()).to.equal(String(drift.apply(origin + distance)));
      expect(time.low).to.be.within(0, 1e15 - 1);
    });
  });
});
