import { expect } from "chai";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { folderWith, lines } from "../support/command.js";
import { makeFifos, until, watch } from "../support/live.js";

const LOG = `time,x\n${Array.from({ length: 600_000 }, (_, index) => `${index},some text\n`).join("")}`;
const COPY = "demux log --route true -o o1=-";

describe("a signal", () => {
  for (const [signal, status] of Object.entries({ SIGINT: 130, SIGTERM: 143 })) {
    it(`ends a live run on a whole record, with its accounts: ${signal}`, async () => {
      const folder = folderWith();
      const run = watch(folder.start("demux --route true -o o1=- --stats-file stats"));
      run.send("time,x\n1,a\n2,hal");
      await run.shows("1,a\n");
      expect(await run.stop(signal)).to.include({ status, stdout: lines("time,x", "1,a") });
      expect(JSON.parse(folder.read("stats")).inputs.stdin).to.deep.equal({ rows: 2, dropped: { invalid: 1 } });
    });
  }

  it("leaves earlier files as they were, and standard output on a whole record", async () => {
    const folder = folderWith({ log: LOG, "out.csv": "earlier\n" });
    const child = folder.start(`${COPY} -o out.csv`);
    await once(child.stdout, "readable");
    child.kill("SIGINT");
    const { status, stdout } = await watch(child).ended;
    expect(status).to.equal(130);
    expect(LOG.startsWith(stdout) && stdout.endsWith("\n") && stdout.length < LOG.length).to.equal(true);
    expect(folder.read("out.csv")).to.equal("earlier\n");
    expect(readdirSync(folder.path()).sort()).to.deep.equal(["log", "out.csv"]);
  });

  it("saves the state, so that the next run writes just the rest", async () => {
    const folder = folderWith({ log: LOG });
    const child = folder.start(`${COPY} --state state --finish`);
    await once(child.stdout, "readable");
    child.kill("SIGTERM");
    const first = await watch(child).ended;
    expect(first).to.include({ status: 143, stderr: "" });
    const rest = folder.run(`${COPY} --state state --finish`).stdout.replace("time,x\n", "");
    expect(first.stdout + rest === LOG).to.equal(true);
  });

  it("keeps what a pipe gave before the other input had a row", async () => {
    const folder = folderWith({ "b.csv": "" });
    const args = "join a=- b.csv --state state";
    const run = watch(folder.start(args));
    run.send(lines("time,x", "1,a"));
    expect(await run.end()).to.include({ status: 0 });
    folder.write("b.csv", lines("time,y", "1,p", "2,q"));
    expect(folder.run(args, { input: "2,b\n" }).stdout).to.equal(lines("time,x,y", "1,a,p", "2,b,q"));
  });

  it("does not let half a line from a pipe pass for a row in the next run", async () => {
    const folder = folderWith({ "b.csv": "" });
    const args = "join a=- b.csv --how left --state state --quiet";
    const run = watch(folder.start(args));
    // More than a pipe holds, so the run is reading once it is written, and wherever it stops is in the last line.
    await new Promise((resolve) => run.child.stdin.write(`time,x\n1,a\n2,${"9".repeat(1 << 20)}`, resolve));
    expect(await run.stop()).to.include({ status: 143 });
    folder.write("b.csv", lines("time,y", "1,p"));
    expect(folder.run(`${args} --finish`, { input: "3,c\n" }).stdout).to.equal(lines("time,x,y", "1,a,p", "3,c,"));
  });

  it("leaves no temporary file when the terminal is closed", async () => {
    const folder = folderWith({ log: LOG });
    const child = folder.start(`${COPY} -o out.csv`);
    await once(child.stdout, "readable");
    child.kill("SIGHUP");
    expect(await watch(child).ended).to.include({ signal: "SIGHUP" });
    expect(readdirSync(folder.path())).to.deep.equal(["log"]);
  });

  it("ends a run that waits for a FIFO's first reader", async () => {
    const folder = folderWith({ log: lines("time,x", "1,a") });
    makeFifos(folder, "out");
    const run = watch(folder.start(`${COPY} -o out`));
    await run.shows("1,a\n");
    const { status } = await run.stop();
    expect(status).to.equal(143);
  });

  it("ends the run at once the second time, although its reader has stalled", async () => {
    const folder = folderWith({ log: LOG });
    const child = folder.start(`${COPY} -o out.csv`);
    await once(child.stdout, "readable");
    await until(() => !child.kill("SIGTERM") || child.exitCode !== null);
    child.stdout.destroy();
    expect(child.exitCode ?? child.signalCode).to.be.oneOf([143, "SIGTERM"]);
    expect(readdirSync(folder.path())).to.deep.equal(["log"]);
  });
});

describe("a reader that leaves early", () => {
  it("ends the run quietly, also on endless input", () => {
    const endless = "(echo time,x; seq -f '%.0f,a' 1 inf || true)";
    const result = folderWith().shell(`${endless} 2>/dev/null | streamop demux --route true -o o1=- | head -2`);
    expect(result).to.include({ status: 0, stderr: "", stdout: lines("time,x", "1,a") });
  });

  it("does not cut other outputs short", () => {
    const folder = folderWith({ log: LOG });
    expect(folder.shell(`streamop ${COPY} -o all.csv -o o1=copy.csv | head -1`)).to.include({ status: 0, stderr: "" });
    expect(folder.read("copy.csv") === LOG).to.equal(true);
  });

  it("is a failure with --state and another output, which the next run completes", () => {
    const folder = folderWith({ log: LOG });
    const args = `${COPY} -o o1=copy.csv --state state --finish`;
    const { status, stderr } = folder.shell(`streamop ${args} | head -1`);
    expect(stderr).to.include("copy.csv is cut short");
    expect(status).to.equal(1);
    expect(folder.run(args).stdout === LOG && folder.read("copy.csv") === LOG).to.equal(true);
    expect(existsSync(folder.path("state"))).to.equal(false);
  });

  it("is a failure for a named FIFO", () => {
    const folder = folderWith({ log: LOG });
    makeFifos(folder, "out");
    const { status, stderr } = folder.shell("head -1 out & streamop demux log --route true -o out");
    expect(stderr).to.include("cannot write out: its reader has left");
    expect(status).to.equal(1);
  });
});
