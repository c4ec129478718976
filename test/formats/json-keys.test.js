// With tiny thresholds, the keys that nothing names are kept in cells from the second record on. With the usual ones, an input
// as short as these keeps all keys in its schemas.
import { expect } from "chai";
import fc from "fast-check";
import { Schemas } from "../../dist/core/rows/schemas.js";
import * as library from "../../dist/index.js";
import { readState } from "../../dist/pipeline/state/format.js";
import { ENVIRONMENT, folderWith, lines, TINY_ENVIRONMENT } from "../support/command.js";

const EFFORT = Number(process.env.STREAMOP_EFFORT ?? 1);

const COMMANDS = [
  "join a b --how outer",
  "join a b --match backward --by site --layout tagged --on-error skip",
  "join a b --match linear --tolerance 3 --on-error skip --rejects r",
  "join a b --match linear --fields level,box --on-error skip",
  "join a b --match linear --fields b=level,box --on-error skip",
  "join a b --fields box,level --output-format csv",
  "join a b --output-format csv",
  "join a b --fields box --types vector_number --on-error skip",
  "merge a b --output-time iso --time-unit s",
  "merge a b --duplicates last",
  "demux a --route high=level>4 --otherwise rest --duplicates keep",
  'demux a --route boxed=contains(site,"x") --route deep=box.level>2 --sort',
  "demux a --ports 2 --on-error skip",
  "demux a --split-by site --on-error skip",
  "select a --add twice=level*2 --add box=box --rename site=place",
  "select a --add text=lower(box) --where LEVEL>0",
  "select a --add size=`größe`+`a.b`+`k9` --fields box.level,size",
  "select a --add before=prev(box) --by site",
  "select a --add level=1 then select --rename id1=first",
  "select a --add one=1 --fields site --output-format csv",
  "select a then select --output-format csv",
  "window a --every 5 --agg count(level),last(box),max(box.level)",
  "window a --every 5",
  "window a --every 5 --fields level,box --agg last(*)",
  "window a --runs site --output-format csv",
  "plot a --fields level,box",
  "plot a b --fields a=box --overlay level --by site --on-error skip",
];

const PAUSED = [
  "join a b --how outer --lateness 70",
  "join a b --match linear --lateness 40 --on-error skip",
  "select a --add n=1 --lateness 30 then select --add m=n --lateness 30",
  "demux a --route high=level>4 --otherwise rest --lateness 70 --duplicates keep",
];

const NAMED = ["level", "LEVEL", "l\\u0065vel", "site", "box", "größe", "GRÖßE", "a.b", "\u212a9", "c1", "c2", "value"];
const key = fc.oneof(
  fc.constantFrom(...NAMED, "", "-", "a", "b", "box.level", "twice", "place"),
  fc.nat(30).map((number) => `id${number}`),
  fc.constantFrom("level x", "é 1", "温度", "ТЕМП", 'q\\"z', "a key that is longer than thirty-two bytes"),
);
const scalar = fc.constantFrom("0", "1", "3", "7.50", "true", "null", '"x"', '"=x"', "[1, 2]", "{}", '[{"id1":1}]');
const objectOf = (members) => `{${members.map(([name, gap, value]) => `"${name}"${gap}:${value}`).join(",")}}`;
const membersOf = (value) => fc.array(fc.tuple(key, fc.constantFrom("", "", " "), value), { maxLength: 5 });
const { value } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 2 }, scalar, scalar, membersOf(tie("value")).map(objectOf)),
}));
const log = fc
  .array(fc.tuple(membersOf(value), fc.nat(5), fc.nat(2)), { minLength: 60, maxLength: 60 })
  .map((records) => {
    const texts = records.map(([members, place, early], index) =>
      objectOf(members.toSpliced(place, 0, ["time", "", index - Number(index > 3 && early === 0)])),
    );
    return lines('{"time":0,"level":1,"site":"x","box":{"level":2},"c1":1,"c2":0}', ...texts);
  });

describe("JSON whose keys keep changing", () => {
  COMMANDS.forEach((command, seed) => {
    it(`gives what it would with a schema for each list of keys: ${command}`, () => {
      for (const [a, b] of fc.sample(fc.tuple(log, log), { seed, numRuns: EFFORT })) {
        const folder = folderWith({ a, b });
        const [plain, quick] = [ENVIRONMENT, TINY_ENVIRONMENT].map((env) => {
          const { status, stdout, stderr } = folder.run(command, { env });
          const rejects = command.includes("--rejects") ? folder.read("r").split("\n").sort() : [];
          return { status, stdout, rejects, stderr };
        });
        expect(plain.stdout, plain.stderr).not.to.equal("");
        expect(quick).to.deep.equal(plain);
      }
    });
  });

  PAUSED.forEach((command, seed) => {
    it(`saves the state that it would with those schemas, and goes on from it: ${command}`, () => {
      for (const [a, b] of fc.sample(fc.tuple(log, log), { seed, numRuns: EFFORT })) {
        const [plain, quick] = [ENVIRONMENT, TINY_ENVIRONMENT].map((env) => {
          const folder = folderWith({ a, b });
          const paused = folder.run(`${command} --state s`, { env }).stdout;
          const { steps } = readState(folder.path("s"), "s");
          const state = JSON.stringify(steps.map(({ rows, snapshot }) => [[...snapshot.schemas], [...rows]]));
          return { state, stdout: paused + folder.run(`${command} --state s --finish`, { env }).stdout };
        });
        expect(plain.state).to.match(/id\d/);
        expect(quick).to.deep.equal(plain);
        expect(quick.stdout).to.equal(folderWith({ a, b }).run(command).stdout);
      }
    });
  });

  const many = Array.from({ length: 400 }, (_, time) => JSON.stringify({ time, level: 1, [`id${time}`]: 1 }));

  it("is quoted as it came, with the fields that were added", () => {
    const { run } = folderWith({ a: lines(...many, '{"time":400,"level":"=1","box":{"id":7}}') });
    const { stderr } = run("select a --add one=1 --fields level --output-format csv");
    expect(stderr).to.include('{"time":400,"level":"=1","box":{"id":7},"one":1}');
  });

  it("shares a schema among keys that have no ASCII, unless an option may name them", async () => {
    const texts = Array.from({ length: 2000 }, (_, time) => ({ time, [String.fromCharCode(0x4e00 + time)]: 1 }));
    const folder = folderWith({ a: lines(...texts.map((text) => JSON.stringify(text)), '{"time":2000,"ТЕМП":7}') });
    const { add } = Schemas.prototype;
    let added = 0;
    Schemas.prototype.add = function (...args) {
      added++;
      return add.apply(this, args);
    };
    try {
      await library.run(["select", folder.path("a"), "-o", folder.path("out")]);
    } finally {
      Schemas.prototype.add = add;
    }
    expect(added).to.be.below(texts.length / 2);
    expect(folder.read("out")).to.equal(folder.read("a"));
    expect(folder.run("select a --where `темп`==7").stdout).to.equal(lines('{"time":2000,"ТЕМП":7}'));
  });

  it("does not count keys among the fields of a record", () => {
    const wide = Object.fromEntries(Array.from({ length: 33_000 }, (_, index) => [`k${index}`, 1]));
    const { stdout } = folderWith({ a: lines(...many, JSON.stringify({ time: 400, ...wide })) }).run(
      "select a --add one=1",
    );
    expect(JSON.parse(stdout.trimEnd().split("\n").at(-1))).to.deep.equal({ time: 400, ...wide, one: 1 });
  });

  it("does not count keys towards --max-buffer", () => {
    const key = "k".repeat(500);
    const texts = Array.from({ length: 8000 }, (_, time) => JSON.stringify({ time, [key + (time % 1000)]: 1 }));
    const { run } = folderWith({ a: lines(...texts) });
    for (const more of ["-o plain", "-o saved --state s"])
      expect(run(`select a --lateness 10000 --max-buffer 700KiB ${more}`)).to.include({ status: 0, stderr: "" });
    expect(run("select a --lateness 10000 --max-buffer 300KiB").stderr).to.include("passed the --max-buffer limit");
  });

  it("warns of a text that is no number, though a later row has an object there", () => {
    const { run } = folderWith({ a: lines(...many, '{"time":400,"level":"3 W"}', '{"time":401,"level":{"a":1}}') });
    expect(run("window a --agg sum(level)").stderr)
      .to.include('a:401: level is "3 W"')
      .and.include("which is an object");
  });

  it("is drawn with the keys that are spelt as inside a picked field", () => {
    const late = '{"time":400,"gps.lat":48.1,"gps[0]":7,"温度.x":9,"id400":1}';
    const { stdout } = folderWith({ a: lines(...many, late) }).run("plot a --fields gps,温度");
    expect(stdout).to.include("gps.lat  always 48.1").and.include("gps[0]  always 7").and.include("温度.x  always 9");
  });

  it("gives the controls that are picked, and refuses a new one among them", () => {
    const controls = many.map((text, time) => `{"valves":{"in":${time % 2 === 1}},${text.slice(1)}`);
    const { run } = folderWith({ a: lines(...many), c: lines(...controls, '{"time":400,"valves":{"in":1,"out":1}}') });
    const { stderr, stdout } = run("demux a --control c --fields c=valves -o o1=-");
    expect(stdout).to.equal(lines(...many.filter((_, time) => time % 2 === 1)));
    expect(stderr).to.include('c:401: the control "valves.out" is not in the first record');
  });

  it("is routed by its tags, or by an array of controls", () => {
    const tagged = many.flatMap((text, time) => [
      `{"port":"i1",${text.slice(1)}`,
      `{"port":"c1","time":${time},"value":${time % 2 === 1},"by${time}":0}`,
    ]);
    const arrays = many.map((text, time) => `{"controls":[${time % 2 === 1}],${text.slice(1)}`);
    for (const texts of [tagged, arrays]) {
      const { stdout } = folderWith({ a: lines(...texts) }).run("demux a --ports 1 -o o1=-");
      expect(stdout).to.equal(lines(...many.filter((_, time) => time % 2 === 1)));
    }
  });
});
