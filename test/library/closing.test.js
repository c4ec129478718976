// What a program gets back, and when.
import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "chai";
import { pipeline, readMessages, run, UsageError } from "../../dist/index.js";
import { lines } from "../support/command.js";
import { until } from "../support/live.js";
import { all, countingTo, failureOf, workIn } from "./support.js";

const descriptors = () => readdirSync("/dev/fd").length;

describe("a run in a program", () => {
  workIn({
    "a.csv": lines("time,a", "1,0.10000000000000001"),
    "fine.csv": lines("time,a", "1700000000.123456717,1"),
    "long.csv": countingTo(600_000),
    "ends-late.csv": `${countingTo(600_000)}1,1\n`,
  });

  it("keeps each digit of what may be a time", async () => {
    const [{ time }] = await all(pipeline().merge("fine.csv").records());
    expect(time).to.equal("1700000000.123456717");
    expect((await all(readMessages("a.csv")))[0].value).to.eql({ a: 0.1 });
  });

  it("can be closed while it waits for input", async () => {
    const records = pipeline().merge("a.csv", { follow: true }).records();
    await records.next();
    const waiting = records.next();
    await records.return();
    expect(await waiting).to.include({ done: true });
  });

  it("waits while records are not taken, and has closed its files once the loop is left", async () => {
    const warnings = [];
    const before = descriptors();
    const records = pipeline()
      .merge("ends-late.csv", { jobs: 1 })
      .records({ onWarning: (warning) => warnings.push(warning) });
    await records.next();
    await sleep(700);
    await records.return();
    expect(descriptors()).to.be.at.most(before);
    expect(warnings).to.eql([]);
  });

  it("closes the file of messages on an abort, though no more are asked for", async () => {
    const before = descriptors();
    const stopper = new AbortController();
    const messages = readMessages("long.csv", { signal: stopper.signal });
    await messages.next();
    stopper.abort();
    await until(() => descriptors() <= before);
    expect(await failureOf(messages.next())).to.include({ name: "AbortError" });
  });

  it("is still stopped by a signal that an ended run shared", async () => {
    const stopper = new AbortController();
    const following = run(["merge", "a.csv", "--follow", "-o", "x.csv"], { signal: stopper.signal });
    await run(["merge", "a.csv", "-o", "y.csv"], { signal: stopper.signal });
    stopper.abort();
    expect(await following).to.have.property("ports");
  });

  it("ends as usual if it follows and is aborted at once", async () => {
    const stats = await run(["merge", "a.csv", "--follow", "-o", "z.csv"], { signal: AbortSignal.abort() });
    expect(stats).to.have.property("ports");
  });

  it("refuses a bare signal, and an empty list of files", async () => {
    expect(await failureOf(run(["merge", "a.csv"], AbortSignal.abort()))).to.be.instanceOf(UsageError);
    expect(await failureOf(pipeline().merge([]).writeTo("x.csv"))).to.be.instanceOf(UsageError);
  });
});
