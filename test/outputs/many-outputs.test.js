import { readdirSync } from "node:fs";
import { expect } from "chai";
import { folderWith, lines } from "../support/command.js";

const KEYS = 1500;
const rows = Array.from({ length: KEYS * 3 }, (_, row) => `${row},k${row % KEYS}`);
const SPLIT = "streamop demux --split-by id --out-dir out";

function expectSplit(folder, all = rows) {
  const expected = new Map();
  for (const row of all) {
    const name = `${row.split(",")[1]}.csv`;
    expected.set(name, `${expected.get(name) ?? "time,id\n"}${row}\n`);
  }
  const found = new Map(readdirSync(folder.path("out")).map((name) => [name, folder.read(`out/${name}`)]));
  expect(Object.fromEntries(found)).to.deep.equal(Object.fromEntries(expected));
}

describe("many outputs", () => {
  for (const [source, command] of [
    ["a file", `${SPLIT} log`],
    ["a pipe", `cat log | ${SPLIT}`],
  ]) {
    it(`get interleaved rows from ${source}, with few descriptors`, () => {
      const folder = folderWith({ log: lines("time,id", ...rows) });
      expect(folder.shell(`ulimit -n 64; ${command}`)).to.include({ status: 0, stderr: "" });
      expectSplit(folder);
    });
  }

  it("are written early when they hold too much together", () => {
    const long = Array.from({ length: 9000 }, (_, row) => `${"0".repeat(9)}${row},${"k".repeat(150)}${row % 20}`);
    const folder = folderWith({ log: lines("time,id", ...long) });
    expect(folder.shell(`STREAMOP_TINY_THRESHOLDS=1 ${SPLIT} log --state s`).status).to.equal(0);
    expectSplit(folder, long);
  });

  it("go on from a state, also after a run that failed once it had made new files", () => {
    const some = Array.from({ length: 120 }, (_, row) => `${row},k${row % (row < 60 ? 20 : 40)}`);
    const folder = folderWith({ log: lines("time,id", ...some.slice(0, 60)) });
    expect(folder.shell(`${SPLIT} log --state s`).status).to.equal(0);
    folder.write("log", lines("time,id", ...some, "bad,k1", "999,k1"));
    expect(folder.shell(`${SPLIT} log --state s`).status).to.equal(1);
    folder.write("log", lines("time,id", ...some));
    expect(folder.shell(`${SPLIT} log --state s --finish`)).to.include({ status: 0, stderr: "" });
    expectSplit(folder, some);
  });

  it("leave no file behind after an error", () => {
    const folder = folderWith({ log: lines("time,id", ...rows, "bad,k1", "99999,k1") });
    expect(folder.shell(`${SPLIT} log`).status).to.equal(1);
    expect(readdirSync(folder.path())).to.deep.equal(["log"]);
  });

  it("end at 100,000", function () {
    this.timeout(60_000);
    const folder = folderWith({
      log: lines("time,id") + Array.from({ length: 100_001 }, (_, row) => `${row},k${row}\n`).join(""),
    });
    const { status, stderr } = folder.run("demux log --split-by id -o k1=one.csv");
    expect(stderr).to.match(/log:100002: .*100,000 outputs/);
    expect(status).to.equal(1);
  });
});
