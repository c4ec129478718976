import { expect } from "chai";
import { chmodSync, existsSync, linkSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { folderWith, lines } from "../support/command.js";

const GOOD = lines("time,x", "1,a", "2,b");
const BAD = lines("time,x", "1,a", "2x,b", "3,c");
const COPY = "demux log --route true";
const rows = (count, spell) => Array.from({ length: count }, (_, index) => `${spell(index)}\n`).join("");

describe("output files", () => {
  it("stay as they were after a failed run, which leaves nothing behind", () => {
    const folder = folderWith({ log: BAD, out: "earlier\n" });
    const { status, stdout } = folder.run(`${COPY} --route x=='a' -o out -o o1=- --out-dir new/deep --rejects rejects`);
    expect({ status, stdout }).to.deep.equal({ status: 1, stdout: lines("time,x", "1,a") });
    expect(folder.read("out")).to.equal("earlier\n");
    expect(readdirSync(folder.path()).sort()).to.deep.equal(["log", "out"]);
  });

  it("are written in place by a live run", () => {
    const folder = folderWith({ out: "earlier, and longer than what follows\n" });
    expect(folder.run("demux --route true -o o1=out", { input: BAD }).status).to.equal(1);
    expect(folder.read("out")).to.equal(lines("time,x", "1,a"));
  });

  it("are not emptied by a live run that cannot open another of them", () => {
    const folder = folderWith({ out: "earlier\n" });
    expect(folder.run("demux --route true -o out --rejects missing/rejects", { input: GOOD }).status).to.equal(1);
    expect(folder.read("out")).to.equal("earlier\n");
  });

  it("are reached through symbolic links, and keep their modes", () => {
    const folder = folderWith({ log: GOOD, "real/old": "earlier\n" });
    chmodSync(folder.path("real/old"), 0o640);
    for (const name of ["old", "new"]) symlinkSync(`real/${name}`, folder.path(name));
    expect(folder.run(`${COPY} -o o1=old -o o1=new`)).to.include({ status: 0, stderr: "" });
    for (const name of ["old", "new"]) {
      expect(lstatSync(folder.path(name)).isSymbolicLink()).to.equal(true);
      expect(folder.read(`real/${name}`)).to.equal(GOOD);
    }
    expect(statSync(folder.path("old")).mode & 0o777).to.equal(0o640);
  });

  const clashes = ["-o log", "-o soft", "-o hard", "-o a --rejects ./a", "--stats-file log", ">> log", "--state log"];
  for (const clash of [...clashes, "-o a --state a", "-o a.new --state a"]) {
    it(`may not be an input or another output: ${clash}`, () => {
      const folder = folderWith({ log: GOOD });
      symlinkSync("log", folder.path("soft"));
      linkSync(folder.path("log"), folder.path("hard"));
      const { status, stderr } = folder.shell(`streamop ${COPY} ${clash}`);
      expect(stderr).to.include(" is also ");
      expect(status).to.equal(2);
      expect(folder.read("log")).to.equal(GOOD);
      expect(readdirSync(folder.path()).sort()).to.deep.equal(["hard", "log", "soft"]);
    });
  }

  it("are not made from the name of a folder", () => {
    const folder = folderWith({ log: GOOD });
    expect(folder.run(`${COPY} -o out/`).stderr).to.include("use --out-dir");
    expect(existsSync(folder.path("out"))).to.equal(false);
  });

  it("can be more than the process may have open", () => {
    const folder = folderWith({ log: `time,key\n${rows(600, (index) => `${index},k${index % 300}`)}` });
    const result = folder.shell("ulimit -n 64; streamop demux log --split-by key --out-dir out");
    expect(result).to.include({ status: 0, stderr: "" });
    expect(folder.read("out/k299.csv")).to.equal(lines("time,key", "299,k299", "599,k299"));
  });

  it("report a full disk", function () {
    if (!existsSync("/dev/full")) this.skip();
    const { status, stderr } = folderWith({ log: GOOD }).run(`${COPY} -o /dev/full`);
    expect(stderr).to.include("cannot write /dev/full: there is no space left");
    expect(status).to.equal(1);
  });
});

describe("--jobs", () => {
  it("changes no byte of the output, the messages or the accounts", () => {
    const folder = folderWith({
      "a.csv": `time,x\n${rows(150_000, (index) => `${index % 40_000 === 9 ? "9x" : index - (index % 5000 ? 0 : 3)},${index}`)}`,
      "b.ndjson.gz": gzipSync(rows(60_000, (index) => `{"time":${index * 2},"y":${index}}`)),
    });
    const [one, ...others] = [1, 2, 8].map((jobs) => {
      const args = `join a.csv b.ndjson.gz -o out.csv --on-error skip --rejects rejects --stats --jobs ${jobs}`;
      const { status, stderr } = folder.run(args);
      return { status, stderr, out: folder.read("out.csv"), rejects: folder.read("rejects") };
    });
    expect(one.status).to.equal(0);
    for (const other of others) for (const name in one) expect(other[name] === one[name], name).to.equal(true);
  });
});
