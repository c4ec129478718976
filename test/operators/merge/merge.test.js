import { expect } from "chai";
import fc from "fast-check";
import { Range } from "../../../dist/core/messages/range.js";
import { Instant } from "../../../dist/core/time/instant.js";
import { MergeOperator } from "../../../dist/operators/merge/merge.js";
import { each, ENVIRONMENT, folderWith, lines, TINY_ENVIRONMENT } from "../../support/command.js";
import { watch } from "../../support/live.js";

const EFFORT = Number(process.env.STREAMOP_EFFORT ?? 1);

/** Each input's rows that are not late, in a stable sort. */
function modelMerge(inputs, lateness) {
  const kept = inputs.flatMap((rows, input) =>
    rows
      .filter(({ time }, index) => rows.slice(0, index).every((earlier) => earlier.time - lateness <= time))
      .map((row) => ({ port: `f${input}`, ...row })),
  );
  return kept.toSorted((left, right) => left.time - right.time);
}

describe("merge against a model", () => {
  const steps = fc.array(fc.constantFrom(0, 0, 1, 1, 2, 7, -1, -3), { maxLength: 150, size: "max" });
  const merges = fc.record({
    inputs: fc.oneof(
      fc.array(steps, { minLength: 1, maxLength: 5 }),
      fc.array(steps, { minLength: 17, maxLength: 40 }),
    ),
    lateness: fc.constantFrom(0, 2),
    cut: fc.nat(100),
  });
  const rowsOf = (changes) => {
    let newest = 0;
    // A rising start keeps a file from being taken for newest-first.
    return [1, 1, ...changes].map((change, id) => ({
      time: (newest += Math.max(change, 0)) + Math.min(change, 0),
      id,
    }));
  };
  const textOf = (records) => lines(...records.map((record) => JSON.stringify(record)));

  fc.sample(merges, { seed: 3, numRuns: 6 * EFFORT, unbiased: true }).forEach(({ inputs, lateness, cut }, index) => {
    it(`agrees in one run and in two, on ${inputs.length} inputs with --lateness ${lateness}`, () => {
      const rows = inputs.map(rowsOf);
      const files = rows.map((own, input) => [`f${input}`, textOf(own)]);
      const expected = textOf(modelMerge(rows, lateness));
      const args = `merge ${files.map(([name]) => name).join(" ")} --lateness ${lateness}`;
      const env = index % 2 ? ENVIRONMENT : TINY_ENVIRONMENT;
      const folder = folderWith();
      for (const [name, text] of files) folder.write(name, text.slice(0, (text.length * cut) / 100));
      const first = folder.run(`${args} --state state`, { env }).stdout;
      for (const [name, text] of files) folder.write(name, text);
      expect(first + folder.run(`${args} --state state --finish`, { env }).stdout).to.equal(expected);
      expect(folder.run(args, { env }).stdout).to.equal(expected);
    });
  });
});

describe("a merge in the kernel", () => {
  const timesOf = ({ stdout }) =>
    stdout
      .split("\n")
      .slice(1, -1)
      .map((line) => BigInt(line.split(",")[1]));

  it("tells apart times that differ by one tick", () => {
    const log = (first) => `time\n${each(100, (row) => `1700000000.${String(first + row * 2).padStart(9, "0")}`)}`;
    const { stdout } = folderWith({ a: log(1), b: log(0) }).run("merge a b --time-unit s");
    expect(stdout.match(/^[ab]/gm).join("")).to.equal("ba".repeat(100));
  });

  it("takes a long queue of one port among many in several runs", () => {
    const files = { dense: `time\n${each(30_000, (row) => row)}`, sparse: lines("time", 0, 1, 29_000, 40_000) };
    const others = Array.from({ length: 130 }, (_, input) => `f${input}=sparse`).join(" ");
    const times = timesOf(folderWith(files).run(`merge dense ${others} --lateness 50000`));
    expect(times).to.have.length(30_000 + 130 * 4);
    expect(times.every((time, place) => place === 0 || times[place - 1] <= time)).to.equal(true);
    expect(new Set(times).size).to.equal(30_001);
  });
});

describe("the times of a merge", () => {
  const files = {
    s: lines("time", "1700000000", "1700000001.50"),
    ms: lines("ts", "1700000000250"),
    iso: lines("date", "2023-11-14T23:13:20.5+01:00"),
    local: lines("time", "2023-11-14 23:13:21"),
    parts: lines("date,time", "14/11/2023,23:13:20"),
    mdy: lines("time", "11/15/2023 00:00:00"),
    odd: lines("time", "2023|11|14"),
    day: lines("time", "23:59:59", "00:00:01"),
    counter: lines("time", "7", "1"),
    header: lines("time"),
  };
  for (const [args, ...expected] of [
    ["s ms iso", "port,time", "s,1700000000", "ms,1700000000.25", "iso,1700000000.5", "s,1700000001.50"],
    ["ms s", "port,ts", "s,1700000000000", "ms,1700000000250", "s,1700000001500"],
    ["iso ms", "port,date", "ms,2023-11-14T23:13:20.250+01:00", "iso,2023-11-14T23:13:20.5+01:00"],
    ["ms local --zone local=Europe/Berlin", "port,ts", "ms,1700000000250", "local,1700000001000"],
    ["parts b=parts", "port,date,time", "parts,14/11/2023,23:13:20", "b,14/11/2023,23:13:20"],
    ["parts header", "port,date,time", "parts,14/11/2023,23:13:20"],
    ["parts mdy", "port,time", "parts,14/11/2023 23:13:20", "mdy,2023-11-15T00:00:00"],
    ["header mdy", "port,time", "mdy,11/15/2023 00:00:00"],
    ["odd local --time-format odd=%Y|%m|%d", "port,time", "odd,2023-11-14T00:00:00", "local,2023-11-14T23:13:21"],
    ["day local --date day=2023-11-14 --since 2023-11-15", "port,time", "day,2023-11-15T00:00:01"],
    ["counter b=counter --wrap 8", "port,time", "counter,7", "b,7", "counter,9", "b,9"],
  ]) {
    it(`can all be read from one column: ${args}`, () => {
      expect(folderWith(files).run(`merge ${args} --quiet`)).to.include({ status: 0, stdout: lines(...expected) });
    });
  }

  for (const [odd, text, message] of [
    ["local", files.local, "the dates of local have no zone, so they cannot be compared with the times of f0"],
    ["day", files.day, "day has times of day with no date, so they cannot be compared with the times of f0"],
    ["counter", lines("time", "7"), "f0 has dates, but the times of counter are numbers of unknown unit"],
  ]) {
    it(`are refused where one of many inputs differs: ${odd}`, () => {
      const many = Object.fromEntries(Array.from({ length: 9 }, (_, place) => [`f${place}`, files.iso]));
      const { status, stderr } = folderWith({ ...many, [odd]: text }).run(["merge", ...Object.keys(many), odd]);
      expect(status).to.equal(2);
      expect(stderr).to.include(message);
    });
  }

  it("are converted for an input that was silent at first", async () => {
    const run = watch(folderWith(files).start("merge s b=- --idle-timeout 20ms --time-unit b=ms --to ndjson"));
    await run.shows("1700000001.50");
    const { status, stdout } = await run.end(lines("ts,v", "1700000001000,late", "1700000002000,x"));
    expect(status).to.equal(0);
    expect(stdout.split("\n").slice(2)).to.deep.equal(['{"port":"b","time":1700000002,"v":"x"}', ""]);
  });
});

describe("merge", () => {
  const files = { "a.csv": lines("time,x,y", "1,a,b", "2,c,d"), "b.csv": lines("y,ts,z", "e,2,f", "g,3,h") };

  it("gives tables the columns of them all", () => {
    expect(folderWith(files).run("merge a.csv b.csv").stdout).to.equal(
      lines("port,time,x,y,z", "a,1,a,b,", "a,2,c,d,", "b,2,,e,f", "b,3,,g,h"),
    );
  });

  it("waits again for an input that was given up, once that has spoken", () => {
    const times = new Float64Array(32);
    const rules = { duplicates: "keep", lateness: 0n, keyed: false };
    const merge = new MergeOperator({ times, keyOf: () => 0 }, [rules, rules], new Range(), () => true);
    const offer = (port, time) => {
      Instant.of(BigInt(time)).store(times, time * 2);
      merge.offer(port, time * 2);
      merge.step();
    };
    const written = () => Array.from(merge.results.messages.subarray(0, merge.results.count), (message) => message / 2);
    offer(0, 1);
    offer(0, 2);
    expect(merge.giveUp(1)).to.equal(true);
    offer(0, 3);
    offer(1, 4);
    offer(0, 10);
    expect(written()).to.eql([1, 2, 3, 4]);
    offer(1, 5);
    expect(written()).to.eql([1, 2, 3, 4, 5]);
  });

  it("moves a field out of the way of the time's name", () => {
    const folder = folderWith({ a: lines('{"t":1}'), b: lines('{"t":"x","at":2}') });
    expect(folder.run("merge a b --time b=at").stdout).to.include('{"port":"b","b.t":"x","t":2}');
  });

  it("is read by join --ports as the files themselves are", () => {
    const { status, stdout } = folderWith(files).shell(`streamop merge a.csv b.csv --to ndjson |
      streamop join --ports a,b --layout wide --how outer`);
    expect(status).to.equal(0);
    expect(stdout).to.equal(folderWith(files).run("join a.csv b.csv --how outer --to ndjson").stdout);
  });

  it("is undone by demux --split-by port", () => {
    const folder = folderWith({ "a.csv": lines("time,v", "1,p", "1,q"), "b.csv": lines("time,v", "1,r", "2,s") });
    folder.shell(
      "streamop merge a.csv b.csv | streamop demux --split-by port --fields v --duplicates keep --out-dir out",
    );
    for (const name of ["a.csv", "b.csv"]) expect(folder.read(`out/${name}`)).to.equal(folder.read(name));
  });

  it("keeps the rows for which an outer join recommends it", () => {
    const folder = folderWith({ a: lines("time,x", "1,p", "1,q"), b: lines("time,y", "2,r") });
    expect(folder.run("join a b --how outer").stderr).to.include("streamop merge writes every row");
    expect(folder.run("merge a b")).to.include({
      stderr: "",
      stdout: lines("port,time,x,y", "a,1,p,", "a,1,q,", "b,2,,r"),
    });
  });
});
