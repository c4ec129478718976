import { expect } from "chai";
import fc from "fast-check";
import { parquetMetadata, parquetReadObjects } from "hyparquet";
import { readRleBitPackedHybrid } from "hyparquet/src/encoding.js";
import { snappyUncompress } from "hysnappy";
import { Arena } from "../../../../../dist/core/rows/arena.js";
import { SecondThread } from "../../../../../dist/core/second-thread/second-thread.js";
import { THRESHOLDS } from "../../../../../dist/core/thresholds.js";
import { Column, seeGroup } from "../../../../../dist/formats/recordings/parquet/write/column.js";
import { ParquetFile } from "../../../../../dist/formats/recordings/parquet/write/file.js";
import { rowGroupsOf } from "../../../../../dist/formats/recordings/parquet/write/groups.js";
import * as layout from "../../../../../dist/formats/recordings/parquet/write/layout.js";
import { holds } from "../../../../support/decode.js";

const digits = (least, most) => fc.stringMatching(new RegExp(`^[1-9]\\d{${least - 1},${most - 1}}$`));
const signed = (number) => fc.tuple(fc.constantFrom("", "-"), number).map((parts) => parts.join(""));
const marked = (mark, json) => json.map((text) => mark + text);
const quoted = (text) => text.map((one) => JSON.stringify(one));
const date = (zones) =>
  fc
    .tuple(fc.integer({ min: -200, max: 200 }), fc.constantFrom(1, 997, 4e10), fc.constantFrom(...zones))
    .map(([count, step, zone]) => new Date(count * step).toISOString().replace("Z", zone));
const oneOf = (cells) => fc.constantFrom(...cells.split(" "));

const WHOLE = [
  marked("t", signed(digits(1, 18))),
  oneOf('t0 j-0 t"+3" @"17" t9223372036854775807 t-9223372036854775808 t9007199254740993'),
];
const KINDS = [
  [oneOf("jtrue jfalse ttrue tfalse")],
  WHOLE,
  [...WHOLE, marked("j", fc.double({ noNaN: true, noDefaultInfinity: true }).map(String))],
  [
    marked("t", signed(fc.tuple(digits(1, 6), digits(1, 15)).map((parts) => parts.join(".")))),
    oneOf('t"nan" t"NaN" jNaN j-Infinity t"inf" t".5" t"5." t1e3 t0.0 t-0.0 t9223372036854775808 t1e-320'),
  ],
  [
    marked("@", quoted(date(["Z", "+01:00", "123456Z"]))),
    oneOf('@"1677-09-22T00:00:00Z" @"2262-04-11T00:00:00Z" @"2262-04-12T00:00:00Z" @"1677-09-21T00:00:00Z"'),
  ],
  [marked("@", quoted(date([""]))), oneOf('@"04/03/2024" @"14-MAR-2024"')],
  [marked("j", quoted(fc.string({ unit: "binary", maxLength: 24 }))), oneOf('j"" j"\\ud83d\\ude00\\/" j[1,2] t"null"')],
];
const STRAY = oneOf(
  't"007" j"12" j"true" t1e999 t"nab" t"1x" ttrue t1.5 t7 t"2024-01-01" @"2300-01-01T00:00:00Z" @"09:00:00"',
);
const NAMED_ZONE = fc.constant('@"2024-01-01 10:00:00 CET"');

/** A few cells that come again and again, in runs. */
const cellsOf = (rows) =>
  fc
    .constantFrom(...KINDS)
    .chain((kind) =>
      fc.tuple(
        fc.array(fc.oneof(...kind, oneOf("j jnull")), { minLength: 1, maxLength: 40, size: "max" }),
        fc.constantFrom(1, 1, 3, 30),
        fc.oneof({ arbitrary: fc.constant(undefined), weight: 8 }, { arbitrary: STRAY, weight: 4 }, NAMED_ZONE),
        fc.nat(rows - 1),
      ),
    )
    .map(([some, run, stray, place]) =>
      Array.from({ length: rows }, (_, row) => (row === place && stray) || some[Math.floor(row / run) % some.length]),
    );
const TABLES = fc
  .integer({ min: 1, max: 150 })
  .chain((rows) => fc.array(cellsOf(rows), { minLength: 1, maxLength: 6 }));

const isNull = (cell) => cell.length === 1 || cell === "jnull";
const columnsFor = (table) => table.map((_, index) => new Column(`c${index}`, index, { dateOrder: "dmy" }));

function plainValue(column, cell) {
  if (isNull(cell)) return null;
  if (column.type === layout.STRING) return cell[1] === '"' ? JSON.parse(cell.slice(1)) : cell.slice(1);
  return column.type === layout.BOOLEAN ? cell.endsWith("true") : column.numberOf(cell);
}

async function write(arena, table, columns, thread) {
  const text = Buffer.from(table[0].map((_, row) => table.map((cells) => `${cells[row]}\n`).join("")).join(""));
  const groups = (at = 0) => rowGroupsOf(arena, (room) => -at + (at += text.copy(room, 0, at)), columns.length, thread);
  for await (const group of groups()) seeGroup(group, columns);
  const parts = [];
  const file = new ParquetFile({ write: (bytes) => parts.push(Buffer.from(bytes)) }, columns);
  for await (const group of groups()) await file.writeGroup(group);
  await file.close();
  return new Uint8Array(Buffer.concat(parts)).buffer;
}

function checkStatistics(values, statistics) {
  const { max_value: greatest, min_value: least, null_count: nulls } = statistics;
  expect(Number(nulls)).to.equal(values.filter((value) => value === null).length);
  const isText = values.some((value) => typeof value === "string");
  const compare = (one, other) =>
    isText ? Buffer.from(one).compare(Buffer.from(other)) : one < other ? -1 : +(one > other);
  const sorted = values.filter((value) => value !== null && !Number.isNaN(value)).sort(compare);
  if (sorted.length === 0 || values.includes(NaN))
    return expect([least, greatest]).to.deep.equal([undefined, undefined]);
  for (const [bound, value, side] of [
    [least, sorted[0], -1],
    [greatest, sorted.at(-1), 1],
  ]) {
    const isCut = isText && Buffer.byteLength(value) > 16;
    expect(compare(bound, value)).to.be.oneOf(isCut ? [0, side] : [0]);
    expect(statistics[side < 0 ? "is_min_value_exact" : "is_max_value_exact"] ?? true).to.equal(!isCut);
    if (bound === 0) expect(1 / bound).to.equal(side * Infinity);
  }
}

describe("the kernel's work on Parquet", () => {
  const usual = THRESHOLDS.rowGroupBytes;
  let arena;
  before(() => (arena = new Arena()));
  after(() => {
    THRESHOLDS.rowGroupBytes = usual;
    arena.release();
  });

  it("gives the types, values and statistics that a cell at a time does", async () => {
    const parsers = { timestampFromNanoseconds: (count) => count };
    const property = fc.asyncProperty(TABLES, fc.constantFrom(usual, 40, 700), async (table, groupBytes) => {
      THRESHOLDS.rowGroupBytes = groupBytes;
      const [columns, twins] = [columnsFor(table), columnsFor(table)];
      const file = await write(arena, table, columns);
      const rows = await parquetReadObjects({ file, parsers });
      const groups = parquetMetadata(file, { parsers }).row_groups;
      twins.forEach((twin, index) => {
        for (const cell of table[index]) if (!isNull(cell)) twin.seeCell(cell);
        expect([columns[index].type, columns[index].firstRounded]).to.deep.equal([twin.type, twin.firstRounded]);
        const values = table[index].map((cell) => plainValue(twin, cell));
        expect(rows.map((row) => row[twin.name])).to.deep.equal(values);
        for (const group of groups)
          checkStatistics(values.splice(0, Number(group.num_rows)), group.columns[index].meta_data.statistics);
      });
    });
    await fc.assert(property, { seed: 1970, numRuns: 500 * Number(process.env.STREAMOP_EFFORT ?? 1) });
  });

  it("gives the same bytes and warnings with the help of the second thread", async () => {
    const thread = new SecondThread(arena);
    const { sharedGroupRows, threadHeadStart } = THRESHOLDS;
    const property = fc.asyncProperty(TABLES, fc.constantFrom(40, 700), fc.boolean(), async (table, bytes, waits) => {
      Object.assign(THRESHOLDS, { rowGroupBytes: bytes, sharedGroupRows: 1, threadHeadStart: waits ? 5000 : 0 });
      const [columns, twins] = [columnsFor(table), columnsFor(table)];
      expect(await write(arena, table, columns, thread)).to.deep.equal(await write(arena, table, twins));
      expect(columns.map((one) => one.firstRounded)).to.eql(twins.map((one) => one.firstRounded));
    });
    try {
      await fc.assert(property, { seed: 1971, numRuns: 100 * Number(process.env.STREAMOP_EFFORT ?? 1) });
      expect([thread.isStarted, thread.free.calls.length]).to.eql([true, 4]);
    } finally {
      Object.assign(THRESHOLDS, { sharedGroupRows, threadHeadStart });
      await thread.close();
    }
  });

  it("reads dates by their pattern, which the second thread does not know", async () => {
    const thread = new SecondThread(arena);
    const { sharedGroupRows, threadHeadStart } = THRESHOLDS;
    Object.assign(THRESHOLDS, { rowGroupBytes: 100, sharedGroupRows: 1, threadHeadStart: 5000 });
    const columns = [new Column("time", 0, { timePattern: "%Y-%d-%m" })];
    try {
      const file = await write(arena, [Array(40).fill('@"2024-01-03"')], columns, thread);
      expect(await parquetReadObjects({ file })).to.eql(Array(40).fill({ time: new Date("2024-03-01") }));
    } finally {
      Object.assign(THRESHOLDS, { sharedGroupRows, threadHeadStart });
      await thread.close();
    }
  });

  it("ends a group by its bytes or by its cells, and later in a wide table", async () => {
    THRESHOLDS.rowGroupBytes = 600;
    for (const [cell, width, rows] of [
      ["j12345678", 2, 30],
      ["j", 2, 100],
      ["j12345678", 60, 2],
      ["j", 400, 2],
    ]) {
      const table = Array(width).fill(Array(101).fill(cell));
      const [first] = parquetMetadata(await write(arena, table, columnsFor(table))).row_groups;
      expect(Number(first.num_rows), `${width} of ${cell}`).to.equal(rows);
    }
  });

  it("makes a dictionary only where values repeat", async () => {
    THRESHOLDS.rowGroupBytes = usual;
    const table = [(row) => `t${row}`, (row) => `t${(row * 7) % 300}.5`, (row) => `j"unit ${row % 5000}"`].map(
      (cellAt) => Array.from({ length: 20_000 }, (_, row) => cellAt(row)),
    );
    const [{ columns }] = parquetMetadata(await write(arena, table, columnsFor(table))).row_groups;
    expect(columns.map(({ meta_data: meta }) => meta.encodings.includes("RLE_DICTIONARY"))).to.eql([false, true, true]);
  });

  it("says where the data begins, and frees what it has used, also for values that do not compress", async () => {
    THRESHOLDS.rowGroupBytes = 1 << 16;
    const table = [(row) => `t${Math.sin(row)}`, (row) => `t${row % 3}`].map((cellAt) =>
      Array.from({ length: 20_000 }, (_, row) => cellAt(row)),
    );
    const file = await write(arena, table, columnsFor(table));
    const { dictionary_page_offset: dictionary, data_page_offset: data } =
      parquetMetadata(file).row_groups[1].columns[1].meta_data;
    // A page's header begins with its type, doubled.
    expect([dictionary, data].map((offset) => new Uint8Array(file)[Number(offset) + 1] / 2)).to.deep.equal([2, 3]);
    const { top } = arena;
    await write(arena, table, columnsFor(table));
    expect(arena.top).to.equal(top);
  });

  it("writes runs that read back, at any width", () => {
    const runs = fc.array(fc.tuple(fc.nat(2 ** 24), fc.constantFrom(1, 1, 2, 7, 23, 24, 31, 200)), { size: "medium" });
    const [list, out] = [arena.allocate(1 << 18), arena.allocate(1 << 18)];
    holds(300, runs, fc.integer({ min: 1, max: 24 }), (some, width) => {
      const numbers = some.flatMap(([number, length]) => Array(length).fill(number % 2 ** width));
      arena.words.set(numbers, list.start / 4);
      const length = arena.kernel.writeRuns(list.start, numbers.length, width, out.start) - out.start;
      const read = Array(numbers.length);
      readRleBitPackedHybrid(
        { view: new DataView(arena.bytes.buffer, out.start, length), offset: 0 },
        width,
        read,
        length,
      );
      expect(read).to.deep.equal(numbers);
    });
  });

  it("compresses to what Snappy inflates", () => {
    const stretches = fc.array(
      fc.tuple(fc.uint8Array({ maxLength: 80, size: "max" }), fc.constantFrom(1, 1, 2, 9, 900)),
    );
    const [table, out] = [arena.allocate(layout.SNAPPY_TABLE_BYTES), arena.allocate(1 << 22)];
    holds(200, stretches, (some) => {
      const parts = some.flatMap(([part, times]) => Array(times).fill(part));
      const bytes = Buffer.concat([...parts, ...parts.toReversed()]);
      const text = arena.store(bytes);
      const end = arena.kernel.compressSnappy(text.start, text.start + bytes.length, table.start, out.start);
      arena.free(text);
      expect(bytes.equals(snappyUncompress(arena.bytes.subarray(out.start, end), bytes.length))).to.equal(true);
      expect(end - out.start).to.be.below(bytes.length / 10 + 2000);
    });
  });
});
