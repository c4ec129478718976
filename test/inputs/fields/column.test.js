import { deepStrictEqual } from "node:assert";
import { expect } from "chai";
import fc from "fast-check";
import { STOP_MASK } from "../../../dist/core/expressions/layout.js";
import { Sum } from "../../../dist/core/expressions/sum.js";
import { Tag, Vector } from "../../../dist/core/expressions/vector.js";
import { Arena } from "../../../dist/core/rows/arena.js";
import { ROW_BOUNDS } from "../../../dist/core/rows/layout.js";
import { Operand } from "../../../dist/inputs/fields/operand.js";
import { RowList } from "../../../dist/inputs/fields/row-list.js";

const SETTINGS = { seed: 20, numRuns: 400 };
const ROW_BYTES = 128;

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
const columnOf = (...cells) => fc.array(fc.oneof(...cells), { minLength: 1, maxLength: 100, size: "max" });

describe("a column that the kernel reads", () => {
  let arena, list, operand, block, fast, plain, path;

  before(() => {
    arena = new Arena();
    list = new RowList(arena);
    operand = new Operand(arena, () => undefined);
    block = arena.allocateZeroed(100 * ROW_BYTES);
    path = { cell: 0, codec: arena.plainCells, indexes: [] };
    fast = new Vector(arena);
    plain = new Vector(arena);
  });
  after(() => arena.release());

  /** Into `fast`, and a cell at a time into `plain`. */
  function read(cells) {
    const rows = Int32Array.from(cells, (cell, index) => {
      const start = block.start + index * ROW_BYTES;
      const first = ROW_BOUNDS + 8;
      arena.words.set([first, first + arena.write(`${cell},77`, start + first) - 2], (start + ROW_BOUNDS) / 4);
      operand.read(start / 8, path, plain, index);
      return start / 8;
    });
    list.hold(rows, 1);
    expect(operand.readAll(list, 0, path, fast, 0, rows.length) & STOP_MASK).to.equal(rows.length);
  }

  it("has the doubles of Number, and the tags of the cells read one by one", () => {
    // Pairs are read only from the start and after every few rows, so short columns try them most.
    const pair = fc.tuple(brief, fc.oneof(brief, garbled));
    const columns = fc.oneof(
      columnOf(decimal, printed, ordinary, garbled, edge),
      columnOf(brief),
      pair,
      pair.map((two) => two.toReversed()),
    );
    const property = fc.property(columns, (cells) => {
      read(cells);
      cells.forEach((cell, index) => {
        const tag = fast.tags[index];
        deepStrictEqual([cell, tag > Tag.MISSING ? Tag.OTHER : tag], [cell, plain.tags[index]]);
        if (tag < Tag.COMPUTED || tag === Tag.LONG) deepStrictEqual([cell, fast.numbers[index]], [cell, Number(cell)]);
        if (tag > Tag.MISSING && tag !== Tag.UNREAD)
          expect(plain.values[index].isQuantity, cell).to.equal(tag === Tag.LONG);
      });
    });
    fc.assert(property, { ...SETTINGS, numRuns: 3000 });
  });

  it("takes the long decimals of real logs itself", () => {
    read(["0.30000000000000004", "-1.2345678901234567e-07", "1.500000e+03", "1700000000123456789"]);
    expect([...fast.tags.subarray(0, 4)]).to.eql(Array(4).fill(Tag.LONG));
  });

  it("has the sums of its cells added one by one, wherever it is cut", () => {
    const cells = columnOf(decimal, ordinary, digits(15, 15), fc.constant(""));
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
