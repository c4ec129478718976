import { expect } from "chai";
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { chunkSizes, decode, holds } from "../support/decode.js";

const textOf = (units, maxLength) => fc.string({ unit: fc.constantFrom(...units), maxLength, size: "max" });
const plain = textOf("abcxyz019-_/+!$ é温😀", 40);
const awkward = textOf('ab ,;|\t"\n\r#é\\', 20);
const padding = fc.constantFrom("", "", "", "", " ", "  ");
const cell = fc.record({
  text: fc.oneof({ weight: 4, arbitrary: plain }, awkward),
  isQuoted: fc.constantFrom(false, false, false, true),
  before: padding,
  after: padding,
});
const cleanCell = plain.map((text) => ({ text: text.trim(), isQuoted: false, before: "", after: "" }));
const delimiters = fc.constantFrom(",", ";", "\t", "|");
const lineEnds = fc.constantFrom("\n", "\r\n", "\r");

function spell({ text, isQuoted, before, after }, delimiter) {
  const needsQuotes = isQuoted || /["\r\n\t]/.test(text) || text.includes(delimiter);
  return before + (needsQuotes ? `"${text.replaceAll('"', '""')}"` : text) + after;
}

function parseRecord(record, delimiter) {
  // It would take a tab that separates for one that pads, and so is given another delimiter.
  const text = record.replace(/"[^"]*"|\t/g, (part) => (part === delimiter ? "\x01" : part));
  return parse(text, { delimiter: delimiter === "\t" ? "\x01" : delimiter, trim: true })[0];
}

describe("the table scanner", () => {
  it("gives the cells and lines that csv-parse does, wherever chunks end", () => {
    const widths = { minLength: 1, maxLength: 5 };
    const records = fc.array(
      fc.oneof(
        fc.array(cell, widths),
        fc.array(cleanCell, { minLength: 4, maxLength: 4 }),
        fc.array(cleanCell, widths),
      ),
    );
    holds(300, records, delimiters, lineEnds, chunkSizes, fc.boolean(), (table, delimiter, end, sizes, keepsText) => {
      const texts = [["0", "0.5", "b", "c", "d"].join(delimiter)].concat(
        table.map((cells, time) => [time, ...cells.map((one) => spell(one, delimiter))].join(delimiter)),
      );
      let line = 2;
      const expected = texts.map((text) => {
        const cells = parseRecord(text, delimiter);
        const row = { line, cells: cells.length > 5 ? undefined : [...cells, "", "", ""].slice(0, 5) };
        line += text.split(/\r\n?|\n/).length;
        return row;
      });
      const file = [["time", "a", "b", "c", "d"].join(delimiter), ...texts, ""].join(end);
      const { rows } = decode(file, { sizes, keepsText });
      expect(rows.map(({ line, cells }) => ({ line, cells }))).to.eql(expected);
    });
  });

  it("refuses the records that csv-parse refuses", () => {
    holds(1000, textOf('ab,"', 12), chunkSizes, (rest, sizes) => {
      let expected;
      try {
        [expected] = parse(`1,${rest}`);
      } catch (error) {
        // A quote within a bare cell, as in 5" pipe, is taken as it stands.
        fc.pre(error.code !== "INVALID_OPENING_QUOTE");
      }
      const { rows } = decode(`time,a,b\n0,0,0\n1,${rest}\n2,x,y\n`, { sizes });
      expect(rows.map(({ cells }) => cells)).to.eql([
        ["0", "0", "0"],
        expected?.length <= 3 ? [...expected, ""].slice(0, 3) : undefined,
        ["2", "x", "y"],
      ]);
    });
  });

  it("keeps a quote within a bare cell", () => {
    expect(decode('time,part\n1,5" pipe\n2,6" pipe\n').rows.map(({ cells }) => cells[1])).to.eql([
      '5" pipe',
      '6" pipe',
    ]);
  });
});
