// The kernel's table of keys against its twin, a map of their texts.
import { expect } from "chai";
import fc from "fast-check";
import { Arena } from "../../../dist/core/rows/arena.js";
import { RowStore } from "../../../dist/core/rows/store.js";
import { Keys } from "../../../dist/inputs/ports/keys.js";
import { folderWith, lines } from "../../support/command.js";
import { holds } from "../../support/decode.js";
import { diceFrom } from "../../support/logs.js";

const CELL_LISTS = [[0], [1], [0, 1], [1, 0], [0, 1, 2]];

function withKeys(use) {
  const arena = new Arena();
  const store = new RowStore(arena);
  const schema = store.schemas.add({ names: ["a", "b", "c"], time: [0] });
  const keys = new Keys(arena, { inputs: [{ keyFields: ["a"] }, { keyFields: ["a", "b", "c"] }] });
  use(keys, (cells) => store.build(schema, { cells, line: 1, status: 1, text: "" }), arena);
  arena.release();
}

describe("Keys", () => {
  it("give rows one number just where their texts are the same, whatever the cells and their spelling", () => {
    holds(40, fc.nat(), fc.constantFrom(3, 40, 3000), (seed, variety) => {
      const { below, pick } = diceFrom(seed);
      // They differ in one byte or in length, around the ends of words and of what an entry may have.
      const word = () => {
        const bare = `${"x".repeat(pick(0, 0, 2, 6, 7, 14, 245, 495 + below(20), 5000))}${below(variety)}`;
        const odd = pick("é", "\\u00e9", "\\u0031", "\\\\", "\\ud800", "\ufffd", ",", "\\t");
        return pick(
          bare,
          bare,
          `"${bare}"`,
          bare + odd,
          `"${bare}${odd}"`,
          `["${bare}"]`,
          "",
          '""',
          "null",
          "\0",
          "\t",
        );
      };
      withKeys((keys, rowOf, arena) => {
        const list = arena.newList(50);
        const numbers = new Map();
        for (let round = 0; round < 40; round++) {
          const [cells, codec] = [pick(...CELL_LISTS), pick(arena.plainCells, arena.typedCells)];
          list.set(Array.from(list, () => rowOf([word(), word(), word()])));
          if (below(2)) keys.assignAll(list, list.length, cells, codec);
          else for (const row of list) keys.assign(row, cells, codec);
          for (const row of list) {
            const texts = cells.map((cell) => codec.textOf(row, cell));
            const text = cells.length === 1 ? texts[0] : JSON.stringify(texts).slice(1, -1);
            if (!numbers.has(text)) numbers.set(text, numbers.size);
            expect([keys.textOf(row), arena.keyOf(row)]).to.eql([text, numbers.get(text)]);
          }
        }
      });
    });
  });

  for (const [what, key, most] of [
    ["never read a plain spelling, but to make room", "device", 30],
    ["read any other spelling only once", "Gerät", 20_000],
  ]) {
    it(what, () => {
      withKeys((keys, rowOf, arena) => {
        const rows = Array.from({ length: 20_000 }, (_, number) => rowOf([`${key} ${number}`, "", ""]));
        let reads = 0;
        const codec = { isTyped: false, textOf: (...at) => (reads++, arena.plainCells.textOf(...at)) };
        for (let round = 0; round < 3; round++) for (const row of rows) keys.assign(row, [0], codec);
        expect(reads).to.be.within(1, most);
        expect(rows.map((row) => keys.textOf(row))).to.eql(rows.map((_, number) => `${key} ${number}`));
      });
    });
  }

  it("tell texts of one length apart where there are so many that some share a hash", () => {
    const { below } = diceFrom(1);
    const texts = new Set();
    while (texts.size < 300_000) texts.add(`device-0${1e8 + below(9e8)}`);
    withKeys((keys, rowOf, arena) => {
      for (const text of texts) keys.assign(rowOf([text, "", ""]), [0], arena.plainCells);
      expect(keys.count).to.equal(texts.size);
    });
  });

  it("tell doubled quotes in a table from those of JSON", () => {
    withKeys((keys, rowOf, arena) => {
      const rows = ['"a""b"', '"a\\"b"', '"a\\n"', '"a\\n"'].map((key) => rowOf([key, "", ""]));
      rows.forEach((row, place) => keys.assign(row, [0], place % 2 ? arena.typedCells : arena.plainCells));
      expect(rows.map((row) => arena.keyOf(row))).to.eql([0, 0, 1, 2]);
    });
  });

  it("do not keep every spelling of one text", () => {
    withKeys((keys, rowOf, arena) => {
      const spell = (bits) => bits.toString(2).padStart(12, "0").replaceAll("0", "a").replaceAll("1", "\\u0061");
      const rows = Array.from({ length: 4096 }, (_, bits) => rowOf([`"${spell(bits)}"`, "", ""]));
      const { start } = arena.allocate(1 << 20);
      for (const row of rows) keys.assign(row, [0], arena.typedCells);
      expect(keys.count).to.equal(1);
      expect(arena.allocate(1 << 20).start - start).to.be.below((1 << 20) + 20_000);
    });
  });

  it("count their characters, in any alphabet", () => {
    withKeys((keys, rowOf, arena) => {
      const growth = ["abc", "äöü", "abc", "abcde"].map((key) => {
        const { bytes } = keys;
        keys.assign(rowOf([key, "", ""]), [0], arena.plainCells);
        return keys.bytes - bytes;
      });
      expect(growth).to.eql([67, 67, 0, 69]);
    });
  });

  it("are crowded once more than the spare ones have piled up, and can then be numbered anew", () => {
    withKeys((keys, rowOf, arena) => {
      const rows = ["a", "b", "c", "c"].map((key) => rowOf([key, "", ""]));
      const assign = (row) => keys.assign(row, [0], arena.plainCells);
      rows.forEach(assign);
      expect(rows.map((row) => keys.textOf(row)).join("")).to.equal("abcc");
      expect([keys.isCrowded(keys.bytes + 1), keys.isCrowded(keys.bytes, 1)]).to.eql([false, false]);
      expect(keys.isCrowded(keys.bytes)).to.equal(true);
      keys.renew((rekey) => rows.slice(2).forEach(rekey));
      assign(rows[0]);
      expect([3, 2, 0].map((at) => `${arena.keyOf(rows[at])}${keys.textOf(rows[at])}`)).to.eql(["0c", "0c", "1a"]);
    });
  });

  it("that were kept the last time may double before the next", () => {
    withKeys((keys, rowOf, arena) => {
      const rows = ["a", "b", "c", "d", "e"].map((key) => rowOf([key, "", ""]));
      const assign = (row) => keys.assign(row, [0], arena.plainCells);
      rows.slice(0, 2).forEach(assign);
      keys.renew((rekey) => rows.slice(0, 2).forEach(rekey));
      rows.slice(2, 4).forEach(assign);
      expect(keys.isCrowded(1)).to.equal(false);
      assign(rows[4]);
      expect(keys.isCrowded(1)).to.equal(true);
    });
  });

  it("take no more room however often they are numbered anew", () => {
    withKeys((keys, rowOf, arena) => {
      const rows = Array.from({ length: 2000 }, (_, number) => rowOf([`k${number}`, "", ""]));
      const tops = Array.from({ length: 4 }, () => {
        for (const row of rows) keys.assign(row, [0], arena.plainCells);
        keys.renew(() => undefined);
        return arena.allocate(1 << 20).start;
      });
      expect(tops[3] - tops[2]).to.be.below((1 << 20) + 1000);
    });
  });

  it("still find their windows once they have been numbered anew", () => {
    const log = Array.from({ length: 300_000 }, (_, row) => `${row},device ${(row * 7) % 5000},${(row * 7) % 5000}`);
    const { stdout } = folderWith({ a: `time,k,x\n${log.join("\n")}\n` }).run(
      "window a --every 100000 --by k --agg count(),min(x),max(x) --max-buffer 15MB",
    );
    const records = stdout.trim().split("\n").slice(1);
    expect(records).to.have.length(15_000);
    expect(records.filter((record) => !/device (\d+),20,\1,\1$/.test(record))).to.eql([]);
  });

  it("that never come again do not use up a small --max-buffer", () => {
    const log = lines("time,id", ...Array.from({ length: 30_000 }, (_, row) => `${row},order ${row}`));
    const { status, stdout } = folderWith({ a: log, b: log }).run("join a b --by id --max-buffer 500kB");
    expect([status, stdout.split("\n").length]).to.eql([0, 30_002]);
  });
});
