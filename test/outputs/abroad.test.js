import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect } from "chai";
import { folderWith, lines, TINY_ENVIRONMENT } from "../support/command.js";
import { until } from "../support/live.js";

describe("output for a spreadsheet abroad", () => {
  const { run } = folderWith({
    "a.csv": lines("time,v,note", "1700000000.5,-21.50,a;b", "1720000000,1.5e3,v1.2", '1720000001,007,"1,5"'),
    "a.ndjson": lines('{"time":1.5,"v":2.50,"text":"2.5","list":[1.5]}'),
    "local.csv": lines("time,v", "2025-07-01 10:00:00,1"),
  });

  it("has its delimiter and decimal mark, in numbers alone", () => {
    const marks = "--output-delimiter ; --output-decimal ,";
    expect(run(`select a.csv ${marks}`).stdout).to.equal(
      lines("time;v;note", '1700000000,5;-21,50;"a;b"', "1720000000;1,5e3;v1.2", "1720000001;007;1,5"),
    );
    expect(run(`select a.ndjson --to csv ${marks}`).stdout).to.equal(lines("time;v;text;list", "1,5;2,50;2.5;[1.5]"));
    expect(run("window a.ndjson --every 0.5 --agg sum(v) --to csv --output-decimal ,").stdout).to.equal(
      lines("time,v_sum", '"1,5","2,5"'),
    );
  });

  it("is handed on in a chain", () => {
    expect(
      run("select a.csv --output-delimiter ; --output-decimal , then select --fields v --until 1720000000").stdout,
    ).to.equal(lines("time,v", "1700000000.5,-21.50"));
  });

  it("has its zone's offset at each time", () => {
    const { stdout } = run("select a.csv --fields v --output-time iso --output-zone Europe/Berlin");
    expect(stdout).to.contain("2023-11-14T23:13:20.500+01:00").and.contain("2024-07-03T11:46:40+02:00");
  });

  for (const [options, message] of [
    ["a.csv --output-zone UTC", /applies only to --output-time iso/],
    ["local.csv --output-time iso --output-zone UTC", /needs the zone of the dates/],
    ["a.ndjson --output-decimal ,", /applies only to CSV and TSV/],
    ["a.csv --output-delimiter space", /could not be read back/],
  ]) {
    it(`refuses ${options}`, () => {
      const { status, stderr } = run(`select ${options}`);
      expect(stderr).to.match(message);
      expect(status).to.equal(2);
    });
  }
});

describe("gzipped output", () => {
  const rows = (from, to) => Array.from({ length: to - from }, (_, row) => `${from + row},k${row % 12}\n`).join("");
  const textOf = (folder, name) => gunzipSync(readFileSync(folder.path(name))).toString();

  for (const jobs of [1, 4]) {
    it(`is in the format of its name, with --jobs ${jobs}`, () => {
      const folder = folderWith({ a: `time,k\n${rows(0, 300_000)}` });
      folder.run(`select a -o out.ndjson.gz --jobs ${jobs}`);
      expect(textOf(folder, "out.ndjson.gz") === folder.run("select a --to ndjson").stdout).to.equal(true);
    });
  }

  it("is a gzip file even with nothing in it", () => {
    const folder = folderWith({ a: "time,k\n" });
    folder.run("select a -o out.ndjson.gz");
    expect(readFileSync(folder.path("out.ndjson.gz"))).to.have.length.above(0);
    expect(textOf(folder, "out.ndjson.gz")).to.equal("");
  });

  it("goes on from a state, past what a killed run left", () => {
    const folder = folderWith({ a: `time,k\n${rows(0, 60)}` });
    const run = () => folder.run("select a -o out.csv.gz --state s", { env: TINY_ENVIRONMENT });
    run();
    folder.shell(`printf '\\x1f\\x8b torn' >> out.csv.gz; printf '${rows(60, 72)}' >> a`);
    expect(run().status).to.equal(0);
    expect(textOf(folder, "out.csv.gz")).to.equal(folder.read("a"));
  });

  it("gets the rows of a live run while that goes on", async () => {
    const folder = folderWith({ "out.csv.gz": "" });
    const child = folder.start("select -o out.csv.gz");
    child.stdin.write("time,k\n1,a\n");
    await until(() => readFileSync(folder.path("out.csv.gz")).length > 0).finally(() => child.stdin.end());
    expect(textOf(folder, "out.csv.gz")).to.equal("time,k\n1,a\n");
  });
});
