import { expect } from "chai";
import { appendFileSync, existsSync } from "node:fs";
import { ENVIRONMENT, folderWith, lines } from "../support/command.js";
import { textOf, until, watch } from "../support/live.js";

const FILES = {
  "a.csv": lines("time,a", "1,x", "2,y", "3,z"),
  "b.csv": lines("ts,b", "1,p", "3,q"),
  "bad.csv": lines("time,a", "1,x", "2,y", "?,w", "3,z"),
};
const PASS = "demux --route all=true --duplicates keep -o all=-";
const table = (count) =>
  `time,x\n${Array.from({ length: count }, (_, time) => `${time},${"x".repeat(90)}\n`).join("")}`;

describe("the time that a step hands on", () => {
  const files = {
    "when.csv": lines("time,when", "9,1", "8,2"),
    "twice.csv": lines("t,t", "9,1", "8,2"),
    "port.csv": lines("port,v", "1,a", "2,b"),
    "nested.ndjson": lines('{"at":{"t":1},"time":9}', '{"at":{"t":2},"time":8}'),
    "us.csv": lines("time,v", "1000000,a", "2000000,b"),
    "wrap.csv": lines("time,v", "7,a", "1,b"),
    "day.csv": lines("time,v", "23:59:59,a", "00:00:01,b"),
    "parts.csv": lines("date,time,v", "01/02/2024,10:00:00,a", "13/02/2024,10:00:00,b"),
    "dmy.csv": lines("time,v", "01/02/2024,a", "13/02/2024,b"),
    "mdy.csv": lines("time,v", "02/03/2024,a", "02/14/2024,b"),
    "odd.csv": lines("time,v", "2024|02|01,a"),
    "iso.csv": lines("time,v", "2024-02-01,a", "2024-02-02,b"),
    "berlin.csv": lines("time,v", "2024-10-27 02:50:00,a", "2024-10-27 02:10:00,b"),
  };
  const seconds = ["1970-01-01T00:00:01Z", "1970-01-01T00:00:02Z"];
  const days = (...numbers) => numbers.map((day) => `2024-02-${day}T00:00:00`);
  const odd = "--time-format odd=%Y|%m|%d";
  for (const [first, times, options = ""] of [
    ["merge when.csv --time when --time-unit s", seconds],
    ["merge when.csv --time when --time-unit s", seconds, " --time when"],
    ["merge twice.csv --time 2 --time-unit s", seconds],
    ["merge twice.csv --time 2 --time-unit s --to ndjson", seconds],
    ["join twice.csv b=twice.csv --time 2 --time-unit s", seconds],
    ["merge port.csv --time port --time-unit s", seconds],
    ["merge nested.ndjson --time at.t --time-unit s", seconds],
    ["merge us.csv --time-unit us", seconds],
    ["merge us.csv --time-unit us --output-time ms", seconds],
    ["merge wrap.csv --wrap 8 --time-unit s", ["1970-01-01T00:00:07Z", "1970-01-01T00:00:09Z"]],
    ["merge day.csv --date 2024-02-01", ["2024-02-01T23:59:59", "2024-02-02T00:00:01"]],
    ["merge parts.csv --until 2024-02-02", ["2024-02-01T10:00:00"]],
    ["merge berlin.csv --zone Europe/Berlin", ["2024-10-27T00:50:00Z", "2024-10-27T01:10:00Z"]],
    [`merge odd.csv ${odd}`, days("01")],
    [`join odd.csv iso.csv --how outer ${odd}`, days("01", "02")],
    [`join iso.csv odd.csv -o odd=- ${odd}`, days("01")],
    ["join dmy.csv mdy.csv --how outer", days("01", "03", "13", "14")],
    ["join iso.csv mdy.csv --how outer --until 2024-02-04", days("01", "02", "03")],
  ]) {
    it(`is read rightly after ${first}${options && `, with${options}`}`, () => {
      const { status, stdout, stderr } = folderWith(files).run(`${first} then ${PASS} --output-time iso${options}`);
      expect(status, stderr).to.equal(0);
      expect(stdout.match(/\d{4}-\d\d-\d\dT[\d:]+Z?/g)).to.deep.equal(times);
    });
  }

  it("keeps its spelling where only another input's is unusual", () => {
    const { stdout } = folderWith(files).run(`join iso.csv odd.csv ${odd} then ${PASS}`);
    expect(stdout).to.equal(lines("time,iso.v,odd.v", "2024-02-01,a,a"));
  });
});

describe("a chain", () => {
  it("writes the rows before an early step's error, and names that step's file", () => {
    const folder = folderWith(FILES);
    const { status, stdout, stderr } = folder.run(`join bad.csv b.csv --how left then ${PASS} then ${PASS}`);
    expect({ status, stdout }).to.deep.equal({ status: 1, stdout: lines("time,a,b", "1,x,p", "2,y,") });
    expect(stderr.match(/^streamop: .*/gm)).to.deep.equal(['streamop: bad.csv:4: "?" is not a time']);
    expect(folder.run("merge bad.csv then merge -o out.csv").status).to.equal(1);
    expect(existsSync(folder.path("out.csv"))).to.equal(false);
  });

  it("fails for an early step's error that lies beyond what the last step needs", () => {
    const folder = folderWith(FILES);
    expect(folder.run("merge bad.csv then merge --until 2 -o out.csv").status).to.equal(1);
    expect(existsSync(folder.path("out.csv"))).to.equal(false);
  });

  it("ends at a later step's error while the first still waits for input", async () => {
    const run = watch(folderWith(FILES).start("merge then join bad.csv"));
    run.send(lines("time,v", "1,a", "5,b"));
    const { status, stderr } = await run.ended;
    expect(status).to.equal(1);
    expect(stderr).to.include("bad.csv:4");
  });

  it("goes on past an empty result", () => {
    const { status, stdout } = folderWith(FILES).run("join a.csv b.csv --since 9 then merge b.csv");
    expect({ status, stdout }).to.deep.equal({ status: 0, stdout: lines("port,time,a,b", "b,1,,p", "b,3,,q") });
  });

  it("ends quietly when its reader leaves, though its input is endless", () => {
    const script = `(echo time; seq 1 inf) 2>/dev/null | streamop merge then ${PASS} | head -2; echo \${PIPESTATUS[1]}`;
    expect(folderWith().shell(script)).to.include({ stdout: lines("port,time", "stdin,1", "0"), stderr: "" });
  });

  it("keeps one set of accounts, whichever step asks for it", () => {
    const folder = folderWith({ ...FILES, "late.csv": lines("time,c", "1,k", "3,l", "2,m") });
    const { status, stderr } = folder.run(
      "merge bad.csv --on-error skip --stats --rejects rejects --strict then merge late.csv --stats-file stats",
    );
    expect(status).to.equal(3);
    expect(stderr).to.match(/step 1: merge\n[^]*step 2: merge\n/);
    const rejects = folder.read("rejects").trim().split("\n");
    const reasons = rejects.map(JSON.parse).map(({ input, reason }) => `${input} ${reason}`);
    expect(reasons).to.have.members(["bad invalid", "late late"]);
    const { steps } = JSON.parse(folder.read("stats"));
    expect(steps.map(({ outputs }) => outputs)).to.deep.equal([{ bad: 3 }, { stdin: 3, late: 2 }]);
  });

  it("holds an early step back for a slow one", () => {
    const folder = folderWith({ "long.csv": `${table(100_000)}?,last\n100000,x\n` });
    // The warning for the end of the file shows, among the rows, how far the first step was ahead.
    const { stdout } = folder.shell(`(sleep 0.5; echo time,y; echo 0,q) |
      streamop merge long.csv --on-error skip then join /dev/stdin --how left 2>&1 | cat`);
    expect(stdout.indexOf("invalid row skipped")).to.be.above(stdout.length / 2);
  });

  it("does not begin at a then that is a value or a file's name", () => {
    const folder = folderWith({ then: lines("then,v", "1,a"), merge: lines("then,w", "2,b") });
    const expected = lines("port,then,v,w", "then,1,a,", "merge,2,,b");
    expect(folder.run("merge then --time then merge").stdout).to.equal(expected);
    expect(folder.run("merge --time then -- then merge").stdout).to.equal(expected);
  });

  it("lets only its last step write", () => {
    const { status, stderr } = folderWith(FILES).run("merge a.csv -o out.csv then merge");
    expect(status).to.equal(2);
    expect(stderr).to.include("only the last step of a chain writes");
  });

  it("refuses the state of another chain", () => {
    const folder = folderWith(FILES);
    expect(folder.run("merge a.csv --state state then join b.csv").status).to.equal(0);
    for (const rest of ["", " then merge b.csv", " then join b.csv --how left", " then join b.csv then merge"]) {
      const { status, stderr } = folder.run(`merge a.csv --state state${rest}`);
      expect(status).to.not.equal(0);
      expect(stderr).to.match(/another configuration: .* in step [23]/);
    }
  });
});

describe("a live chain", () => {
  it("writes each row as it comes", async () => {
    const run = watch(folderWith(FILES).start(`join - b.csv --match backward then ${PASS}`));
    run.send(lines("time,a", "1,x", "2,y"));
    await run.shows("2,y,p\n");
    expect(await run.end("4,z\n")).to.include({ status: 0, stdout: lines("time,a,b", "1,x,p", "2,y,p", "4,z,q") });
  });

  it("stops following at a signal, with all that it has read written", async () => {
    const folder = folderWith(FILES);
    const run = watch(folder.start(`merge a.csv --follow then ${PASS}`));
    await run.shows("3,z\n");
    appendFileSync(folder.path("a.csv"), "4,w\n5,");
    await run.shows("4,w\n");
    const stdout = lines("port,time,a", "a,1,x", "a,2,y", "a,3,z", "a,4,w");
    expect(await run.stop()).to.include({ status: 143, stdout, stderr: "" });
  });

  for (const signal of ["SIGTERM", "SIGKILL"]) {
    it(`goes on from its state after each ${signal}`, async () => {
      const folder = folderWith(FILES);
      const args = "merge a.csv then join b.csv --match nearest then merge -o out.csv";
      const env = { ...ENVIRONMENT, STREAMOP_CHECKPOINT_MS: "0" };
      for (const time of [10, 20, 30]) {
        const run = watch(folder.start(`${args} --follow --state state`, { env }));
        appendFileSync(folder.path("a.csv"), lines(`${time},v`, `${time + 3},w`));
        appendFileSync(folder.path("b.csv"), lines(`${time + 1},r`));
        await until(() => textOf(folder, "out.csv").includes(`,${time},`));
        expect((await run.stop(signal)).stderr).to.equal("");
      }
      expect(folder.run(`${args} --state state --finish`)).to.include({ status: 0, stderr: "" });
      expect(folder.read("out.csv")).to.equal(folder.run(args.replace("out.csv", "-")).stdout);
    });
  }
});

describe("what a chain says", () => {
  it("names the command that may have been meant after then", () => {
    const { status, stderr } = folderWith(FILES).run("merge a.csv then mrege");
    expect(status).to.equal(2);
    expect(stderr).to.include("Did you mean merge?");
  });

  it("warns that the next step must guess a repeated hour, and its advice works", () => {
    const { run } = folderWith({ "a.csv": lines("time,keep", "2024-10-27 02:45,0", "2024-10-27 02:15,1") });
    const chain = (more) => `demux a.csv --zone Europe/Berlin --route keep -o o1=- ${more}then merge --output-time iso`;
    expect(run(chain("")).stderr).to.include("Add --output-time iso to demux");
    expect(run(chain("--output-time iso "))).to.include({
      stdout: lines("port,time,keep", "stdin,2024-10-27T01:15:00Z,1"),
      stderr: "",
    });
  });
});
