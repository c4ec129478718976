import { expect } from "chai";
import { appendFileSync, chmodSync, existsSync, mkdirSync, renameSync, rmdirSync, statSync } from "node:fs";
import { folderWith, lines } from "../../support/command.js";
import { textOf, until, watch } from "../../support/live.js";

const JOIN = "join a.csv b.csv -o out.csv --state state";
const WHOLE = lines("time,x,y", "1,a,p", "2,b,q", "3,c,r");
const manyRows = (from, count) => Array.from({ length: count }, (_, index) => `${from + index},filler\n`).join("");

/** A join that has paused with a row pending, and whose inputs have grown since. */
function pausedJoin() {
  const folder = folderWith({ "a.csv": lines("time,x", "1,a", "2,b"), "b.csv": lines("time,y", "1,p") });
  expect(folder.run(JOIN)).to.include({ status: 0, stderr: "" });
  appendFileSync(folder.path("a.csv"), lines("3,c"));
  appendFileSync(folder.path("b.csv"), lines("2,q", "3,r"));
  return folder;
}

function expectRefusal(folder, args, cause) {
  const snapshot = () => ["state", "out.csv"].map((name) => textOf(folder, name));
  const before = snapshot();
  const { status, stderr } = folder.run(args);
  expect(stderr).to.match(cause);
  expect(status).to.equal(1);
  expect(snapshot()).to.deep.equal(before);
}

function expectToFinish(folder, expected = WHOLE) {
  expect(folder.run(`${JOIN} --finish`)).to.include({ status: 0, stderr: "" });
  expect(folder.read("out.csv")).to.equal(expected);
  expect(existsSync(folder.path("state"))).to.equal(false);
}

describe("a state file that does not fit", () => {
  it("is refused for another configuration", () => {
    const folder = pausedJoin();
    expectRefusal(folder, `${JOIN} --how left`, /another configuration: it has --how unset, and this run has left/);
    expectRefusal(folder, JOIN.replace("a.csv b.csv", "b.csv a.csv"), /another configuration: it has inputs a, b/);
    expectRefusal(folder, "demux a.csv --split-by x --state state", /another configuration: it has command join/);
    expectToFinish(folder);
  });

  const spoilers = [
    ["state", "is cut short", (text) => text.slice(0, 200), /damaged.*not whole JSON/],
    ["state", "was edited", (text) => text.replace('"line":3', '"line":4'), /damaged.*checksum/],
    ["state", "is other JSON", () => "[]", /not a state file/],
    ["state", "is newer", (text) => text.replace('"version":2', '"version":99'), /version 99, which is newer/],
    ["out.csv", "is short", (text) => text.slice(0, -1), /out.csv is shorter than the 15 bytes/],
  ];
  for (const [name, how, spoil, cause] of spoilers) {
    it(`is refused when ${name} ${how}`, () => {
      const folder = pausedJoin();
      const good = folder.read(name);
      folder.write(name, spoil(good));
      expectRefusal(folder, JOIN, cause);
      folder.write(name, good);
      expectToFinish(folder);
    });
  }

  it("is refused with an output that it does not know, or that holds another port", () => {
    const folder = pausedJoin();
    folder.write("other.csv", "precious\n");
    expectRefusal(folder, `${JOIN} --rejects other.csv`, /other.csv is not empty, and state does not know it/);
    expectRefusal(folder, JOIN.replace("out.csv", "a=out.csv"), /out.csv holds all ports, not port a/);
    expect(folder.read("other.csv")).to.equal("precious\n");
    expectToFinish(folder);
  });

  it("is refused to a second run, and is free again when the first is killed", async () => {
    const folder = pausedJoin();
    const first = watch(folder.start(`${JOIN} --follow`));
    await until(() => folder.read("out.csv") === WHOLE);
    const second = folder.run(JOIN.replace("--state state", "--state ./state"));
    expect(second.stderr).to.include("in use by another run");
    expect(second.status).to.equal(1);
    await first.stop("SIGKILL");
    expectToFinish(folder);
  });
});

describe("the last good state", () => {
  it("outlasts an output that cannot grow", () => {
    const folder = pausedJoin();
    for (const name of ["a.csv", "b.csv"]) appendFileSync(folder.path(name), manyRows(4, 2000));
    const { status, stderr } = folder.shell(`ulimit -f 8; streamop ${JOIN}`);
    expect(stderr).to.include("cannot write out.csv: the file has reached the largest size allowed");
    expect(status).to.equal(1);
    expectToFinish(folder, folder.run("join a.csv b.csv").stdout);
  });

  it("outlasts a next state that is too large to save", () => {
    const folder = pausedJoin();
    appendFileSync(folder.path("a.csv"), manyRows(4, 2000));
    const { status, stderr } = folder.shell(`ulimit -f 8; streamop ${JOIN}`);
    expect(stderr).to.include("cannot save the state to state: the file has reached the largest size allowed");
    expect(status).to.equal(1);
    expect(existsSync(folder.path("state.new"))).to.equal(false);
    expectToFinish(folder);
  });

  it("outlasts a folder where the next state cannot be written", () => {
    const folder = pausedJoin();
    // Taking away the folder's rights would not stop a test that runs as root.
    mkdirSync(folder.path("state.new"));
    const { status, stderr } = folder.run(JOIN);
    expect(stderr).to.include("cannot save the state to state: it is a folder");
    expect(status).to.equal(1);
    rmdirSync(folder.path("state.new"));
    expectToFinish(folder);
  });

  it("outlasts a bad row, which can then be skipped", () => {
    const folder = pausedJoin();
    appendFileSync(folder.path("a.csv"), lines("4x,d", "5,e"));
    expect(folder.run(JOIN).status).to.equal(1);
    expect(folder.run(`${JOIN} --on-error skip --quiet`)).to.include({ status: 0, stderr: "" });
    expect(folder.read("out.csv")).to.equal(WHOLE);
  });

  it("is first saved before any output is created", () => {
    const folder = folderWith({ "a.csv": lines("time,x", "1,a"), "b.csv": lines("time,y", "1,p") });
    const { status, stderr } = folder.run(JOIN.replace("--state state", "--state missing/state"));
    expect(stderr).to.include("cannot save the state to missing/state");
    expect(status).to.equal(1);
    expect(existsSync(folder.path("out.csv"))).to.equal(false);
  });

  it("keeps its mode", () => {
    const folder = pausedJoin();
    chmodSync(folder.path("state"), 0o600);
    expect(folder.run(JOIN).status).to.equal(0);
    expect(statSync(folder.path("state")).mode & 0o777).to.equal(0o600);
  });

  it("warns that a replaced file may have an unread end", () => {
    const folder = pausedJoin();
    renameSync(folder.path("b.csv"), folder.path("b.csv.1"));
    folder.write("b.csv", lines("time,y", "3,r"));
    expect(folder.run(JOIN).stderr).to.match(/b.csv was replaced.*may be unread/);
    expect(folder.read("out.csv")).to.equal(lines("time,x,y", "1,a,p", "3,c,r"));
  });
});

describe("the advice of a refusal", () => {
  it("lets a run go on into another file when its output is short", () => {
    const folder = pausedJoin();
    folder.write("out.csv", "");
    expectRefusal(folder, JOIN, /go on into a file with another name/);
    expect(folder.run(`${JOIN.replace("out.csv", "next.csv")} --finish`)).to.include({ status: 0, stderr: "" });
    expect(folder.read("next.csv")).to.equal(lines("time,x,y", "2,b,q", "3,c,r"));
  });

  it("lets a run start afresh when its state is damaged", () => {
    const folder = pausedJoin();
    folder.write("state", "");
    expectRefusal(folder, JOIN, /remove it and its outputs/);
    folder.shell("rm state out.csv");
    expectToFinish(folder);
  });
});
