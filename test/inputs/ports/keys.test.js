// The kernel's table of spellings against its twin, which goes by texts.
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
        const bare = `${"x".repeat(pick(0, 0, 2, 6, 7, 14, 245, 495 + below(20)))}${below(variety)}${pick("", "é")}`;
        return pick(bare, bare, `"${bare}"`, "", "null", "\0");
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

  it("read a spelling only a few times, however many keys there are", () => {
    withKeys((keys, rowOf, arena) => {
      const rows = Array.from({ length: 20_000 }, (_, key) => rowOf([`device ${key}`, "", ""]));
      let reads = 0;
      const codec = { isTyped: false, textOf: (...at) => (reads++, arena.plainCells.textOf(...at)) };
      for (let round = 0; round < 10; round++) for (const row of rows) keys.assign(row, [0], codec);
      expect(reads).to.be.within(rows.length, rows.length * 2);
    });
  });

  it("are numbered anew once more than the spare ones have piled up", () => {
    withKeys((keys, rowOf, arena) => {
      const rows = ["a", "b", "c"].map((key) => rowOf([key, "", ""]));
      const assign = (row) => keys.assign(row, [0], arena.plainCells);
      rows.forEach(assign);
      expect(keys.renewIfCrowded(keys.bytes + 1)).to.equal(undefined);
      expect(keys.renewIfCrowded(keys.bytes, 1)).to.equal(undefined);
      keys.renewIfCrowded(keys.bytes)(rows[2]);
      assign(rows[0]);
      expect([rows[2], rows[0]].map((row) => `${arena.keyOf(row)}${keys.textOf(row)}`)).to.eql(["0c", "1a"]);
    });
  });

  it("that were kept the last time may double before the next", () => {
    withKeys((keys, rowOf, arena) => {
      const rows = ["a", "b", "c", "d", "e"].map((key) => rowOf([key, "", ""]));
      const assign = (row) => keys.assign(row, [0], arena.plainCells);
      rows.slice(0, 2).forEach(assign);
      rows.slice(0, 2).forEach(keys.renewIfCrowded(1));
      rows.slice(2, 4).forEach(assign);
      expect(keys.renewIfCrowded(1)).to.equal(undefined);
      assign(rows[4]);
      expect(keys.renewIfCrowded(1)).to.be.a("function");
    });
  });

  it("are numbered anew sooner where they are long", () => {
    withKeys((keys, rowOf, arena) => {
      keys.assign(rowOf(["short", "", ""]), [0], arena.plainCells);
      expect(keys.renewIfCrowded(400)).to.equal(undefined);
      keys.assign(rowOf(["long".repeat(100), "", ""]), [0], arena.plainCells);
      expect(keys.renewIfCrowded(400)).to.be.a("function");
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
