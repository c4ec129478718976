import { getEventListeners } from "node:events";
import { appendFileSync, existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "chai";
import { BadRowError, FileError, LossError, pipeline, run, StreamopError, UsageError } from "../../dist/index.js";
import { OPERATORS } from "../../dist/operators/index.js";
import { lines, ROOT } from "../support/command.js";
import { all, countingTo, failureOf, workIn } from "./support.js";

const FILES = { "a.csv": lines("time,a", "1,1.50", "2,2", "3,x"), "b.csv": lines("time,b", "1,7", "3,8") };
const BOTH = ["a.csv", "b.csv"];

describe("run", () => {
  const folder = workIn({
    ...FILES,
    "late.csv": lines("time,a", "2,1", "1,2", "3,3"),
    "bad.csv": "time,a\n1,1\nx,2\n3,3\n",
  });

  it("writes what the command does, and gives the accounts of --stats-file", async () => {
    const chain = "join a.csv b.csv --match backward then demux --split-by b";
    const stats = await run(`${chain} -o got.csv`.split(" "));
    expect(folder.read("got.csv")).to.equal(folder.run(`${chain} --stats-file stats.json`).stdout);
    expect(stats).to.eql(JSON.parse(folder.read("stats.json")));
    expect(stats.steps[0].ports.i1.used).to.equal(3);
  });

  it("rejects with the class of the error", async () => {
    expect(await failureOf(run(["join", "a.csv", "gone.csv"]))).to.be.instanceOf(FileError);
    expect(await failureOf(run(["merge", "bad.csv", "-o", "x.csv"]))).to.be.instanceOf(BadRowError);
    for (const args of [["join", "--nope"], ["inspect", "a.csv"], ["--help"], "join a.csv", ["join", 1]])
      expect(await failureOf(run(args))).to.be.instanceOf(UsageError);
    expect(await failureOf(run(["merge", "a.csv"], { sigal: 1 }))).to.be.instanceOf(UsageError);
  });

  it("passes on warnings, and rejects with the accounts where the command exits with 3", async () => {
    const warnings = [];
    const onWarning = (warning) => warnings.push(warning);
    const error = await failureOf(run(["merge", "late.csv", "--strict", "-o", "strict.csv"], { onWarning }));
    expect(error).to.be.instanceOf(LossError);
    expect(error.stats.ports.i1.dropped).to.eql({ late: 1 });
    expect(folder.read("strict.csv")).to.equal(lines("port,time,a", "late,2,1", "late,3,3"));
    expect(warnings[0].severity).to.equal("warning");
    expect(warnings[0].message).to.include("late.csv:3");
  });

  it("leaves no file after an abort, and rejects with its reason", async () => {
    folder.write("long.csv", `time,a\n2,1\n1,1\n${countingTo(400_000).slice(15)}`);
    const controller = new AbortController();
    const options = { signal: controller.signal, onWarning: () => controller.abort("enough") };
    const before = readdirSync(".");
    expect(await failureOf(run(["merge", "long.csv", "-o", "half.csv"], options))).to.equal("enough");
    expect(readdirSync(".")).to.eql(before);
    expect(getEventListeners(controller.signal, "abort")).to.eql([]);
    expect(await failureOf(run(["merge", "a.csv", "-o", "half.csv"], options))).to.equal("enough");
  });

  it("ends a --follow by an abort, with its state saved and its lock given back", async () => {
    folder.write("log.csv", lines("time,a", "1,1"));
    const args = ["merge", "log.csv", "--state", "state", "-o", "all.csv"];
    const controller = new AbortController();
    const running = run([...args, "--follow"], { signal: controller.signal });
    while (!existsSync("all.csv") || !folder.read("all.csv").includes("log,1")) await sleep(5);
    expect(await failureOf(run(args)), "a second run on the same state").to.be.instanceOf(StreamopError);
    controller.abort();
    expect((await running).ports.i1.used).to.equal(1);
    appendFileSync("log.csv", "2,2\n");
    await run([...args, "--finish"]);
    expect(folder.read("all.csv")).to.equal(lines("port,time,a", "log,1,1", "log,2,2"));
  });

  it("gives one whole file when runs at once write the same path", async () => {
    await Promise.all([0, 1, 2].map(() => run(["join", ...BOTH, "-o", "same.csv"])));
    expect(folder.read("same.csv")).to.equal(lines("time,a,b", "1,1.50,7", "3,x,8"));
  });

  it("leaves the process as it was, so that it ends by itself", () => {
    mkdirSync("node_modules");
    symlinkSync(ROOT, "node_modules/streamop");
    folder.write("many.csv", countingTo(300_000));
    folder.write(
      "use.mjs",
      `import { readdirSync } from "node:fs";
      import { pipeline, readMessages, run } from "streamop";
      const emitters = [process, process.stdout, process.stderr];
      const held = () => [readdirSync("/dev/fd").length, ...emitters.map((one) => one.eventNames().map((name) => one.listenerCount(name)))];
      const round = async () => {
        await run(["merge", "many.csv", "-o", "many.out"]);
        await run(["merge", "bad.csv", "-o", "x.csv"]).catch(() => {});
        for await (const record of pipeline().merge("many.csv").records()) break;
        for await (const message of readMessages("many.csv")) break;
      };
      await round();
      const before = JSON.stringify(held());
      await round();
      await run(["merge", "late.csv"]);
      console.log(JSON.stringify(held()) === before);
      await run(["merge", "-"], { signal: AbortSignal.timeout(20) }).catch(({ name }) => console.log(name));`,
    );
    const { status, stdout, stderr } = folder.shell(`mkfifo silent; '${process.execPath}' use.mjs 0<> silent`);
    expect(stdout, stderr).to.equal(lines("port,time,a", "late,2,1", "late,3,3", "true", "TimeoutError"));
    expect(stderr).to.include("streamop: warning: late.csv:3");
    expect(status).to.equal(0);
  });
});

describe("pipeline", () => {
  const folder = workIn({ ...FILES, "many.csv": countingTo(400_000) });

  it("has a method for each operator", async () => {
    for (const { name } of OPERATORS) {
      const { message } = await failureOf(pipeline()[name]({ nope: 1 }).writeTo("x.csv"));
      expect(message).to.equal(`${name} has no option nope`);
    }
  });

  it("spells each kind of option as the command would have it", async () => {
    await pipeline()
      .join(BOTH, {
        match: { b: "backward" },
        shift: { "*": 1, a: 2n },
        fields: { a: ["a"] },
        sourceTimes: true,
        sort: false,
      })
      .demux({ route: ["low=b < 8", "high=b >= 8"], otherwise: undefined })
      .writeTo("day=1.csv");
    const { stdout } = folder.shell(
      "streamop join a.csv b.csv --match b=backward --shift 1 --shift a=2 --fields a=a --source-times " +
        "then demux --route 'low=b < 8' --route 'high=b >= 8'",
    );
    expect(stdout).to.include("high,5,x,");
    expect(folder.read("day=1.csv")).to.equal(stdout);
  });

  it("does not change once it is made", async () => {
    const options = { match: "backward" };
    const joined = await pipeline().join(BOTH, options);
    options.match = "exact";
    joined.demux({ splitBy: "b" });
    const expected = [
      { time: 1, a: { a: 1.5 }, b: { b: 7 } },
      { time: 2, a: { a: 2 }, b: { b: 7 } },
      { time: 3, a: { a: "x" }, b: { b: 8 } },
    ];
    expect(await Promise.all([all(joined.records()), all(joined.records())])).to.eql([expected, expected]);
  });

  it("refuses what is wrong", async () => {
    const merge = (...args) => pipeline().merge("a.csv", ...args);
    const options = [
      { sort: "yes" },
      { time: null },
      { duplicates: "some" },
      { fields: ["a,b"] },
      { since: new Date() },
    ];
    const notForRecords = [{ output: "x.csv" }, { outDir: "x" }, { outputFormat: "csv" }, { state: "s" }];
    const chains = [
      pipeline(),
      pipeline().jion(BOTH),
      merge("b.csv"),
      ...[...options, ...notForRecords].map((one) => merge(one)),
    ];
    for (const chain of chains) expect(await failureOf(all(chain.records()))).to.be.instanceOf(UsageError);
  });

  it("gives the records of one port", async () => {
    expect(await all(pipeline().merge(BOTH, { output: "b=-" }).records())).to.eql([
      { time: 1, b: 7 },
      { time: 3, b: 8 },
    ]);
  });

  it("loses no digit of a number", async () => {
    const numbers = "[9007199254740993,1e400,0.10000000000000001,1700000000.123456789,1.50,-0,NaN]";
    folder.write("n.ndjson", `{"time":1700000000000000000,"n":${numbers},"__proto__":"é\\"1\\\\"}\n`);
    const [record] = await all(pipeline().merge("n.ndjson").records());
    expect(Object.entries(record)).to.eql([
      ["port", "n"],
      ["time", 1700000000000000000n],
      ["n", [9007199254740993n, "1e400", 0.1, "1700000000.123456789", 1.5, -0, NaN]],
      ["__proto__", 'é"1\\'],
    ]);
  });

  it("waits for its reader, and gives the records before an error", async () => {
    folder.write("spoilt.csv", `${countingTo(400_000)}1,late\nx,bad\n400001,1\n`);
    const warnings = [];
    const records = pipeline()
      .merge("spoilt.csv")
      .records({ onWarning: (warning) => warnings.push(warning) });
    let { time: last } = (await records.next()).value;
    await sleep(300);
    expect(warnings, "it has not come to the end").to.eql([]);
    const rest = async () => {
      for await (const { time } of records) last = time === last + 1 ? time : NaN;
    };
    expect(await failureOf(rest())).to.be.instanceOf(BadRowError);
    expect(last).to.equal(400_000);
    expect(warnings).to.have.length(1);
  });

  it("stops at an abort, which is the normal end of a followed file", async () => {
    const firstOf = async (file, options) => {
      const controller = new AbortController();
      const times = [];
      for await (const { time } of pipeline().merge(file, options).records({ signal: controller.signal })) {
        times.push(time);
        controller.abort("enough");
      }
      return times;
    };
    expect(await failureOf(firstOf("many.csv"))).to.equal("enough");
    expect(await firstOf("a.csv", { follow: true })).to.eql([1, 2, 3]);
  });
});
