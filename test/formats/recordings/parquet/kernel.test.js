import { expect } from "chai";
import fc from "fast-check";
import { parquetWriteBuffer } from "hyparquet-writer";
import { Arena } from "../../../../dist/core/rows/arena.js";
import { AS_SPELT, COLUMN_BYTES, PIECE_END, PIECE_LINES } from "../../../../dist/core/rows/column-layout.js";
import { LeafColumn } from "../../../../dist/formats/recordings/parquet/columns.js";
import { widthOf } from "../../../../dist/formats/recordings/parquet/encodings.js";
import { Room } from "../../../../dist/formats/recordings/parquet/room.js";
import { typeOf } from "../../../../dist/formats/recordings/parquet/types.js";
import { folderWith, TINY_ENVIRONMENT } from "../../../support/command.js";
import { diceFrom } from "../../../support/logs.js";
import { outcomeOf } from "../../../support/making.js";

const EFFORT = Number(process.env.STREAMOP_EFFORT ?? 1);
const NANOSECONDS_IN_DAY = 86_400_000_000_000n;
const arena = new Arena();

const littleEndian = (number, width) =>
  Buffer.from(Array.from({ length: width }, (_, at) => Number(BigInt.asUintN(8, number >> BigInt(at * 8)))));

/** Of every length in bits, and beside powers of two and of ten. */
const wholes = (bits) =>
  fc
    .tuple(fc.noBias(fc.bigInt(0n, 2n ** 128n)), fc.nat(bits), fc.nat(3), fc.bigInt(-1n, 1n), fc.boolean())
    .map(([random, length, form, step, isNegative]) => {
      const size = [2n ** BigInt(length), 10n ** BigInt(Math.floor(length * 0.3))][form];
      return (size === undefined ? BigInt.asUintN(length, random) : size + step) * (isNegative ? -1n : 1n);
    });

const whole = (element, numbers = wholes(widthOf(element) * 8)) => [
  element,
  numbers.map((number) => littleEndian(number, widthOf(element))),
];
const timed = (type, unit) => ({ type, unit, isAdjustedToUTC: unit !== "MICROS" });
const timestamp = (unit, most) =>
  whole({ type: "INT64", logical_type: timed("TIMESTAMP", unit) }, fc.bigInt(-most, most));
const time = (type, unit, rate) =>
  whole({ type, logical_type: timed("TIME", unit) }, fc.bigInt(0n, 86_400n * rate - 1n));
const decimal = (scale) => ({ converted_type: "DECIMAL", scale });
const fixed = (type_length, rest) => ({ type: "FIXED_LEN_BYTE_ARRAY", type_length, ...rest });
const julian = (day, nanoseconds) => Buffer.concat([littleEndian(nanoseconds, 8), littleEndian(day, 4)]);
const randomBytes = (element) => [
  element,
  fc.noBias(fc.uint8Array({ minLength: widthOf(element), maxLength: widthOf(element) })),
];

const KINDS = [
  timestamp("MILLIS", 6n * 10n ** 13n),
  timestamp("MICROS", 6n * 10n ** 16n),
  timestamp("NANOS", 2n ** 63n - 1n),
  time("INT32", "MILLIS", 1000n),
  time("INT64", "MICROS", 10n ** 6n),
  time("INT64", "NANOS", 10n ** 9n),
  whole({ type: "INT32", converted_type: "DATE" }, fc.bigInt(-719_527n, 2_932_896n)),
  [
    { type: "INT96" },
    fc
      .tuple(fc.bigInt(1_721_060n, 5_373_484n), fc.bigInt(0n, NANOSECONDS_IN_DAY - 1n))
      .map((parts) => julian(...parts)),
  ],
  ...["INT32", "INT64"].flatMap((type) =>
    [{}, { converted_type: "UINT_32" }, ...[0, 2, 9, 16, 18, 38].map(decimal)].map((rest) => whole({ type, ...rest })),
  ),
  ...[1, 5, 8, 9, 13, 16].flatMap((width) =>
    [0, 4, 15, 16, 17, 32, 38].map((scale) => [
      fixed(width, decimal(scale)),
      wholes(width * 8).map((number) => littleEndian(number, width).reverse()),
    ]),
  ),
  whole({ type: "BOOLEAN" }, fc.bigInt(0n, 1n)),
  [{ type: "DOUBLE" }, fc.double().map((number) => Buffer.from(Float64Array.of(number).buffer))],
  [{ type: "FLOAT" }, fc.float().map((number) => Buffer.from(Float32Array.of(number).buffer))],
  randomBytes(fixed(2, { logical_type: { type: "FLOAT16" } })),
  randomBytes(fixed(16, { logical_type: { type: "UUID" } })),
  [fixed(3, { converted_type: "UTF8" }), fc.stringMatching(/^[a-z]{3}$/).map((text) => Buffer.from(text))],
];

/** Whether the kernel has done the work, and its lines. */
function speltFrom(element, list) {
  const values = { bytes: Buffer.concat(list), count: list.length, width: widthOf(element) };
  const pages = { next: () => ({ count: list.length, picks: undefined, values }) };
  const column = new LeafColumn({ arena, reserve: () => undefined }, pages, typeOf(element));
  column.fill();
  const block = arena.allocate(1 << 20);
  const out = block.start + COLUMN_BYTES;
  column.describe(block.start);
  arena.kernel.spellColumns(block.start, out, list.length, block.end);
  const lines = arena.bytes
    .toString("latin1", out + PIECE_LINES, arena.words[(out + PIECE_END) / 4])
    .split("\n")
    .slice(0, -1);
  arena.free(block);
  return { isBulk: column.kind !== AS_SPELT, lines };
}

const byTwin = (element, list) => list.map((bytes) => typeOf(element).spell(Buffer.from(bytes), 0, bytes.length));

describe("the values of Parquet in the kernel", () => {
  it("are spelt as the plain twin spells them", () => {
    KINDS.forEach(([element, values], seed) => {
      const list = fc.sample(values, { seed, numRuns: 400 });
      const lines = byTwin(element, list);
      expect(speltFrom(element, list), JSON.stringify(element)).to.deep.equal({ isBulk: true, lines });
    });
  });

  it("are left to the twin past the ends of what it can spell", () => {
    const [millis, day] = [timestamp("MILLIS", 1n)[0], { type: "INT32", converted_type: "DATE" }];
    for (const [element, bytes] of [
      [millis, littleEndian(253_402_300_800_000n, 8)],
      [millis, littleEndian(-62_167_219_200_001n, 8)],
      [timestamp("MICROS", 1n)[0], littleEndian(-62_167_219_200_000_001n, 8)],
      [day, littleEndian(2_932_897n, 4)],
      [day, littleEndian(-719_529n, 4)],
      [{ type: "INT96" }, julian(5_373_485n, 0n)],
      [{ type: "INT96" }, julian(1_721_059n, 0n)],
      [{ type: "INT96" }, julian(5_373_484n, NANOSECONDS_IN_DAY)],
      [{ type: "INT96" }, julian(1_721_060n, -1n)],
      [time("INT32", "MILLIS", 1n)[0], littleEndian(86_400_000n, 4)],
      [fixed(17, decimal(2)), Buffer.alloc(17, 3)],
      [fixed(16, decimal(60)), Buffer.alloc(16, 3)],
      [fixed(15, { logical_type: { type: "UUID" } }), Buffer.alloc(15, 3)],
    ])
      expect(speltFrom(element, [bytes])).to.deep.equal({ isBulk: false, lines: byTwin(element, [bytes]) });
  });
});

const TEXTS = ["", "a", "a b", ' "b" ', "x,y", "é\n\\\u0001", "#", "long ".repeat(40), '"'.repeat(33)];
const LEAVES = [
  [{ type: "INT32" }, (dice) => dice.below(2000) - 1000],
  [{ type: "DOUBLE" }, (dice) => dice.pick(0.5, 1e21, dice.below(1e6) / 7)],
  [{ type: "BOOLEAN" }, (dice) => dice.chance(0.5)],
  [{ type: "BYTE_ARRAY", converted_type: "UTF8" }, (dice) => dice.pick(...TEXTS)],
];

/** The elements of a field, and what makes a value of it. */
function fieldOf(dice, name, depth, form = dice.pick("leaf", "list", "struct", "map")) {
  const isRequired = dice.chance(0.3);
  const top = { name, repetition_type: isRequired ? "REQUIRED" : "OPTIONAL" };
  const orNull = (make) => () => (!isRequired && dice.chance(0.15) ? null : make());
  if (depth === 0 || form === "leaf") {
    const [element, make] = dice.pick(...LEAVES);
    return { elements: [{ ...top, ...element }], make: orNull(() => make(dice)) };
  }
  const some = (make) => Array.from({ length: dice.pick(0, 1, 2, 3, depth === 1 ? 30 : 2) }, (_, place) => make(place));
  if (form === "struct") {
    const names = ["x", 'é"', "z"].slice(dice.below(3));
    const members = names.map((member) => fieldOf(dice, member, depth - 1));
    return {
      elements: [{ ...top, num_children: names.length }, ...members.flatMap(({ elements }) => elements)],
      make: orNull(() => Object.fromEntries(members.map(({ make }, place) => [names[place], make()]))),
    };
  }
  const isMap = form === "map";
  const { elements, make } = fieldOf(dice, isMap ? "value" : "element", depth - 1);
  const key = { name: "key", repetition_type: "REQUIRED", type: "BYTE_ARRAY", converted_type: "UTF8" };
  return {
    elements: [
      { ...top, converted_type: isMap ? "MAP" : "LIST", num_children: 1 },
      { name: isMap ? "key_value" : "list", repetition_type: "REPEATED", num_children: isMap ? 2 : 1 },
      ...(isMap ? [key] : []),
      ...elements,
    ],
    make: orNull(() => (isMap ? Object.fromEntries(some((place) => [`k${place}`, make()])) : some(make))),
  };
}

describe("the kernel's room for texts of Parquet", () => {
  const GUARD = Buffer.alloc(64, "#");
  const SLACK = 16;

  it("is not overrun by a cell of quotes", () => {
    const bytes = Buffer.alloc(300, '"');
    const values = { bytes, count: 1, width: 0, bounds: Int32Array.of(0, bytes.length) };
    const type = typeOf({ type: "BYTE_ARRAY", converted_type: "UTF8" });
    const column = new LeafColumn({ arena }, { next: () => ({ count: 1, values }) }, type);
    column.fill();
    const { start } = arena.allocate(2000);
    column.describe(start);
    const counts = [500, 800].map((size) => {
      GUARD.copy(arena.bytes, start + size);
      const count = arena.kernel.spellColumns(start, start + COLUMN_BYTES, 1, start + size);
      expect(GUARD.equals(arena.bytes.subarray(start + size, start + size + GUARD.length))).to.equal(true);
      return count;
    });
    expect(counts).to.eql([0, 1]);
  });

  it("is not overrun by escapes in nested texts, or in keys that are made strings", async () => {
    const { close, fit } = Room.prototype;
    const guards = new Map();
    let overruns = 0;
    const inspect = (room) => {
      const at = guards.get(room);
      if (guards.delete(room) && !GUARD.equals(room.arena.bytes.subarray(at, at + GUARD.length))) overruns++;
    };
    Room.prototype.fit = function (size, kept) {
      inspect(this);
      const start = fit.call(this, size + GUARD.length, kept);
      guards.set(this, start + size + SLACK);
      GUARD.copy(this.arena.bytes, start + size + SLACK);
      return start;
    };
    Room.prototype.close = function () {
      inspect(this);
      close.call(this);
    };
    const required = (name, rest) => ({ name, repetition_type: "REQUIRED", ...rest });
    const text = { type: "BYTE_ARRAY", converted_type: "UTF8" };
    const keys = ["\u0001", '"', "\\", "\n"].flatMap((sign) =>
      [100, 900, 5000].map((count) => ({ k: sign.repeat(count) })),
    );
    const log = parquetWriteBuffer({
      schema: [
        { name: "root", num_children: 2 },
        required("time", { type: "INT32" }),
        required("v", { converted_type: "MAP", num_children: 1 }),
        { name: "key_value", repetition_type: "REPEATED", num_children: 2 },
        required("key", { num_children: 1 }),
        required("k", text),
        required("value", { type: "INT32" }),
      ],
      columnData: [
        { name: "time", data: keys.map((_, row) => row) },
        { name: "v", data: keys.map((key) => new Map([[key, 1]])) },
      ],
      rowGroupSize: 1,
    });
    const folder = folderWith({ log: Buffer.from(log) });
    const { output } = await outcomeOf(folder, ["select", folder.path("log")], true).finally(() =>
      Object.assign(Room.prototype, { close, fit }),
    );
    const cells = keys.map((key) => JSON.stringify({ [JSON.stringify(key)]: 1 }).replaceAll('"', '""'));
    expect(output).to.equal(`time,v\n${cells.map((cell, row) => `${row},"${cell}"\n`).join("")}`);
    expect(overruns).to.equal(0);
  });
});

describe("texts and nested values of Parquet", () => {
  const cellOf = (text) => (/[",\n]|^ | $/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

  for (let seed = 0; seed < 10 * EFFORT; seed++)
    it(`are those that were written, wherever pages end (${seed})`, () => {
      const dice = diceFrom(seed);
      const fields = ["list", "struct", "map", "leaf"].map((form) => fieldOf(dice, form, 3, form));
      const data = fields.map(({ make }) => Array.from({ length: 150 }, make));
      const times = data[0].map((_, row) => row);
      const log = parquetWriteBuffer({
        schema: [
          { name: "root", num_children: 5 },
          { name: "time", type: "INT32", repetition_type: "REQUIRED" },
          ...fields.flatMap(({ elements }) => elements),
        ],
        columnData: [
          { name: "time", data: times },
          ...fields.map(({ elements }, place) => ({ name: elements[0].name, data: data[place] })),
        ],
        pageSize: dice.pick(40, 4000),
        rowGroupSize: 100,
      });
      const spell = (value) =>
        value === null ? "" : cellOf(typeof value === "string" ? value : JSON.stringify(value));
      const rows = times.map((row) => `${[row, ...data.map((values) => spell(values[row]))].join()}\n`);
      const folder = folderWith({ log: Buffer.from(log) });
      for (const env of [{}, TINY_ENVIRONMENT])
        expect(folder.run("select log", { env }).stdout).to.equal(`time,list,struct,map,leaf\n${rows.join("")}`);
    });
});
