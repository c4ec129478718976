import { once } from "node:events";
import { expect } from "chai";
import fc from "fast-check";
import { folderWith, lines } from "../support/command.js";
import { chunkSizes, decode, holds } from "../support/decode.js";
import { watch } from "../support/live.js";
import { expectClean, pass } from "../support/reading.js";

const tableOf = (...rows) =>
  lines("time;a;b", ...rows.map((cells, time) => `${time};${[cells, 7].flat().slice(0, 2).join(";")}`));
const columnOf = ({ rows }, cell = 1) => rows.map(({ cells }) => cells[cell]);
const topicsOf = ({ notices }) => notices.map(({ topic, line }) => `${topic} at ${line}`);

/** The rule for one column in a file that has decimal commas, for fewer rows than decide. */
function plainReading(cells) {
  const isEither = (cell) => /^-?[1-9]\d{0,2},\d{3}$/.test(cell);
  const isComma = (cell) => /^-?\d+,\d+$/.test(cell);
  const speaksAgainst = (cell) => /^-?[\d,]+\.\d+$|^-?\d+(,\d+){2,}$/.test(cell);
  const first = cells.findIndex(isComma);
  const decider = cells.find((cell) => speaksAgainst(cell) || (isComma(cell) && !isEither(cell))) ?? "";
  const isText = first >= 0 && isEither(cells[first]) && speaksAgainst(decider);
  return cells.map((cell) => (isComma(cell) && !isText ? cell.replace(",", ".") : cell));
}

describe("a comma before three digits", () => {
  it("is read by its column, wherever chunks end and runs restart", () => {
    const cell = fc.constantFrom(
      "1,721",
      "-12,000",
      "5",
      "",
      "x,y",
      "2,5",
      "0,125",
      "1234,567",
      "987.5",
      "1,234.5",
      "1,234,567",
    );
    holds(300, fc.array(fc.tuple(cell, cell)), chunkSizes, fc.boolean(), (table, sizes, restarts) => {
      const file = lines("time;a;b", "0,5;1;1", ...table.map((cells, time) => [time + 1, ...cells].join(";")));
      const found = decode(file, { sizes, restarts });
      for (const column of [0, 1]) {
        expect(columnOf(found, column + 1).slice(1)).to.eql(plainReading(table.map((cells) => cells[column])));
      }
      expect(found.notices).to.eql(decode(file).notices);
    });
  });

  it("is decided by the first thousand rows, and a later cell earns a warning", () => {
    const withPointIn = (row) => tableOf(...Array(400).fill("5"), ...Array(row - 401).fill("1,721"), "987.5", "1,721");
    for (const options of [{}, { sizes: [701], restarts: true }]) {
      const early = decode(withPointIn(1000), options);
      expect([columnOf(early).at(-1), topicsOf(early)]).to.eql(["1,721", []]);
      const late = decode(withPointIn(1001), options);
      expect([columnOf(late).at(-1), topicsOf(late)]).to.eql([
        "1.721",
        ["decimal contradiction at 1002", "decimal guess at 402"],
      ]);
    }
    expect(topicsOf(decode(tableOf("1,721", "987.5", "2,5")))).to.eql(["decimal contradiction at 4"]);
  });

  it("holds back an open input only while it is in doubt", () => {
    const given = (...rows) => columnOf(decode(tableOf(...rows), { isOpen: true }));
    expect(given("5", "1,721", "1,722")).to.eql(["5"]);
    expect(given("1,721", "1,75")).to.eql(["1.721", "1.75"]);
    expect(given("1,721", "1.75")).to.eql(["1,721", "1.75"]);
    expect(given("0,125")).to.eql(["0.125"]);
    expect(given(["1,721", "2.5"])).to.eql(["1,721"]);
    expect(given(...Array(1000).fill("1,721"))).to.have.length(1000);
  });

  it("may wait for more text than one record can have", () => {
    const found = decode(tableOf(...Array(50).fill("1,721"), "2.5"), { sizes: [30], mostRecordBytes: 40 });
    expect(columnOf(found)).to.eql([...Array(50).fill("1,721"), "2.5"]);
  });

  it("gets a note if nothing settles it, with advice that works", () => {
    const log = tableOf("1,721");
    expect(pass(log).stderr).to.match(/note: log.csv:2: guessing.*"1,721"[^]*--decimal ,[^]*--decimal \./);
    expectClean(pass(log, "--decimal ,"), "time,a,b", "0,1.721,7");
    expectClean(pass(log, "--decimal ."), "time,a,b", '0,"1,721",7');
    expectClean(pass(tableOf(["1,721", "2,5"])), "time,a,b", "0,1.721,2.5");
  });

  it("gives up the rows that wait when a signal comes", async () => {
    const child = folderWith().start("demux --route true -o o1=-");
    let stdout = "";
    const closed = once(child, "close");
    child.stdin.write(tableOf("5", "1,721", "1,722"));
    child.stdout.on("data", (chunk) => (stdout += chunk).endsWith("0,5,7\n") && child.kill("SIGTERM"));
    await closed;
    expect(stdout).to.equal(lines("time,a,b", "0,5,7", "1,1.721,7", "2,1.722,7"));
  });

  it("is read in one way on any number of threads", () => {
    const rows = Array.from({ length: 500_000 }, (_, row) => ["1,721", row < 480_000 ? "padding text" : "2,500"]);
    const log = `${tableOf(["1,721", "5"], ["987.5", "5"])}${rows.map((cells, row) => `${row + 2};${cells.join(";")}\n`).join("")}`;
    const folder = folderWith({ "log.csv": log });
    const [one, two] = [1, 2].map((jobs) => folder.run(`demux log.csv --route true --jobs ${jobs}`));
    expect(one.stdout.slice(-17)).to.equal('01,"1,721",2.500\n');
    expect([two.stdout === one.stdout, two.stderr]).to.eql([true, one.stderr]);
  });
});

describe("a quoted number with a comma, between tabs", () => {
  it("is text beside cells that have no quotes", () => {
    expectClean(pass('time\tv\n1\t"1,5"\n'), "time,v", '1,"1,5"');
  });

  it("is a number in a column that has had decimal commas", () => {
    expectClean(pass('time\tv\tw\n"1"\t"1,5"\t"2"\n"2"\t"2,5"\tNA\n'), "time,v,w", "1,1.5,2", "2,2.5,NA");
  });

  it("is a number if the row's time is written that way", () => {
    expectClean(pass('time\tv\tw\n"0,5"\t"1,5"\t2\n'), "time,v,w", "0.5,1.5,2");
    expectClean(pass('time\tv\n0,5\t"1,5"\n'), "time,v", '0.5,"1,5"');
  });
});

describe("rows that wait for their decimal mark in a followed file", () => {
  it("are written when a signal ends the run", async () => {
    const folder = folderWith({ "a.csv": "time;v\n1;5\n2;1,721\n" });
    const run = watch(folder.start("demux a.csv --route true -o o1=- --follow"));
    await run.shows("1,5");
    expect((await run.stop()).stdout).to.equal("time,v\n1,5\n2,1.721\n");
  });
});
