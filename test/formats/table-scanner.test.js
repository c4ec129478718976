import { expect } from "chai";
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { folderWith } from "../support/command.js";
import { chunkSizes, decode, holds } from "../support/decode.js";
import { expectClean, pass } from "../support/reading.js";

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
        const row = {
          line,
          cells: cells.slice(5).some((one) => /[^,"]/.test(one)) ? undefined : [...cells, "", "", ""].slice(0, 5),
        };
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
        expected?.slice(3).every((one) => /^[,"]*$/.test(one)) ? [...expected, ""].slice(0, 3) : undefined,
        ["2", "x", "y"],
      ]);
    });
  });

  it("only splits and trims when quotes are ignored", () => {
    const records = fc.array(fc.array(textOf('ab ,"', 6), { minLength: 2, maxLength: 2 }));
    holds(200, records, chunkSizes, (table, sizes) => {
      const rows = [["x", "y"], ...table].map((cells, time) => [String(time), ...cells]);
      const file = `time\ta\tb\n${rows.map((cells) => `${cells.join("\t")}\n`).join("")}`;
      const found = decode(file, { sizes, ignoresQuotes: true }).rows;
      expect(found.map(({ cells }) => cells)).to.eql(rows.map((cells) => cells.map((one) => one.trim())));
    });
  });

  it("ends the first cell at a line's first arrow", () => {
    const dialect = {
      format: "table",
      delimiter: ",",
      arrow: true,
      names: ["time", "a", "b"],
      preamble: [],
      time: [0],
    };
    holds(100, fc.array(fc.tuple(textOf("a1 ->", 8), plain)), chunkSizes, (table, sizes) => {
      const file = [
        "14:03:08 -> 512,40",
        ...table.map((cells) => `14:03:08,120  -> ${cells.join()}`),
        "no arrow,1,2",
        "",
      ];
      const { rows } = decode(file.join("\n"), { sizes, dialect });
      expect(rows.map(({ cells }) => cells)).to.eql([
        ["14:03:08", "512", "40"],
        ...table.map((cells) => ["14:03:08,120", ...cells.map((one) => one.trim())]),
        undefined,
      ]);
    });
  });

  it("takes a line that starts with # for a row only if it is a whole one", () => {
    const comments = ["# ops,2,2", "#ops,2", "#ops,2,2,2", "#ops,soon,2", '#ops,2,"open', "#"];
    holds(20, chunkSizes, (sizes) => {
      const { rows } = decode(`channel,time,v\ndev,1,1\n${comments.join("\n")}\n#ops,3,"a,b"\n`, { sizes });
      expect(rows.map(({ cells, verdict }) => cells ?? verdict)).to.eql([
        ["dev", "1", "1"],
        ...comments.map(() => "ignored"),
        ["#ops", "3", "a,b"],
      ]);
    });
  });

  it("passes over zero bytes before a row", () => {
    const { rows } = decode("time,v\n1,5\n\0\0\x002,6\n\0\0");
    expect(rows.map(({ line, cells }) => [line, ...cells])).to.eql([
      [2, "1", "5"],
      [3, "2", "6"],
    ]);
  });

  it("empties nulls and notices their lookalikes in clean cells as it does in padded ones", () => {
    const spellings = [
      "0",
      "0.0",
      "-200",
      "-200.00",
      "-20",
      "-",
      "NA",
      "NAN",
      ".5",
      ".50",
      "é",
      "7",
      "no value was read here",
    ];
    const anyCell = fc.constantFrom(...spellings, "", "a text of more than sixteen bytes", '"NA"', '"-200.0"');
    const anyRows = fc.array(fc.tuple(fc.constantFrom("1", "7"), anyCell, anyCell, anyCell), {
      minLength: 2,
      maxLength: 6,
    });
    const anyNulls = fc.shuffledSubarray(spellings, { minLength: 1 });
    holds(100, anyRows, anyNulls, fc.constantFrom(",", ";"), (rows, nulls, delimiter) => {
      const [clean, padded] = ["", " "].map((blank) => {
        const records = rows.map((cells) => cells.map((text) => blank + text).join(delimiter));
        const { notices, rows: read } = decode(["time,a,b,c".replaceAll(",", delimiter), ...records, ""].join("\n"), {
          nulls,
        });
        return [read.map(({ cause, cells, line }) => cause ?? [cells, line]), notices];
      });
      expect(clean).to.eql(padded);
    });
  });

  it("takes a record of nothing but nulls for an empty line", () => {
    expect(decode("time,v\n1,2\nNA,NA\n3,4\n", { nulls: ["NA"] }).rows.map(({ line }) => line)).to.eql([2, 4]);
  });

  it("empties a quoted blank only if a blank is among the nulls", () => {
    const valuesWith = (nulls) =>
      decode('time,v\n1," "\n2,"NA"\n3," x"\n', { nulls }).rows.map(({ cells }) => cells[1]);
    expect(valuesWith(["NA", ""])).to.eql(["", "", " x"]);
    expect(valuesWith(["NA"])).to.eql([" ", "", " x"]);
  });

  it("counts the cells of a row that has too many as it split them", () => {
    const { rows } = decode('time a b\n1 x y\n2 q="OK (0)" z\n');
    expect(rows[1].cause).to.equal("the row has 4 cells, but there are 3 columns");
  });

  it("warns of a quoted cell between tabs only if its lines would be rows", () => {
    const linesWarnedOf = (text) => decode(`time\tnote\n0\ta\n${text}`).notices.map(({ line }) => line);
    expect(linesWarnedOf('1\t"\n2\tx\n3\t"\n')).to.eql([3]);
    expect(linesWarnedOf('1\t"a\nb\tc"\n2\t"d\n3"\n')).to.eql([]);
  });

  it("reads the rows that a quote swallowed once --quote none is given, as it advises", () => {
    const log = 'time\tnote\n1\t"\n2\tx\n3\t"\n';
    expect(pass(log).stderr).to.match(/log.csv:2: .*3 lines[^]*--quote none/);
    expectClean(pass(log, "--quote none"), "time,note", '1,""""', "2,x", '3,""""');
  });

  it("takes t and f for booleans", () => {
    const { stdout } = folderWith().run("demux", { input: "time,v,c1\n1,a,t\n2,b,f\n3,c,T\n" });
    expect(stdout).to.equal("port,time,v\no1,1,a\no1,3,c\n");
  });

  it("keeps a quote within a bare cell", () => {
    expect(decode('time,part\n1,5" pipe\n2,6" pipe\n').rows.map(({ cells }) => cells[1])).to.eql([
      '5" pipe',
      '6" pipe',
    ]);
  });
});
