// What a run that lasts does about silent ports, signals and its accounts.
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { expect } from "chai";
import { THRESHOLDS } from "../../dist/core/thresholds.js";
import { run } from "../../dist/index.js";
import { folderWith, lines } from "../support/command.js";
import { textOf, until } from "../support/live.js";

const FLOW = lines("time,flow", "10,1", "50,2", "51,3", "100,4");

describe("--max-wait", () => {
  const nights = (command, valve, ...later) => {
    const folder = folderWith({ flow: FLOW, valve });
    const night = (more = "") => folder.run(`${command} --max-wait 50 --state s -o out.csv --stats-file stats${more}`);
    expect(night().status).to.equal(0);
    const first = folder.read("out.csv");
    appendFileSync(folder.path("valve"), lines(...later));
    night(" --finish");
    return { first, rest: folder.read("out.csv").slice(first.length), ports: JSON.parse(folder.read("stats")).ports };
  };

  it("writes just the results that another port is far enough past, and holds what then comes for them", () => {
    const { first, ports, rest } = nights(
      "join flow valve --match backward",
      lines("time,valve", "0,open"),
      "20,half",
      "40,shut",
    );
    expect([first, rest]).to.deep.equal([
      lines("time,flow,valve", "10,1,open", "50,2,open"),
      lines("51,3,shut", "100,4,shut"),
    ]);
    expect(ports.i2).to.deep.equal({ read: 3, used: 2, pending: 0, dropped: { late: 1 } });
  });

  for (const [command, written, last] of [
    ["join flow valve --how left", 2, "100,4,7"],
    ["join flow valve --match nearest", 2, "100,4,7"],
    ["join flow valve --match linear --how left", 2, "100,4,7"],
    ["join flow valve --match backward --lateness valve=500", 2, "100,4,7"],
    ["join flow valve --how outer", 3, "100,4,7"],
    ["join flow valve --every 25", 2, "100,4,7"],
    ["merge flow valve", 3, "valve,100,,7"],
  ]) {
    it(`ends the wait in ${command}`, () => {
      const { first, ports, rest } = nights(command, lines("time,valve", "0,5"), "100,7");
      expect(first.trimEnd().split("\n")).to.have.length(written + 1);
      expect(rest.trimEnd().split("\n").at(-1)).to.equal(last);
      expect(ports.i2.dropped).not.to.have.property("late");
    });
  }

  it("does not make the lead late, as no result waits for it", () => {
    const { first, rest } = nights("join valve flow --match backward", lines("time,valve", "12,a"), "20,b");
    expect(first + rest).to.equal(lines("time,valve,flow", "12,a,1", "20,b,1"));
  });

  it("lets results out of a tagged pipe, and past a pipe that has had no row", async () => {
    const folder = folderWith({ flow: FLOW });
    const tagged = folder.start("join --ports a,b --match backward --max-wait 5 --layout wide -o tagged.csv");
    const silent = folder.start("join flow - --how left --max-wait 50 -o silent.csv");
    tagged.stdin.write(lines("port,time,value", "b,0,x", "a,1,p", "a,6,q"));
    await until(
      () => textOf(folder, "tagged.csv").includes("1,p,x") && /^50,2/m.test(textOf(folder, "silent.csv")),
    ).finally(() => [tagged, silent].map(({ stdin }) => stdin.end()));
  });

  for (const command of ["join flow flow", "select flow", "join flow flow --sort"]) {
    it(`is refused in ${command}`, () => {
      const { status, stderr } = folderWith({ flow: FLOW }).run(`${command} --max-wait 5`);
      expect(stderr).to.contain("--max-wait applies only");
      expect(status).to.equal(2);
    });
  }
});

describe("a live run", () => {
  const usual = { ...THRESHOLDS };
  before(() => Object.assign(THRESHOLDS, { statsMilliseconds: 20, dropWarningMilliseconds: 50 }));
  after(() => Object.assign(THRESHOLDS, usual));

  it("shows its accounts and whom it waits for, and warns of drops that go on", async () => {
    const folder = folderWith({ a: lines("time,v", "5,a", "6,b"), b: lines("time,w", "0,x") });
    const [stopper, warnings] = [new AbortController(), []];
    const args = [
      "join",
      folder.path("a"),
      folder.path("b"),
      "--follow",
      "--stats-file",
      folder.path("stats"),
      "-o",
      folder.path("out"),
    ];
    const running = run(args, {
      signal: stopper.signal,
      onWarning: ({ details, message }) => warnings.push(`${message} ${details}`),
    });
    const repeats = () => warnings.filter((text) => text.includes("in the last minute"));
    try {
      await until(() => textOf(folder, "stats").includes("awaited"));
      const { i1, i2 } = JSON.parse(folder.read("stats")).ports;
      expect([i1.read, i1.newest, i1.awaited, i2.newest, i2.awaited]).to.deep.equal([2, "6", undefined, "0", true]);
      for (const count of [1, 2]) {
        appendFileSync(folder.path("a"), "1,late\n");
        await until(() => repeats().length === count);
      }
      expect(repeats()[1]).to.match(/: 1 late/);
    } finally {
      stopper.abort();
      await running.catch(() => undefined);
    }
  });

  it("goes on after SIGHUP where it has no terminal, and opens no debugger on SIGUSR1", async () => {
    const folder = folderWith();
    const child = folder.start("select -o out.csv");
    let said = "";
    child.stderr.on("data", (text) => (said += text));
    child.stdin.write("time,v\n1,a\n");
    await until(() => textOf(folder, "out.csv").includes("1,a"));
    for (const signal of ["SIGHUP", "SIGUSR1"]) child.kill(signal);
    child.stdin.write("2,b\n");
    await until(() => textOf(folder, "out.csv").includes("2,b")).finally(() => child.stdin.end());
    expect([await once(child, "close"), said]).to.deep.equal([[0, null], ""]);
  });

  it("ends in order after SIGHUP where it has one", function () {
    const folder = folderWith({ a: lines("time,v", "1,a") });
    if (folder.shell("script --version").status !== 0) this.skip();
    folder.write(
      "job",
      "streamop select a --follow -o out.csv & until grep -qs 1,a out.csv; do sleep 0.05; done; kill -HUP $!; wait $!; echo $? > code",
    );
    folder.shell("script -qc 'bash job' /dev/null");
    expect(folder.read("code")).to.equal("143\n");
  });
});
