import { expect } from "chai";
import fc from "fast-check";
import { spellCell, spellHeader } from "../../dist/formats/table/spelling.js";
import { folderWith, lines } from "../support/command.js";
import { decode, holds } from "../support/decode.js";

const PIECES = [
  ..."#%,;|\"'= \t\r\n\0\x01\x1a\x1e\ufeff{}[]\\-+@＝aé",
  "sep=",
  "time",
  "1,5",
  "1,721",
  "2.5",
  " -> ",
  "```",
  "inf",
];
const text = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join(""));
const texts = (count, seed) => fc.sample(text, { numRuns: count, seed });
const ndjsonOf = (records) => lines(...records.map((record) => JSON.stringify(record)));
const quote = (cell) => `"${cell.replaceAll('"', '""')}"`;

function write(files, options) {
  const { status, stdout, stderr } = folderWith(files).run(`demux ${Object.keys(files)} ${options}`);
  expect(status, stderr).to.equal(0);
  return stdout;
}

describe("what is written", () => {
  const lasts = texts(600, 2);
  const rows = [["a", "b"], ...texts(600, 1).map((first, row) => [first, lasts[row]])].map(([first, last], time) => [
    first,
    String(time),
    last,
  ]);
  const SOURCES = {
    "in.ndjson": ndjsonOf(rows.map(([first, time, last]) => ({ first, time: Number(time), last }))),
    "in.csv": lines("first,time,last", ...rows.map((cells) => cells.map(quote).join())),
  };

  for (const [name, content] of Object.entries(SOURCES)) {
    for (const format of ["csv", "tsv", "ndjson"]) {
      it(`reads back the same, from ${name} as ${format}`, () => {
        const written = write({ [name]: content }, `--route true -o o1=- --to ${format}`);
        expect(decode(written).rows.map(({ cells }) => cells)).to.eql(rows);
        if (format === "ndjson") return;
        // Any row might have been the first, which the dialect is found from.
        const header = written.slice(0, written.indexOf("\n") + 1);
        const starts = [...written.matchAll(/[^"\n]*(?:"[^"]*"[^"\n]*)*\n/g)].slice(1);
        starts.forEach(([record], row) => {
          expect(
            decode(header + record).rows.map(({ cells }) => cells),
            JSON.stringify(record),
          ).to.eql([rows[row]]);
        });
      });
    }
  }

  it("has a header that reads back the same", () => {
    // A name of nothing but separators counts as none, and zero bytes in a header mark a file that is not text.
    const name = text.filter((one) => /[^\s,;|"\x1a]/.test(one) && !one.includes("\0"));
    holds(1000, name, name, fc.constantFrom(",", "\t"), (first, last, delimiter) => {
      fc.pre(first !== "time" && last !== "time");
      const names = [first, "time", last];
      const file = spellHeader(names, { delimiter }) + lines(...[1, 2].map((time) => ["a", time, "b"].join(delimiter)));
      expect(decode(file).dialect.names, JSON.stringify(file)).to.eql(names);
    });
  });

  it("has quotes around a port's name that could pass for a comment", () => {
    const written = write({ "in.ndjson": '{"time":1,"ch":"# ops"}\n' }, "--split-by ch --to csv");
    expect(written).to.equal(lines("port,time,ch", '"# ops",1,# ops'));
  });
});

describe("--spreadsheet", () => {
  const guarded = (cells, format) =>
    write(
      { "in.ndjson": ndjsonOf(cells.map((v, time) => ({ time, v }))) },
      `--route true -o o1=- --spreadsheet --to ${format}`,
    );

  it("guards a formula wherever a spreadsheet might begin a cell", () => {
    const written = guarded(["\n=1", "＝1+1", "x;=1+1", "x;-5;y", "a\n- b", ["x;@y"]], "csv");
    expect(decode(written).rows.map(({ cells }) => cells[1])).to.eql([
      "'\n'=1",
      "'＝1+1",
      "x;'=1+1",
      "x;-5;y",
      "a\n- b",
      `["x;'@y"]`,
    ]);
  });

  for (const [format, delimiter] of [
    ["csv", ","],
    ["tsv", "\t"],
  ]) {
    it(`spells a cell as it does a name, in ${format}`, () => {
      const cells = texts(2000, 3);
      const spelt = cells.map((cell, time) => time + delimiter + spellCell(cell, { delimiter, guardsFormulas: true }));
      expect(guarded(cells, format).split("\n")).to.eql(lines(`\ufefftime${delimiter}v`, ...spelt).split("\n"));
    });
  }
});
