import { deepStrictEqual } from "node:assert";
import { expect } from "chai";
import fc from "fast-check";
import { Arena } from "../../dist/core/rows/arena.js";
import { NUMBER, PADDED, RISING, SAME_SCHEMA, SAME_STATUS } from "../../dist/core/rows/layout.js";
import { RowStore } from "../../dist/core/rows/store.js";
import { SecondThread } from "../../dist/core/second-thread/second-thread.js";
import { Instant, ticksAt } from "../../dist/core/time/instant.js";
import { Sorter } from "../../dist/inputs/sort/sorter.js";
import { holds } from "../support/decode.js";
import { diceFrom } from "../support/logs.js";

const SCALES = [1n, 10n ** 9n, 10n ** 15n, 10n ** 18n, 10n ** 24n];
const WILD = 4n * 10n ** 30n;
const ORDERS = {
  shuffled: (rows) => rows,
  rising: (rows) => rows.toSorted(byTime),
  falling: (rows) => rows.toSorted((left, right) => byTime(right, left)),
  "rising twice": (rows) => [0, 1].flatMap((half) => rows.filter((_, index) => index % 2 === half).sort(byTime)),
};

const cases = fc.record({
  seed: fc.nat(),
  count: fc.constantFrom(0, 1, 2, 25, 300, 3000, 3000),
  origin: fc.constantFrom(0n, -(10n ** 15n), 17n * 10n ** 26n, -(10n ** 28n)),
  scales: fc.subarray(SCALES, { minLength: 1 }),
  spread: fc.constantFrom(1, 3, 1000, 9001, 1e6),
  hasOutliers: fc.boolean(),
  isVaried: fc.boolean(),
  texts: fc.constantFrom("words", "words", "digits", "none"),
  order: fc.constantFrom(...Object.keys(ORDERS)),
  mostBytes: fc.constantFrom(1, 100_001, 1 << 22),
  budget: fc.constantFrom(1, 1000, 1 << 20),
});

function byTime(left, right) {
  return Number(left.ticks - right.ticks);
}

function rowsOf({ seed, count, origin, scales, spread, hasOutliers, isVaried, texts, order }) {
  const { below, pick } = diceFrom(seed);
  const near = () => origin + BigInt(below(spread) - (spread >> 1)) * pick(...scales);
  // Around the sizes at which bounds need more bytes, and past the least room.
  const length = () => (below(200) === 0 ? pick(65_455 + below(40), 120_000) : pick(0, 7, 170 + below(40)));
  // Digits are packed in half bytes, unless one character, wherever it stands, is just outside their sixteen.
  const digits = () => {
    const characters = Array.from({ length: isVaried ? length() : below(50) }, () => "+-./0123456789:"[below(15)]);
    if (below(3) === 0) characters[below(characters.length + 1)] = pick("*", ";", "K", "\x0b", "é");
    return characters.join("");
  };
  const cells = {
    words: (index) => [
      `é${index}`,
      ...Array(isVaried ? pick(0, 7, 19) : 0).fill("c"),
      "x".repeat(isVaried ? length() : 0),
    ],
    digits: (index) => [`${index}`, digits()],
    none: () => [""],
  }[texts];
  const rows = Array.from({ length: count }, (_, index) => ({
    ticks: hasOutliers && below(500) === 0 ? pick(WILD, -WILD) : near(),
    line: isVaried ? index * pick(0, 1, 2 ** 40) : index,
    key: isVaried ? pick(0, index, 2 ** 32 - 1) : 0,
    status: isVaried ? pick(NUMBER, NUMBER | PADDED) : NUMBER,
    cells: cells(index),
    text: isVaried ? pick("", "", "1,2", "1,K", "as written") : "",
  }));
  return ORDERS[order](rows);
}

function sortThroughKernel(rows, { mostBytes, budget }, thread) {
  const arena = thread?.arena ?? new Arena();
  const store = new RowStore(arena);
  const schemas = [];
  const made = Int32Array.from(rows, ({ ticks, key, ...parts }) => {
    const schema = (schemas[parts.cells.length] ??= store.schemas.add({ names: parts.cells, time: [0] }));
    const row = store.build(schema, parts);
    Instant.of(ticks).store(arena.times, row);
    arena.setKey(row, key);
    return row;
  });
  const sorter = new Sorter(store, mostBytes, thread);
  for (let from = 0; from < made.length; from += 701) sorter.add(made.subarray(from, from + 701));
  const batches = [];
  for (let batch; (batch = sorter.take(budget));) {
    batches.push({ traits: batch.traits, rows: Array.from(batch.rows, (row) => plainRow(row, store)) });
    if (batches.length % 3 === 0) store.clear();
  }
  if (!thread) arena.release();
  return batches;
}

function plainRow(row, { arena, schemas }) {
  const { cells } = schemas.of(row);
  return {
    ticks: ticksAt(arena.times, row),
    line: arena.lineOf(row),
    key: arena.keyOf(row),
    status: arena.statusOf(row),
    cells: arena.spellingsOf(row, cells),
    text: arena.keptTextOf(row, cells),
  };
}

function traitsOf(rows) {
  const count = (partOf) => new Set(rows.map(partOf)).size;
  return (
    (count(({ ticks }) => ticks) === rows.length ? RISING : 0) |
    (count(({ cells }) => cells.length) === 1 ? SAME_SCHEMA : 0) |
    (count(({ status }) => status) === 1 ? SAME_STATUS : 0)
  );
}

function sortsStably(settings, thread) {
  const rows = rowsOf(settings);
  const batches = sortThroughKernel(rows, settings, thread);
  deepStrictEqual(
    batches.flatMap((batch) => batch.rows),
    rows.toSorted(byTime),
  );
  expect(batches.map(({ traits }) => traits)).to.eql(batches.map((batch) => traitsOf(batch.rows)));
}

describe("Sorter", () => {
  it("gives what a plain stable sort does, and tells what each batch has in common", () => {
    holds(150, cases, (settings) => sortsStably(settings));
  });

  describe("with a second thread", () => {
    let thread;
    beforeEach(() => (thread = new SecondThread(new Arena())));
    afterEach(() => thread.close());

    it("gives the same, and leaves no task open", () => {
      const tasks = thread.free.calls.length;
      holds(100, cases, (settings) => sortsStably(settings, thread));
      expect(thread.free.calls).to.have.length(tasks);
    });

    it("gives the same when other sorters have all its tasks", () => {
      thread.free.calls.length = 0;
      holds(30, cases, (settings) => sortsStably(settings, thread));
    });

    it("gives the same when the thread has gone", async () => {
      thread.start();
      await thread.close();
      holds(30, cases, (settings) => sortsStably(settings, thread));
    });
  });
});
