// Entries that stay unsettled, against their twin: the same run, in which every part of an expression settles all of its own.
import { existsSync, rmSync } from "node:fs";
import { expect } from "chai";
import fc from "fast-check";
import { Compiler } from "../../../dist/core/expressions/compile.js";
import { Tag, Vector } from "../../../dist/core/expressions/vector.js";
import { RowStore } from "../../../dist/core/rows/store.js";
import { makeThresholdsTiny, THRESHOLDS } from "../../../dist/core/thresholds.js";
import { run } from "../../../dist/index.js";
import { ENVIRONMENT, folderWith, lines } from "../../support/command.js";
import { holdsInTime } from "../../support/making.js";
import { anyVariedExpression, anyVariedLog } from "../../support/shaping/varied.js";

const { compile: unsettled } = Compiler.prototype;

function settled(node, needs) {
  const evaluate = unsettled.call(this, node, { ...needs, keeps: Tag.UNREAD });
  return (rows) => evaluate(rows).settleAll(rows, Tag.LONG);
}

async function outcomeOf(folder, [command, ...flags], isTiny, compile = unsettled) {
  const usual = { ...THRESHOLDS };
  const warnings = [];
  const files = ["out", "state"].map((name) => folder.path(name));
  for (const file of files) rmSync(file, { force: true });
  if (isTiny) makeThresholdsTiny();
  Compiler.prototype.compile = compile;
  try {
    const args = [command, folder.path("log"), ...flags, "--jobs=1", "-o", files[0]];
    const { message } = await run(args, { onWarning: ({ message }) => warnings.push(message) }).catch((error) => error);
    const [output, state] = ["out", "state"].map((name, place) => existsSync(files[place]) && folder.read(name));
    return { message, warnings, output, state };
  } finally {
    Object.assign(THRESHOLDS, usual);
    Compiler.prototype.compile = unsettled;
  }
}

async function holdsFor(runs, anyArgs) {
  let ended = 0;
  const anyKey = fc.constantFrom([], [], ["--by=k"]);
  await holdsInTime(runs, anyVariedLog, anyArgs, anyKey, fc.nat(5), async (log, args, key, way) => {
    const folder = folderWith({ log: log.text });
    const all = [...args, ...log.flags, ...key, ...(way > 3 ? ["--state", folder.path("state")] : [])];
    const twin = await outcomeOf(folder, all, way % 2, settled);
    expect(await outcomeOf(folder, all, way % 2)).to.eql(twin);
    if (twin.message === undefined) ended++;
  });
  expect(ended).to.be.above(runs * 0.8);
}

/** How many entries a run makes Values of. */
async function settledIn(text, args) {
  const { setValue } = Vector.prototype;
  let count = 0;
  Vector.prototype.setValue = function (index, value) {
    count++;
    setValue.call(this, index, value);
  };
  try {
    expect((await outcomeOf(folderWith({ log: text }), args, false)).message).to.equal(undefined);
    return count;
  } finally {
    Vector.prototype.setValue = setValue;
  }
}

describe("entries that are not settled", () => {
  it("give select the bytes, warnings and state of their twin", () => {
    const additions = fc
      .tuple(
        ...[0, 1, 1, 1, 1, 1, 2, 2, 3].map((depth) => anyVariedExpression(depth)),
        anyVariedExpression(1, ["e0", "e1"]),
      )
      .map((expressions) => ["select", ...expressions.map((text, place) => `--add=e${place}=${text}`)]);
    return holdsFor(400, additions);
  });

  it("give window the same", () => {
    const names = ["min", "max", "first", "last", "count", "mean", "sum", "median", "integral", "change"];
    const call = fc.tuple(fc.constantFrom(...names), fc.oneof(anyVariedExpression(0), anyVariedExpression(1)));
    const args = fc
      .tuple(fc.array(call, { minLength: 5, maxLength: 5 }), fc.constantFrom("5s", "10m", "1d"))
      .map(([calls, step]) => [
        "window",
        `--every=${step}`,
        `--agg=${calls.map(([name, x], place) => `e${place}=${name}(${x})`)}`,
      ]);
    return holdsFor(200, args);
  });

  it("are matched with a pattern as each would be alone", async () => {
    const pieces = ["a", "é", "温", "😀", '"', "\\", "\n", " b", "\ufeffc", "x".repeat(20)];
    const text = fc.array(fc.constantFrom(...pieces), { maxLength: 5 }).map((some) => `t${some.join("")}`);
    const texts = [...fc.sample(text, { seed: 1, numRuns: 3000 }), "t".repeat(40_000), "ta"];
    const patterns = [/^t.$/, /a$/, /^t[^a]/, /"\\/, /😀é/, /^.{4}$/];
    const args = patterns.map((pattern, place) => `--add=m${place}=time%7>0 and x=~${pattern}`);
    for (const log of [
      lines("time,x", ...texts.map((one, time) => `${time},"${one.replaceAll('"', '""')}"`)),
      lines(...texts.map((x, time) => JSON.stringify({ time, x }))),
    ])
      for (const isTiny of [false, true]) {
        const { output } = await outcomeOf(folderWith({ log }), ["select", ...args, "--to=ndjson"], isTiny);
        const found = output
          .trim()
          .split("\n")
          .map((line) => Object.values(JSON.parse(line)).slice(2));
        expect(found).to.eql(texts.map((one, time) => patterns.map((pattern) => time % 7 > 0 && pattern.test(one))));
      }
  });

  it("are spelt for the row that they land in, which may be of another format", () => {
    const folder = folderWith({ one: lines("time,x", '1,"a,b"', "2,c"), two: lines('{"time":3,"x":"d"}') });
    const { stdout } = folder.run("select s=one s=two --add y=prev(x) --to ndjson");
    expect(stdout.split("\n")[2]).to.equal('{"time":3,"x":"d","y":"c"}');
  });

  it("are copied whole where they are longer than a batch", () => {
    const texts = ["a", "b", "c"].map((letter) => letter.repeat(1_500_000));
    const folder = folderWith({ log: lines("time,x", ...texts.map((text, time) => `${time},${text}`)) });
    folder.run("select log --add y=x --add z=upper(x) --add w=x -o out.csv");
    const wanted = texts.map((text, time) => [time, text, text, text.toUpperCase(), text].join());
    expect(folder.read("out.csv") === lines("time,x,y,z,w", ...wanted)).to.equal(true);
  });

  it("are copied only as far as the room that was reserved for their rows", async () => {
    const { claim, reserve } = RowStore.prototype;
    const texts = Array.from({ length: 50 }, (_, time) => `${time},${"ab".repeat(100)}`);
    const additions = [..."abcde"].map((name) => `--add=${name}=x`);
    let [limit, excess] = [Infinity, -Infinity];
    RowStore.prototype.reserve = function (size) {
      const start = reserve.call(this, size);
      limit = start + size;
      return start;
    };
    RowStore.prototype.claim = function (end) {
      excess = Math.max(excess, end - limit);
      return claim.call(this, end);
    };
    try {
      const { output } = await outcomeOf(
        folderWith({ log: lines("time,x", ...texts) }),
        ["select", ...additions],
        true,
      );
      expect(output.match(/(,(ab){100}){6}\n/g)).to.have.length(50);
      expect(excess).to.be.within(-1000, 8);
    } finally {
      Object.assign(RowStore.prototype, { claim, reserve });
    }
  });

  it("are compared as dates where only a few rows of a batch need them", () => {
    const rows = Array.from({ length: 100 }, (_, time) => `${time},2024-01-01T01:00+01:00,2024-01-01T00:00Z`);
    const { stdout } = folderWith({ log: lines("time,a,b", ...rows) }).run([
      "select",
      "log",
      "--where=time==7 and a==b",
    ]);
    expect(stdout).to.equal(lines("time,a,b", rows[7]));
  });

  it("do not let number() stop short in silence", async () => {
    for (const text of ["0x1F", '"12,5 m"', "1'000", "1_000 W", "1.2.3"]) {
      const { warnings } = await outcomeOf(folderWith({ log: lines("time,x", `1,${text}`) }), [
        "select",
        "--add=y=number(x)",
      ]);
      expect(warnings.join(), text).to.include("number() reads only");
    }
  });

  it("are found at high addresses", () => {
    const log = lines('{"time":1,"v":[{"a":"on"}],"s":"a text that is too long to be cached"}');
    const env = { ...ENVIRONMENT, STREAMOP_FIRST_ADDRESS: 3.25 * 2 ** 30 };
    const args = ["select", "log", "--add=a=v[0].a>'a'", "--add=b=s=~/cached$/", "--fields=a,b"];
    expect(folderWith({ log }).run(args, { env }).stdout).to.equal(lines('{"time":1,"a":true,"b":true}'));
  });

  it("are not borrowed beyond their batch, where a step has several", () => {
    const rows = Array.from(
      { length: 20_000 },
      (_, time) => `${time},${time % 8192 ? "b" : "a"},${time}.0000000000001`,
    );
    const args = "window log --every 100000 --by k --lateness 20000 --agg integral(x)";
    const { stdout } = folderWith({ log: lines("time,k,x", ...rows) }).run(args);
    expect(Number(stdout.split("\n")[1].split(",")[2])).to.be.closeTo(8192 * 8192 + 16_384 * 3615, 1);
  });

  const rowAt = (index) => {
    const date = new Date(1.7e12 + index * 250).toISOString();
    return [
      date,
      date.replace("Z", "+01:00"),
      `${1.7e12 + index}000123`,
      Math.sin(index + 1),
      `id-${index}`,
      `${index} W`,
    ];
  };
  const log = lines("time,due,ns,x,id,power", ...Array.from({ length: 2000 }, (_, index) => rowAt(index).join()));
  const additions = [
    "time-prev(time)",
    "time+1s",
    "hour(due)",
    "due-time",
    "due>'2023-01-01T00:00Z'",
    "ns-prev(ns)",
    "hour(ns)",
  ];
  additions.push(
    "ns-1700000000000000001",
    "fill(x)",
    "max(x,0.5)",
    "changed(id)",
    "id!=prev(id)",
    "upper(id)",
    "contains(id,'7')",
    "id=~/7$/",
    "number(power)",
  );
  for (const args of [
    ...additions.map((text) => ["select", `--add=y=${text}`]),
    ...["time", "ns"].map((field) => ["select", `--time=${field}`, "--shift=1s", "--add=y=time"]),
    ...["max(time)", "median(x)", "integral(x)", "last(id)"].map((text) => ["window", "--every=100s", `--agg=${text}`]),
  ])
    it(`stay so in ${args.join(" ")}`, async () => {
      expect(await settledIn(log, args)).to.be.below(50);
    });
});
