import { expect } from "chai";
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { folderWith, lines } from "../support/command.js";

function filesIn(folder) {
  const names = readdirSync(folder.path("d"), { recursive: true }).filter((name) =>
    statSync(folder.path(`d/${name}`)).isFile(),
  );
  const textOf = (name) => String((name.endsWith(".gz") ? gunzipSync : String)(readFileSync(folder.path(`d/${name}`))));
  return Object.fromEntries(names.map((name) => [name, textOf(name)]));
}

describe("--out-name", () => {
  const [A, B, C] = ["2026-03-28T22:59:59Z,p", "2026-03-28T23:00:00Z,q", "2026-03-29T22:00:00Z,p"];
  const LOG = lines("time,k", A, B, C);
  const written = (command, log = LOG) => {
    const folder = folderWith({ log });
    expect(folder.run(`${command} --out-dir d`)).to.include({ status: 0, stderr: "" });
    return filesIn(folder);
  };

  it("goes by the port and by the day in the zone, across a change of its offset", () => {
    expect(written("demux log --split-by k --zone Europe/Berlin --out-name {port}/%F.csv.gz")).to.deep.equal({
      "p/2026-03-28.csv.gz": lines("time,k", A),
      "q/2026-03-29.csv.gz": lines("time,k", B),
      "p/2026-03-30.csv.gz": lines("time,k", C),
    });
  });

  it("goes back to a file for rows that are out of order, and has all ports without {port}", () => {
    expect(written("select log --out-name %y%j.tsv", lines("time,k", A, C, B))).to.deep.equal({
      "26087.tsv": lines("time,k", A, B).replaceAll(",", "\t"),
      "26088.tsv": lines("time,k", C).replaceAll(",", "\t"),
    });
    expect(written("join a=log b=log --out-name %d-%H%M%S.csv")["28-230000.csv"]).to.equal(
      lines("time,a.k,b.k", `${B},q`),
    );
    expect(written("select log --out-name 100%%/{port}.csv")).to.have.property("100%/log.csv", LOG);
  });

  it("writes Parquet", () => {
    const folder = folderWith({ log: LOG });
    folder.run("select log --out-dir d --out-name %d.parquet");
    expect(folder.run("select d/*.parquet --to csv").stdout).to.equal(LOG);
    expect(readdirSync(folder.path("d"))).to.have.length(2);
  });

  it("goes on with a state, after a day's file has been taken away", () => {
    const folder = folderWith({ log: LOG });
    const args = "select log --out-dir d --out-name %d.csv --state s";
    folder.run(args);
    rmSync(folder.path("d/28.csv"));
    appendFileSync(folder.path("log"), lines(C));
    expect(folder.run(args)).to.include({ status: 0, stderr: "" });
    expect(filesIn(folder)).to.deep.equal({ "29.csv": lines("time,k", C, C) });
    expect(folder.read("s")).not.to.contain("28.csv");
  });

  it("leaves nothing after a failure", () => {
    const folder = folderWith({ log: `${LOG}2026-03-30T00:00:00Z,a,b\n${C}\n` });
    expect(folder.run("select log --out-dir d --out-name %Y/%d/x.csv").status).to.equal(1);
    expect(existsSync(folder.path("d"))).to.equal(false);
  });

  for (const [log, args, cause] of [
    [LOG, "--out-name %F.csv", "needs --out-dir"],
    [LOG, "--out-dir d --out-name ../%F.csv", "within --out-dir"],
    [LOG, "--out-dir d --out-name %Q.csv", "does not know %Q"],
    [LOG, "--out-dir d --out-name %F.csv --add time=time+1h", "then select"],
    ["time,k\n1,a\n", "--out-dir d --out-name %F.csv", "--time-unit"],
    ["time,k\n10:00:00,a\n", "--out-dir d --out-name %F.csv", "--date"],
  ]) {
    it(`is refused, with ${cause}`, () => {
      const { status, stderr } = folderWith({ log }).run(`select log ${args}`);
      expect(stderr).to.contain(cause);
      expect(status).to.equal(2);
    });
  }
});

describe("--append", () => {
  const FILES = { a: lines("time,v", "1,a"), b: lines("time,v", "2,b"), other: lines("time,v,w", "3,c,d") };

  for (const name of ["x.csv", "x.csv.gz", "x.ndjson"]) {
    it(`adds to ${name}`, () => {
      const folder = folderWith(FILES);
      for (const file of ["a", "b"]) expect(folder.run(`select ${file} --append -o ${name}`).status).to.equal(0);
      expect(folder.run(`select ${name} --to csv --stats-file stats`).stdout).to.equal(lines("time,v", "1,a", "2,b"));
      expect(folder.read("stats")).to.contain('"rows":2');
    });
  }

  it("ends an unfinished last line, and lets a state take up a file", () => {
    const folder = folderWith({ ...FILES, "x.csv": "time,v\r\n0,z" });
    folder.run("select a --append -o x.csv --state s");
    folder.run("select b -o x.csv --state s");
    expect(folder.read("x.csv")).to.equal("time,v\r\n0,z\n1,a\n2,b\n");
  });

  it("ends the last line of a compressed file too, and refuses one that is cut off", () => {
    const whole = Buffer.concat([gzipSync("time,v\n"), gzipSync("0,z")]);
    const folder = folderWith({ ...FILES, "x.csv.gz": whole, "cut.csv.gz": whole.subarray(0, -5) });
    folder.run("select a --append -o x.csv.gz");
    expect(folder.run("select x.csv.gz").stdout).to.equal(lines("time,v", "0,z", "1,a"));
    expect(folder.run("select a --append -o cut.csv.gz").stderr).to.contain("cut.csv.gz is cut off");
    expect(readFileSync(folder.path("cut.csv.gz"))).to.deep.equal(whole.subarray(0, -5));
  });

  for (const args of ["other", "a --fields time", "a --to ndjson", "bad"]) {
    it(`leaves the file as it was after select ${args}`, () => {
      const folder = folderWith({ ...FILES, "x.csv": FILES.a, bad: `time,v\n${"2,b\n".repeat(400_000)}3,b,c\n4,d\n` });
      expect(folder.run(`select ${args} --append -o x.csv`).status).to.equal(1);
      expect(folder.read("x.csv")).to.equal(FILES.a);
    });
  }

  for (const args of ["", " -o x.parquet"]) {
    it(`is refused in select a --append${args}`, () =>
      expect(folderWith(FILES).run(`select a --append${args}`).status).to.equal(2));
  }
});
