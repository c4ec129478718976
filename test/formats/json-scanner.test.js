import { isUtf8 } from "node:buffer";
import { expect } from "chai";
import fc from "fast-check";
import { KeyUnion } from "../../dist/core/rows/key-union.js";
import { UnionDemand } from "../../dist/core/rows/union-demand.js";
import { THRESHOLDS } from "../../dist/core/thresholds.js";
import { parseJson } from "../../dist/core/rows/values.js";
import { chunkSizes, decode, holds, mutate, mutations } from "../support/decode.js";

const keys = fc.constantFrom("a", "b", "é", 'q"', "a key of well over sixteen bytes", "");
const values = fc.oneof(fc.jsonValue({ maxDepth: 2, stringUnit: "grapheme" }), fc.integer(), fc.double(), fc.boolean());
const records = fc
  .array(fc.dictionary(keys, fc.oneof(values, fc.dictionary(keys, values, { maxKeys: 2 })), { maxKeys: 3 }), {
    minLength: 1,
    maxLength: 5,
  })
  .map((list) => list.flatMap((fields, time) => [0, 1].map(() => JSON.parse(JSON.stringify({ time, ...fields })))));

const STYLES = {
  lines: (list) => list.map((record) => JSON.stringify(record)).join("\n"),
  spaced: (list) => list.map((record) => JSON.stringify(record, null, 1).replace(/\n */g, " ")).join("\n\n"),
  pretty: (list) => list.map((record) => JSON.stringify(record, null, 2)).join("\n"),
  flush: (list) => STYLES.pretty(list).replace(/\n +/g, "\n"),
  hanging: (list) => STYLES.pretty(list).replace(/\{\n +/g, "{"),
  array: (list) => JSON.stringify(list),
  prettyArray: (list) => JSON.stringify(list, null, "\t"),
  lineArray: (list) => `[\n${STYLES.lines(list).replaceAll("\n", ",\n")}\n]`,
};

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

describe("the JSON scanner", () => {
  it("gives what JSON.parse does, in any layout and wherever chunks end", () => {
    const styles = fc.constantFrom(...Object.keys(STYLES));
    const ends = fc.constantFrom("\n", "\r\n", "\r");
    holds(300, records, styles, ends, fc.boolean(), chunkSizes, (list, style, end, isEnded, sizes) => {
      const file = (STYLES[style](list) + (isEnded ? "\n" : "")).replaceAll("\n", end);
      const { rows } = decode(file, { sizes });
      expect(rows.map(({ record }) => parsed(record))).to.eql(list);
      const starts = [...file.matchAll(/\{\s*"time":/g)].map(({ index }) => file.slice(0, index).split(end).length);
      expect(rows.map(({ line }) => line)).to.eql(starts);
    });
  });

  it("accepts a damaged line if JSON.parse does, and else counts it", () => {
    const first = '{"time":0,"é":0}\n';
    holds(1000, records, mutations, chunkSizes, (list, changes, sizes) => {
      const file = mutate(`${first}${STYLES.lines(list)}\n`, changes, first.length + 1);
      const expected = file
        .toString("latin1")
        .split(/\r\n?|\n/)
        .map((line) => line.replace(/^[ \t\0]+/, ""))
        .filter(Boolean)
        .map((line) => Buffer.from(line, "latin1"))
        .map((line) => (isUtf8(line) ? parsed(line.toString()) : undefined))
        .map((record) => (typeof record?.time === "number" ? record : undefined));
      expect(decode(file, { sizes }).rows.map(({ record }) => parsed(record))).to.eql(expected);
    });
  });

  it("never passes a damaged array in silence", () => {
    const styles = fc.constantFrom("array", "prettyArray", "lineArray");
    holds(500, records, styles, mutations, chunkSizes, (list, style, changes, sizes) => {
      const text = STYLES[style]([{ time: 0, é: 0 }, ...list]);
      const file = mutate(text, changes, text.indexOf("}") + 2);
      const { rows } = decode(file, { sizes });
      expect(rows).to.eql(decode(file).rows);
      if (rows.every(({ record }) => record)) expect(rows.map(({ record }) => parsed(record))).to.eql(parsed(file));
    });
  });

  it("copies NaN and Infinity as they are, and no other words", () => {
    const good = '{"time":2,"a":NaN,"b":-Infinity,"c":[Infinity,{"d":NaN}]}';
    const bad = ["-NaN", "Inf", "NaNa", "Infinity1"].map((word) => `{"time":3,"a":${word}}`);
    holds(20, chunkSizes, (sizes) => {
      const { rows } = decode(['{"time":1}', good, ...bad].join("\n"), { sizes });
      expect(rows.map(({ record, verdict }) => record ?? verdict)).to.eql([
        '{"time":1}',
        good,
        ...bad.map(() => "bad"),
      ]);
    });
    expect(parseJson('[NaN,-Infinity,"NaN","\\u0000NaN"]')).to.eql([NaN, -Infinity, "NaN", "\0NaN"]);
  });

  it("passes over a record separator", () => {
    const { rows } = decode('{"time":1}\n\x1e{"time":2}\n');
    expect(rows.map(({ record }) => record)).to.eql(['{"time":1}', '{"time":2}']);
  });

  it("keeps every digit", () => {
    const record = '{"time":1,"a":12345678901234567890.10,"b":-0,"c":1E+400,"d":[1.0,2.50]}';
    expect(decode(record).rows[0].record).to.equal(record);
  });
});

describe("the JSON scanner, with a union of keys", () => {
  const unionOf = (...strict) => new KeyUnion({ strict: ["time", ...strict], lenient: [] });
  const usual = THRESHOLDS.schemasBeforeUnion;
  afterEach(() => (THRESHOLDS.schemasBeforeUnion = usual));

  it("gives the rows that it does without, of any layout and with any damage", () => {
    THRESHOLDS.schemasBeforeUnion = 1;
    const styles = fc.constantFrom(...Object.keys(STYLES));
    let shared = 0;
    holds(600, records, styles, fc.option(mutations, { freq: 2 }), chunkSizes, (list, style, changes, sizes) => {
      const text = `${STYLES[style]([{ time: 0 }, ...list])}\n`;
      const file = mutate(text, changes ?? [], text.indexOf("}") + 4);
      const keyUnion = unionOf("b");
      // As for an earlier file of the input, from which the union has its keys.
      decode(text, { keyUnion });
      const { rows } = decode(file, { sizes, keyUnion });
      shared += rows.filter((row) => row.isUnion && delete row.isUnion).length;
      expect(rows).to.eql(decode(file, { sizes }).rows);
    });
    expect(shared).to.be.above(1000);
  });

  /** Has the keys of the bits of its number. */
  const sparse = (time, bits = time) => ({
    time,
    ...Object.fromEntries(
      [...bits.toString(2)].reverse().flatMap((bit, place) => (bit === "1" ? [[`k${place}`, 1]] : [])),
    ),
  });
  const inUnion = (list, keyUnion = unionOf()) =>
    decode(STYLES.lines(list), { keyUnion }).rows.map(({ isUnion }) => isUnion === true);

  const numbered = (length, make) => Array.from({ length }, (_, time) => make(time));

  it("takes it up once new lists of keys have come in quick succession", () => {
    const rows = inUnion(
      numbered(3000, (time) => sparse(time)),
      unionOf("k0", "k1"),
    );
    expect(rows.indexOf(true)).to.be.within(usual, usual + 10);
    expect(rows.filter(Boolean).length).to.be.above(3000 - usual - 20);
  });

  it("does without it where they come seldom", () => {
    expect(inUnion(numbered(40_000, (time) => sparse(time, Math.floor(time / 50))))).not.to.include(true);
  });

  it("leaves it when they have stopped coming, and comes back if they come again", () => {
    const wide = { time: 0, ...Object.fromEntries(numbered(500, (key) => [`k${key}`, 1])) };
    const burst = (from) =>
      numbered(2000, (time) => (time % 100 === 0 ? { ...wide, [`w${time % 7}`]: 1 } : sparse(time, from + time)));
    const rows = inUnion([...burst(0), ...numbered(30_000, (time) => sparse(time, 3)), ...burst(2000)]);
    expect([1999, 31_999, 33_999].map((row) => rows[row])).to.eql([true, false, true]);
  });

  const inTurns = (length, rowsForTurn, lists = 4) =>
    numbered(length, (time) => ({ time, [`k${Math.floor(time / rowsForTurn) % lists}`]: 1 }));

  it("takes it up where a few lists take turns, and has room for one that comes later", () => {
    const rows = inUnion([...inTurns(3000, 2), ...inTurns(3000, 2, 5)]);
    expect(rows.indexOf(true)).to.be.within(THRESHOLDS.rowsBeforeUnion, THRESHOLDS.rowsBeforeUnion + 100);
    expect(rows.slice(1000, 3000)).not.to.include(false);
    expect(rows.slice(3200)).not.to.include(false);
  });

  it("does without it where they take long turns, unless the stage asks for it", () => {
    expect(inUnion(inTurns(3000, 20))).not.to.include(true);
    expect(inUnion(inTurns(3000, 20), new KeyUnion({ strict: [], lenient: [] }, 1000)).at(-1)).to.equal(true);
  });

  it("does without it where they have many keys between them, or only bad rows come between", () => {
    expect(inUnion(inTurns(3000, 1, 7))).to.include(true);
    expect(inUnion(inTurns(3000, 1, 8))).not.to.include(true);
    const { rows } = decode('{"time":1,"x":1}\n{"time":1,"x\n'.repeat(2000), { keyUnion: unionOf() });
    expect(rows.filter(({ isUnion }) => isUnion)).to.eql([]);
  });

  it("leaves it for good once rows pile up, if only turns had brought it about", () => {
    const demand = new UnionDemand({ size: 5 });
    const isOnAfter = (waitingBytes) => {
      if (demand.countsTurns) demand.countTurns(1000, 3000, 500);
      demand.countRows(1000, waitingBytes);
      return demand.isOn;
    };
    expect([1 << 20, 9 << 20, 0].map(isOnAfter)).to.eql([true, false, false]);
  });

  it("keeps a wide one out of a long backlog", () => {
    for (const [size, isOn] of [
      [64, true],
      [65, false],
    ]) {
      const demand = new UnionDemand({ size });
      for (let schema = 0; schema < usual; schema++) demand.countSchema();
      demand.countRows(1, 1 << 20);
      expect(demand.isOn).to.equal(true);
      demand.countRows(1, 9 << 20);
      expect(demand.isOn).to.equal(isOn);
    }
  });

  it("leaves out the records with keys or named ones past its limits", () => {
    THRESHOLDS.schemasBeforeUnion = 1;
    const keys = numbered(2100, (key) => `k${key}`);
    // The second record with a key has another order, so that it is new too.
    const list = keys.flatMap((key, time) => [
      { time, [key]: 1 },
      { [key]: 1, time },
    ]);
    expect(inUnion(list).lastIndexOf(true)).to.equal(2047 * 2 - 1);
    expect(inUnion(list, unionOf(...keys)).lastIndexOf(true)).to.equal(31 * 2 - 1);
    const choices = numbered(100, (time) => sparse(time, 127 - time));
    expect(inUnion(choices, unionOf(...keys)).lastIndexOf(true)).to.equal(64);
  });
});
