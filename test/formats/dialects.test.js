import { expect } from "chai";
import fc from "fast-check";
import { chunkSizes, decode, holds, mutate, mutations } from "../support/decode.js";

const TIMES = {
  count: (row) => String(row),
  fraction: (row) => `${row}.25`,
  epoch: (row) => String(1_700_000_000_000 + row),
  iso: (row) => `2024-03-14T10:00:0${row}Z`,
  spaced: (row) => `2024-03-14 10:00:0${row}`,
  dotted: (row) => `14.03.2024 10:0${row}`,
  named: (row) => `Mar 14, 2024 10:0${row} AM`,
};
const ENCODINGS = {
  plain: (text) => Buffer.from(text),
  marked: (text) => Buffer.from(`\ufeff${text}`),
  windows: (text) => Buffer.from(text, "latin1"),
  little: (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  unmarked: (text) => Buffer.from(text, "utf16le"),
  big: (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
};
const TITLES = [
  ["Greenhouse log"],
  ["Exported by Anna, second floor"],
  ["Serial number", "20417"],
  ["Started", "2024-03-14 09:59:00"],
  ["Report of 14.03.2024"],
  [""],
];

const number = fc.constantFrom("0", "17", "-3.5", "0.125", "1020.75", "6.02e23");
const word = fc.constantFrom("ok", "Café", "two words", "a, b", 'say "hi"', "x;y", "");
const logs = fc
  .record({
    time: fc.constantFrom(...Object.keys(TIMES)),
    timeName: fc.constantFrom("time", "Time (UTC)", "Date Time", "Taken at"),
    names: fc.constantFrom(["Temp °C", "note", "level"], ["Sensor 1", "Time zone", "Sensor 2"]),
    place: fc.constantFrom(0, 0, 1, 3),
    rows: fc.array(fc.tuple(number, word, number), { minLength: 1, maxLength: 6 }),
  })
  .map(({ time, timeName, names, place, rows }) => [
    // Only a date can be found under a name that is not a time's.
    names.toSpliced(place, 0, Number.isNaN(Number(TIMES[time](0))) ? timeName : "time"),
    ...rows.map((cells, row) => cells.toSpliced(place, 0, TIMES[time](row))),
  ]);
const seldom = fc.constantFrom(false, false, false, true);
const dialects = fc.record({
  delimiter: fc.constantFrom(",", ";", "\t", "|", " "),
  end: fc.constantFrom("\n", "\r\n", "\r"),
  encoding: fc.constantFrom(...Object.keys(ENCODINGS)),
  titles: fc.subarray(TITLES),
  mark: fc.constantFrom("", "", "", "# ", "%"),
  quotesAll: seldom,
  decimalComma: seldom,
  pads: seldom,
  hint: seldom,
  units: seldom,
  comments: seldom,
  trailing: seldom,
  emptyRows: seldom,
  unended: seldom,
});

function save([names, ...rows], dialect) {
  const { delimiter } = dialect;
  const isSpace = delimiter === " ";
  const spell = (cell) => {
    const hasComma = dialect.decimalComma && delimiter !== "," && !Number.isNaN(Number(cell));
    const text = hasComma ? cell.replace(".", ",") : cell;
    const needsQuotes = dialect.quotesAll || text.includes(delimiter) || text.includes('"') || (isSpace && !text);
    return needsQuotes ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const lineOf = (cells) =>
    cells.map(spell).join(dialect.pads ? ` ${delimiter} ` : delimiter) + (dialect.trailing ? delimiter : "");
  const lines = [
    dialect.hint && !isSpace && `sep=${delimiter}`,
    dialect.comments && "# the time, and what was measured",
    ...dialect.titles.map(lineOf),
    dialect.mark + lineOf(names),
    dialect.units &&
      lineOf(
        names.map((name) => (name === "time" && !dialect.mark ? "TS" : /Temp|level|Sensor/.test(name) ? "mm" : "")),
      ),
    ...rows.flatMap((row) => [
      lineOf(row),
      dialect.emptyRows && delimiter.repeat(3),
      dialect.comments && '# a "remark',
    ]),
  ].filter((line) => line !== false);
  return ENCODINGS[dialect.encoding](lines.join(dialect.end) + (dialect.unended ? "" : dialect.end));
}

function outcomeOf(file, options) {
  try {
    return decode(file, options);
  } catch (error) {
    if (!/^(Usage|File|Limit)Error$/.test(error.constructor.name)) throw error;
    return error.message;
  }
}

describe("a log saved another way", () => {
  it("gives the names and rows of the clean table", () => {
    holds(250, logs, dialects, chunkSizes, (log, dialect, sizes) => {
      const file = save(log, dialect);
      const found = decode(file, { sizes });
      const rows = found.rows.filter(({ verdict }) => verdict !== "ignored").map(({ cells }) => cells);
      expect([found.dialect.names, ...rows], JSON.stringify(file.toString())).to.eql(log);
    });
  });

  it("gives the records of the clean JSON", () => {
    holds(100, logs, dialects, fc.nat(2), chunkSizes, ([names, ...rows], { end, encoding }, indent, sizes) => {
      const records = rows.map((row) => Object.fromEntries(names.map((name, cell) => [name, row[cell]])));
      const text = records.map((record) => JSON.stringify(record, null, indent)).join("\n");
      const found = decode(ENCODINGS[encoding](text.replaceAll("\n", end)), { sizes });
      expect(found.rows.map(({ cells }) => cells)).to.eql(rows);
    });
  });
});

describe("a damaged log", () => {
  it("is read or refused as a table in one way, wherever chunks end", () => {
    holds(150, logs, dialects, mutations, chunkSizes, (log, dialect, changes, sizes) => {
      const file = mutate(save(log, dialect), changes);
      expect(outcomeOf(file, { sizes }), JSON.stringify(file.toString("latin1"))).to.eql(outcomeOf(file));
    });
  });

  it("is read or refused as JSON in one way, wherever chunks end", () => {
    const records = [1, 2, 3].map((time) => ({ time, pose: { x: 0.5 }, tags: ["é"] }));
    const texts = fc.constantFrom(
      ...[0, 2].map((indent) => JSON.stringify(records, null, indent)),
      ...[0, 2].map((indent) => records.map((record) => `${JSON.stringify(record, null, indent)}\n`).join("")),
    );
    holds(300, texts, mutations, chunkSizes, fc.boolean(), (text, changes, sizes, skipsBadRows) => {
      const file = mutate(text, changes);
      const whole = outcomeOf(file, { skipsBadRows });
      expect(outcomeOf(file, { sizes, skipsBadRows }), JSON.stringify(file.toString("latin1"))).to.eql(whole);
    });
  });
});
