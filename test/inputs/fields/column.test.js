import { deepStrictEqual } from "node:assert";
import { expect } from "chai";
import fc from "fast-check";
import { HAS_CODES, STOP_MASK } from "../../../dist/core/expressions/layout.js";
import { Scalar } from "../../../dist/core/expressions/scalar.js";
import { Sum } from "../../../dist/core/expressions/sum.js";
import { Kind } from "../../../dist/core/expressions/value.js";
import { Tag, Vector } from "../../../dist/core/expressions/vector.js";
import { Arena } from "../../../dist/core/rows/arena.js";
import { ROW_BOUNDS } from "../../../dist/core/rows/layout.js";
import { parseJson } from "../../../dist/core/rows/values.js";
import { Operand } from "../../../dist/inputs/fields/operand.js";
import { RowList } from "../../../dist/inputs/fields/row-list.js";

const SETTINGS = { seed: 20, numRuns: 400 };
const ROW_BYTES = 256;

const digits = (least, most) =>
  fc.string({ unit: fc.constantFrom(..."00123456789"), minLength: least, maxLength: most, size: "max" });
const optional = (text) => fc.oneof(fc.constant(""), text);
const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(""));
const decimal = joined(
  optional(fc.constant("-")),
  fc.oneof(digits(1, 3), digits(1, 21)),
  optional(joined(fc.constant("."), fc.oneof(digits(1, 5), digits(1, 21)))),
  optional(optional(joined(fc.constantFrom("e", "E", "e-", "e+"), digits(1, 2)))),
);
const printed = fc.double({ min: -1e6, max: 1e6, noNaN: true }).map(String);
const ordinary = fc.integer().map((whole) => String(whole / 70_001));
const garbled = fc.string({ unit: fc.constantFrom(..."0019..--+eé/:"), maxLength: 9 });
const brief = joined(
  optional(fc.constant("-")),
  fc.oneof(fc.nat(9999).map(String), fc.nat(9).map(String), digits(0, 9)),
  optional(joined(fc.constant("."), fc.oneof(digits(1, 3), digits(0, 8)))),
);
const edge = fc.constantFrom("-0", "-0.0", "9007199254740993", "9999999999999999999", "1e23", "2024-01-31", "NaN");
const loose = joined(
  fc.constantFrom("", "+", "-"),
  digits(0, 3),
  fc.constantFrom("", "."),
  digits(0, 3),
  optional(fc.constantFrom("E+00", "e-1", "e")),
);
const word = fc.constantFrom(..."nan -INF +Infinity info nano e5 1e5x 0x1F [1] {} true é 1é 1_000".split(" "));
const escaped = fc.constantFrom("\\u0031", "1\\u0030", "n\\u0061n", "in\\u0066", "\\n", "-\\u0031", "1e\\u0031");
const columnOf = (...cells) => fc.array(fc.oneof(...cells), { minLength: 1, maxLength: 100, size: "max" });

function isJson(text) {
  try {
    return parseJson(text) !== undefined;
  } catch {
    return false;
  }
}

describe("a column that the kernel reads", () => {
  let arena, list, operand, block, fast, plain, path;

  before(() => {
    arena = new Arena();
    list = new RowList(arena);
    operand = new Operand(arena, () => undefined);
    block = arena.allocateZeroed(100 * ROW_BYTES);
    fast = new Vector(arena);
    plain = new Vector(arena);
  });
  after(() => arena.release());

  /** Into `fast`, and a cell at a time into `plain`. */
  function read(cells, codec = arena.plainCells, indexes = []) {
    path = { cell: 0, codec, indexes };
    const rows = Int32Array.from(cells, (cell, index) => {
      const start = block.start + index * ROW_BYTES;
      const first = ROW_BOUNDS + 8;
      arena.words.set([first, first + arena.write(`${cell},77`, start + first) - 2], (start + ROW_BOUNDS) / 4);
      operand.read(start / 8, path, plain, index);
      return start / 8;
    });
    list.hold(rows, 1);
    fast.tags.fill(Tag.UNREAD);
    let flags = 0;
    for (let from = 0; from < rows.length; from++) {
      const stop = operand.readAll(list, 0, path, fast, from, rows.length);
      flags |= stop & ~STOP_MASK;
      from = stop & STOP_MASK;
      if (indexes.length === 0) expect(from).to.equal(rows.length);
    }
    return flags;
  }

  /** What the kernel says of each entry is so, and to settle it gives the value of its cell. */
  function expectAsOneByOne(cells, codec, indexes) {
    const flags = read(cells, codec, indexes);
    cells.forEach((cell, index) => {
      const tag = fast.tags[index];
      const value = plain.valueAt(index);
      if (!codec) {
        deepStrictEqual([cell, tag > Tag.MISSING ? Tag.OTHER : tag], [cell, plain.tags[index]]);
        if (tag < Tag.COMPUTED || tag === Tag.LONG) deepStrictEqual([cell, fast.numbers[index]], [cell, Number(cell)]);
        if (tag > Tag.MISSING && tag !== Tag.UNREAD)
          expect(value.isQuantity, cell).to.equal(tag === Tag.LONG && !fast.details.isTextAt(index));
      }
      if (cell === "") deepStrictEqual(fast.numbers[index], NaN);
      if (tag === Tag.TEXT) deepStrictEqual([cell, value.isNumeric, plain.isSkippedAt(index)], [cell, false, false]);
      if (tag === Tag.LONG) {
        deepStrictEqual(
          [cell, fast.numbers[index], fast.details.isTextAt(index)],
          [cell, value.number, value.kind === Kind.TEXT],
        );
        if (!value.isQuantity) expect(flags & HAS_CODES, cell).to.equal(HAS_CODES);
      }
      if (tag > Tag.MISSING) operand.settle(list.rows[index], path, fast, index);
      // A table's short elements are known to be so only to the kernel.
      if (indexes?.length) deepStrictEqual([cell, fast.textAt(index)], [cell, plain.textAt(index)]);
      else
        deepStrictEqual([cell, new Scalar().take(fast, index).save()], [cell, new Scalar().take(plain, index).save()]);
    });
  }

  it("has the doubles of Number, and the tags of the cells read one by one", () => {
    // Pairs are read only from the start and after every few rows, so short columns try them most.
    const pair = fc.tuple(brief, fc.oneof(brief, garbled));
    const columns = fc.oneof(
      columnOf(decimal, printed, ordinary, garbled, edge, loose, word),
      columnOf(brief),
      columnOf(brief, brief, fc.constantFrom("", "", "", "-", "0")),
      pair.map((two) => ["", "", ...two]),
      pair,
      pair.map((two) => two.toReversed()),
    );
    fc.assert(
      fc.property(columns, (cells) => expectAsOneByOne(cells)),
      { ...SETTINGS, numRuns: 3000 },
    );
  });

  it("has the values of strings of JSON, which may spell numbers", () => {
    const strings = fc.oneof(decimal, garbled, edge, loose, word, escaped).map((text) => `"${text}"`);
    const others = fc.constantFrom("null", "true", "false", "NaN", "-Infinity", "[1,2]", "{}");
    fc.assert(
      fc.property(columnOf(strings, strings, printed, others), (cells) => expectAsOneByOne(cells, arena.typedCells)),
      SETTINGS,
    );
  });

  it("has the elements of arrays", () => {
    const odd = fc.oneof(
      fc.constantFrom("null", '"1,2"', "[3,4]", '{"a":1,"b":2}', "NaN", "", "007", "+1", "1 2", "1]"),
      edge,
    );
    const elements = fc.array(fc.oneof({ arbitrary: fc.oneof(ordinary, fc.nat(99)), weight: 9 }, odd), {
      maxLength: 3,
    });
    fc.assert(
      fc.property(columnOf(elements), fc.constantFrom(",", ", "), fc.nat(3), (arrays, comma, element) => {
        const texts = arrays.map((array) => `[${array.join(comma)}]`);
        expectAsOneByOne(
          texts.map((text) => arena.plainCells.spellArray(text)),
          arena.plainCells,
          [element],
        );
        expectAsOneByOne(
          texts
            .filter(isJson)
            .map((text) => text.replaceAll(" ", ""))
            .concat("1"),
          arena.typedCells,
          [element],
        );
      }),
      SETTINGS,
    );
  });

  it("has what lies at a path in arrays of JSON", () => {
    const key = fc.constantFrom("a", "a", "b", "ab", "é", "", "\\u0061");
    const { array } = fc.letrec((tie) => ({
      array: fc.array(tie("value"), { maxLength: 2 }).map((values) => `[${values}]`),
      object: fc
        .array(fc.tuple(key, tie("value")), { maxLength: 3 })
        .map((members) => `{${members.map(([name, value]) => `"${name}":${value}`)}}`),
      value: fc.oneof(
        { maxDepth: 2 },
        fc.constantFrom("1.50", "-2e3", "0.30000000000000004", "null", "true", "NaN", '"],{\\""', '"07"', '""'),
        tie("array"),
        tie("object"),
        tie("object"),
      ),
    }));
    const cells = columnOf(array, array, array, fc.constantFrom("1", '"[1]"', "null")).map((all) =>
      all.filter((cell) => cell.length < 120),
    );
    const steps = fc.array(fc.constantFrom(0, 1, "a", "a", "b", "é"), { maxLength: 2 });
    fc.assert(
      fc.property(cells, fc.nat(1), steps, (cells, first, steps) =>
        expectAsOneByOne(cells, arena.typedCells, [first, ...steps]),
      ),
      SETTINGS,
    );
  });

  it("has its texts recased only as far as there is room", () => {
    read(["abcd", "efgh", "ij"]);
    const { start } = arena.allocate(64);
    arena.kernel.recase(fast.address, 3, 1, start, start + 7, plain.address);
    expect([0, 1, 2].map((index) => plain.plainTextAt(index))).to.eql(["ABCD", undefined, "IJ"]);
  });

  it("takes the long decimals of real logs itself", () => {
    read(["0.30000000000000004", "-1.2345678901234567e-07", "1.500000e+03", "1700000000000000128"]);
    expect([...fast.tags.subarray(0, 4)]).to.eql(Array(4).fill(Tag.LONG));
    read(["+1.25E+00", ".5", "+012.5", "9f2c-11"]);
    expect([...fast.tags.subarray(0, 4)]).to.eql([Tag.LONG, Tag.LONG, Tag.LONG, Tag.TEXT]);
    read(['"64012.50"'], arena.typedCells);
    expect(fast.tags[0]).to.equal(Tag.LONG);
    read(['"[1, 2.50]"'], arena.plainCells, [1]);
    expect([fast.tags[0], fast.numbers[0]]).to.eql([2, 2.5]);
  });

  it("has the moving sums and the products of its settled cells", () => {
    const factors = fc.array(fc.constantFrom(1, 10, 99_999, 2 ** 40), { minLength: 1 });
    const property = fc.property(columnOf(decimal, ordinary), factors, (cells, factors) => {
      read(cells);
      const [moving, settledMoving, products, settledProducts] = Array.from({ length: 4 }, () => new Sum());
      const places = [...cells.keys()].filter((index) => fast.tags[index] === Tag.LONG || fast.tags[index] < Tag.OTHER);
      places.forEach((index, at) => {
        for (const [sum, vector] of [
          [moving, fast],
          [settledMoving, plain],
        ]) {
          sum.addAt(vector, index);
          if (at > 2) sum.addAt(vector, places[at - 3], -1);
        }
        const [factor, value] = [factors[at % factors.length], new Scalar().standFor(fast, index)];
        if (!products.addShortProduct(value, factor, 3)) products.addProduct(value, BigInt(factor), 3);
        settledProducts.addProduct(new Scalar().take(plain, index), BigInt(factor), 3);
        deepStrictEqual([moving.save(), moving.toNumber()], [settledMoving.save(), settledMoving.toNumber()]);
      });
      deepStrictEqual([products.save(), products.toNumber()], [settledProducts.save(), settledProducts.toNumber()]);
    });
    fc.assert(property, SETTINGS);
  });

  it("has the sums of its cells added one by one, wherever it is cut", () => {
    const cells = columnOf(decimal, ordinary, digits(15, 15), fc.constantFrom("", "+1.50", "-.5", "7.", "+007"));
    const property = fc.property(cells, fc.nat(), fc.boolean(), (cells, cut, squares) => {
      read(cells);
      const [atOnce, oneByOne] = [new Sum(), new Sum()];
      cells.forEach((cell, index) => {
        const number = plain.numbers[index];
        if (fast.tags[index] === Tag.UNREAD) fast.copy(index, plain);
        if (cell === "") return;
        if (squares) oneByOne.add(Tag.COMPUTED, number * number);
        else oneByOne.add(plain.tags[index], number, plain.values[index]);
      });
      const middle = cut % cells.length;
      const count = atOnce.addAll(fast, 0, middle, squares) + atOnce.addAll(fast, middle, cells.length, squares);
      expect(count).to.equal(cells.filter(Boolean).length);
      deepStrictEqual([atOnce.save(), atOnce.toNumber()], [oneByOne.save(), oneByOne.toNumber()]);
    });
    fc.assert(property, SETTINGS);
  });
});
