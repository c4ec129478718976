// With tiny thresholds, records share a union after the first few. With the usual ones, an input as short as these has a
// schema for each list of keys.
import { readdirSync, readFileSync } from "node:fs";
import { expect } from "chai";
import fc from "fast-check";
import { readState } from "../../dist/pipeline/state/format.js";
import { ENVIRONMENT, folderWith, lines, TINY_ENVIRONMENT } from "../support/command.js";

const EFFORT = Number(process.env.STREAMOP_EFFORT ?? 1);

const CSV = "--output-format csv";
const SKIP = "--on-error skip";
const COMMANDS = [
  `select a ${CSV} ${SKIP}`,
  `select a --fields rpm,note,gps.lat,温度,LEVEL,engine.oil,never ${CSV} ${SKIP}`,
  `select a --where rpm>2 ${CSV} ${SKIP} --rejects r`,
  `select a --where time>30 --fields gps.lat,rpm,gps.fix ${CSV} ${SKIP}`,
  `select a --where list[1]>0||contains(gps,"lon")||!on --fields gps,list ${CSV} ${SKIP}`,
  `select a --add rpm=level*2 --add text=gps --rename note=remark ${CSV} ${SKIP}`,
  `select a --add time=time+1 --where rpm>2 --fields rpm,on,time ${CSV} ${SKIP}`,
  `select a --rename gps=motor --rename gps.lat=north ${CSV} ${SKIP}`,
  `select a --add before=prev(rpm) --by site --sort --output-format tsv ${SKIP}`,
  `select a -o all.csv -o all.ndjson ${SKIP}`,
  `select a -o all.parquet ${SKIP}`,
  `join a b --how outer ${CSV} ${SKIP}`,
  `join a b --match backward --by site --layout tagged ${CSV} ${SKIP}`,
  `join a b --match linear --shift b=0.5 ${CSV} ${SKIP}`,
  `join a b --match linear --shift b=0.5 --interpolate gps=degrees ${CSV} ${SKIP}`,
  `join a b --how outer --fields rpm,level --types vector_number ${CSV} ${SKIP}`,
  `join a b --how outer --fields gps --types vector_number ${SKIP}`,
  `merge a b ${CSV} ${SKIP}`,
  `demux a --split-by site --out-dir out --fields rpm,gps,on ${CSV} ${SKIP}`,
  `demux a --control b --route fast=a.rpm>b.rpm --otherwise rest ${CSV} ${SKIP}`,
  `demux a --ports 1 ${CSV} ${SKIP}`,
  `window a --every 9 ${SKIP}`,
  `window a --every 3 --by site --agg first(*),last(*),count(rpm),median(*) ${SKIP}`,
  `window a --every 9 --agg min(*),sum(*),std(*),change(rpm),integral(level) ${CSV} ${SKIP}`,
  `window a --runs site --agg max(rpm),mean(gps.lat),last(gps),count(温度),first(list[0]),last(engine) ${SKIP}`,
  `plot a b -o p.html ${SKIP}`,
  `plot a --by site --since 20 -o p.html ${SKIP}`,
  `plot a b --fields a.rpm,gps,LEVEL,list[1],note --overlay 温度,engine.oil -o p.html ${SKIP}`,
  `plot a b --fields b=gps.lat,on -o p.html ${SKIP}`,
];

const optional = (key, value) => fc.option(fc.tuple(fc.constant(key), value), { freq: 2 });
const seldom = (key, value) => fc.tuple(fc.nat(19), value).map(([draw, one]) => (draw === 7 ? [key, one] : null));
const spell = (members, gap = "") => `{${members.map(([key, value]) => `"${key}":${gap}${value}`).join(`,${gap}`)}}`;
const shuffled = (...members) =>
  fc
    .tuple(...members)
    .map((all) => all.filter(Boolean))
    .chain((all) => fc.shuffledSubarray(all, { minLength: all.length }));

const number = fc.constantFrom("0", "1", "3", "7.50", "-2e1", "12345678901234567890", "null");
const gps = shuffled(
  optional("lat", number),
  optional("lon", number),
  optional(
    "fix",
    number.map((n) => `{"sats":${n}}`),
  ),
);
const members = shuffled(
  fc.constantFrom(["time"], ["time"], ["time"], ["time"], ["time"], ["time"], ["time"], null),
  ...["rpm", "level", "温度", "engine.oil", "a key that is longer than thirty-two bytes"].map((key) =>
    optional(key, number),
  ),
  optional("site", fc.constantFrom('"x"', '"y"', '"z"', "null")),
  optional("note", fc.constantFrom('"a,b"', '"=1"', '""', "4")),
  optional("list", fc.constantFrom("[1, 2]", "[ ]", '[{"a": 1}]')),
  optional("on", fc.constantFrom("true", "false")),
  optional("c1", fc.constantFrom("true", "false")),
  optional("gps", fc.oneof({ weight: 6, arbitrary: gps.map(spell) }, { weight: 1, arbitrary: fc.constant("null") })),
  ...["LEVEL", "r\\u0070m", "rpm", "gps.lat", "list[1]", "rpm,note", "motor.lon"].map((key) => seldom(key, number)),
  seldom("engine", fc.constant('{"oil":5}')),
);
const FIRST =
  '{"time":0,"rpm":1,"level":1,"温度":1,"engine.oil":1,"a key that is longer than thirty-two bytes":1,"site":"x",' +
  '"note":"","list":[],"on":true,"c1":true,"gps":{"lat":1,"lon":1,"fix":{"sats":1}}}';
const log = fc.array(fc.tuple(members, fc.constantFrom("", " ")), { minLength: 120, maxLength: 120 }).map((records) =>
  lines(
    FIRST,
    ...records.map(([own, gap], index) =>
      spell(
        own.map(([key, value = index + 1]) => [key, value]),
        gap,
      ),
    ),
  ),
);

function resultOf(command, files, env) {
  const folder = folderWith(files);
  const { status, stdout, stderr } = folder.run(command, { env });
  const written = readdirSync(folder.path(), { recursive: true })
    .filter((name) => name !== "out" && !(name in files))
    .sort()
    .map((name) => [name, name.endsWith(".parquet") ? folder.run(`select ${name} ${CSV}`).stdout : folder.read(name)]);
  return {
    status,
    stdout,
    written: written.map(([name, text]) => [name, name === "r" ? text.split("\n").sort() : text]),
    stderr,
  };
}

describe("JSON with many optional keys", () => {
  COMMANDS.forEach((command, seed) => {
    it(`gives what it would with a schema for each list of keys: ${command}`, () => {
      for (const [a, b] of fc.sample(fc.tuple(log, log), { seed, numRuns: EFFORT })) {
        const [plain, quick] = [ENVIRONMENT, TINY_ENVIRONMENT].map((env) => resultOf(command, { a, b }, env));
        expect(plain.status, plain.stderr).to.equal(0);
        expect(quick).to.deep.equal(plain);
      }
    });
  });

  it("saves each row with a schema of its own, and with the fields that were not picked", () => {
    for (const a of fc.sample(log, { seed: 1, numRuns: EFFORT })) {
      const [plain, quick] = [ENVIRONMENT, TINY_ENVIRONMENT].map((env) => {
        const folder = folderWith({ a });
        const command = `select a --lateness 200 ${SKIP} --state s`;
        folder.run(`${command} --fields rpm ${CSV}`, { env });
        const [{ rows, snapshot }] = readState(folder.path("s"), "s").steps;
        return JSON.stringify([[...snapshot.schemas], [...rows]]);
      });
      expect(plain).to.include("engine.oil");
      expect(quick).to.equal(plain);
    }
  });

  it("feeds ports from the columns of a record in its own order", () => {
    const records = Array.from({ length: 20 }, (_, time) => `{"time":${time},"x":1,"y":2,"k${time % 10}":3}`);
    const twice = (time) => `{"time":${time},"i1":5,"x":6,"y":2}`;
    const files = { a: lines(...records, twice(20), twice(21), twice(22)) };
    const [plain, quick] = [ENVIRONMENT, TINY_ENVIRONMENT].map((env) =>
      resultOf(`join a --ports x,y ${CSV}`, files, env),
    );
    expect(quick).to.deep.equal(plain);
  });

  it("writes the bytes of Parquet that it does on one thread, or beside JSON, which rules out a union", () => {
    const [a] = fc.sample(log, { seed: 2, numRuns: 1 });
    const { path, run } = folderWith({ a });
    const [quick, ...others] = ["--jobs 2", "--jobs 1", "-o all.ndjson"].map((more) => {
      run(`select a -o all.parquet ${more} ${SKIP}`, { env: TINY_ENVIRONMENT });
      return readFileSync(path("all.parquet"), "hex");
    });
    expect(others).to.eql([quick, quick]);
  });

  it("gives short windows only the fields that their key has had, as with a type, which rules out a union", () => {
    const keysOf = (time) => [...time.toString(2)].flatMap((bit, place) => (bit === "1" ? [[`k${place}`, time]] : []));
    const texts = Array.from({ length: 4000 }, (_, time) =>
      JSON.stringify({ time, id: time >> 3, ...Object.fromEntries(keysOf(time + 1)) }),
    );
    const { run } = folderWith({ a: lines(...texts) });
    const { stdout } = run("window a --every 4 --by id");
    expect(stdout.split("\n")).to.have.length(1001);
    expect(stdout).to.equal(run("window a --every 4 --by id --types vector_number").stdout);
  });

  it("does not count blanks towards --max-buffer", () => {
    const keysOf = (time) => [time % 397, (time * 7) % 389].map((key, place) => [`k${key}`, place]);
    const texts = Array.from({ length: 8000 }, (_, time) =>
      JSON.stringify({ time, ...Object.fromEntries(keysOf(time)) }),
    );
    const { run } = folderWith({ a: lines(...texts) });
    expect(run("window a --lateness 10000 --agg mean(*) --max-buffer 1MiB")).to.include({ status: 0, stderr: "" });
    expect(run("window a --lateness 10000 --agg mean(*) --max-buffer 300KiB").stderr).to.include("--max-buffer limit");
  });
});
