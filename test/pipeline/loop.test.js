import { expect } from "chai";
import { Background } from "../../dist/io/background.js";
import { Notifier, nextTurn } from "../../dist/io/notifier.js";
import { Input } from "../../dist/inputs/input.js";
import { Loop } from "../../dist/pipeline/loop.js";
import { Arena } from "../../dist/core/rows/arena.js";
import { RowStore } from "../../dist/core/rows/store.js";
import { parseArguments } from "../../dist/cli/parser.js";
import { makePlan } from "../../dist/plan/plan.js";
import { folderWith } from "../support/command.js";
import { watch } from "../support/live.js";

/** A loop around an operator that always has more to do, and an input that has ended. */
function busyLoop(options = {}) {
  const seen = { steps: 0 };
  const context = { notifier: new Notifier(), plan: { inputs: [{}], mostBufferBytes: 1 << 20, options } };
  const downstream = { isCongested: false, check: () => undefined };
  const engine = {
    operator: { awaited: 0, step: () => ++seen.steps > 0 },
    stage: {},
    write: () => undefined,
    store: new RowStore(new Arena()),
    readers: [{ status: "ended" }],
    awaitedReader: { status: "ended" },
  };
  return { seen, context, downstream, ended: new Loop({ context, engine, downstream }).run() };
}

async function turns(count) {
  while (count-- > 0) await nextTurn();
}

describe("the loop", () => {
  it("makes no results while an output is congested", async () => {
    const { seen, context, downstream, ended } = busyLoop();
    downstream.isCongested = true;
    await turns(20);
    const whileCongested = seen.steps;
    downstream.isCongested = false;
    context.notifier.notify();
    await turns(20);
    const afterwards = seen.steps;
    context.isInterrupted = true;
    await ended;
    expect(whileCongested).to.equal(1);
    expect(afterwards).to.be.above(10);
  });

  it("gives signals a turn after each step, and ends on one although results are due for a state", async () => {
    const { seen, context, ended } = busyLoop({ state: "state" });
    await turns(5);
    const steps = seen.steps;
    context.isInterrupted = true;
    await ended;
    expect(steps).to.be.within(5, 7);
  });
});

describe("a signal", () => {
  it("is heard while one thread searches a file for the order of its dates", async () => {
    const folder = folderWith({
      "a.csv": `time,v\n${"01/02/2024 00:00:00,x\n".repeat(50_000)}13/02/2024 00:00:00,x\n`,
    });
    const [request] = parseArguments(["demux", folder.path("a.csv"), "--route", "true"]).steps;
    const stopper = new AbortController();
    const settings = {
      arena: new Arena(),
      background: new Background(0),
      stop: stopper.signal,
      pauses: false,
      follows: false,
    };
    const input = new Input(0, makePlan(request).inputs[0], settings);
    setImmediate(() => stopper.abort());
    await input.probeFiles();
    expect(input.profile).to.equal(undefined);
  });

  it("ends the writing of what was sorted from a pipe", async () => {
    const run = watch(folderWith().start("demux --route true -o o1=- --sort"));
    const text = `time,v\n${Array.from({ length: 30_000 }, (_, time) => `${time},${"x".repeat(1000)}\n`).join("")}`;
    run.end(text);
    await run.shows("x\n");
    const { status, stdout } = await run.stop();
    expect(status).to.equal(143);
    expect(stdout.length).to.be.below(text.length / 2);
    expect(stdout.endsWith("x\n")).to.equal(true);
  });

  it("leaves the rest of a grid to the next run", async () => {
    const folder = folderWith({ "a.csv": "time,x\n0,a\n9000000,b\n", "b.csv": "time,y\n0,p\n9000000,q\n" });
    const timesOf = async () => {
      const run = watch(folder.start("join a.csv b.csv --every 1 --match backward --state state"));
      await run.shows(",a,p\n");
      const { status, stdout } = await run.stop();
      expect(status).to.equal(143);
      return [stdout.split("\n", 2)[1], stdout.slice(-100).split("\n").at(-2)].map((line) => parseInt(line));
    };
    const [, last] = await timesOf();
    expect((await timesOf())[0]).to.equal(last + 1);
  });
});
