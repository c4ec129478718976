import fc from "fast-check";
import { TextSource } from "../../dist/formats/text/source.js";
import { Arena } from "../../dist/core/rows/arena.js";
import { KIND_MASK, NO_TIME, PADDED } from "../../dist/core/rows/layout.js";
import { RowStore } from "../../dist/core/rows/store.js";
import { ticksAt } from "../../dist/core/time/instant.js";

export const arena = new Arena();
const DEFAULTS = { mostRecordBytes: 16 << 20, keepsText: false, skipsBadRows: true };

/** The sizes of chunks, used in rotation. */
export const chunkSizes = fc.array(fc.oneof(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 1, max: 300 })), {
  minLength: 1,
  maxLength: 5,
});

/** Checks a property with a fixed seed. STREAMOP_EFFORT multiplies the number of runs. */
export function holds(runs, ...parts) {
  const numRuns = runs * Number(process.env.STREAMOP_EFFORT ?? 1);
  fc.assert(fc.property(...parts), { seed: 1970, numRuns, includeErrorInReport: true });
}

/**
 * Decodes a whole file. A good row has `ticks` and `cells`, and JSON its `record`; any other has a `verdict`. With
 * `restarts`, a new source takes over from a saved one after each chunk. With `isOpen`, the file does not end. A
 * `dialect`, of a table with decimal points, is used and not found. `onBatch` gets each batch's traits and rows.
 */
export function decode(content, settings = {}) {
  const { sizes = [Infinity], restarts, isOpen, dialect, batchBytes = 4096, onBatch, ...options } = settings;
  const bytes = Buffer.from(content);
  const store = new RowStore(arena);
  const open = () => new TextSource({ store, options: { ...DEFAULTS, ...options }, origin: { input: 0, file: "log" } });
  let source = open();
  if (dialect) source.load({ ...source.save(), dialect, decimal: "." });
  const rows = [];
  const notices = [];
  const drain = () => {
    for (let batch; (batch = source.read(batchBytes));) {
      const first = rows.length;
      for (const row of batch.rows) rows.push(plainRow(row, store.schemas.of(row), source));
      onBatch?.(batch.traits, rows.slice(first));
      if (rows.length > bytes.length + 1) throw new Error("the source makes rows without taking text");
    }
    notices.push(...source.notices.splice(0));
  };
  const restart = () => {
    const saved = JSON.stringify(source.save());
    source.dispose();
    source = open();
    source.load(JSON.parse(saved));
  };
  try {
    for (let at = 0, turn = 0; at < bytes.length; turn++) {
      source.push(Buffer.from(bytes.subarray(at, (at += sizes[turn % sizes.length]))));
      drain();
      if (restarts) restart();
    }
    if (!isOpen) source.end();
    drain();
    return {
      dialect: source.dialect,
      rows: rows.filter(({ verdict }) => verdict !== "empty"),
      notices: notices.toSorted((left, right) => left.topic.localeCompare(right.topic)),
    };
  } finally {
    source.dispose();
    store.clear();
    store.dispose();
  }
}

function plainRow(row, schema, source) {
  const line = arena.lineOf(row);
  if ((arena.statusOf(row) & KIND_MASK) >= NO_TIME) {
    const { kind, explain } = source.judge(row);
    return { line, verdict: kind, cause: explain?.().cause };
  }
  const { cells } = schema.ownRecordOf(row);
  return {
    line,
    ticks: ticksAt(arena.times, row),
    cells: cells.map((cell) => schema.codec.textIn(cell)),
    ...(schema.isUnion && { isUnion: true }),
    ...(schema.codec.isTyped ? { record: schema.spell(row) } : { padded: (arena.statusOf(row) & PADDED) !== 0 }),
  };
}

/** A byte to insert, change or delete, at a share of the way through a file. */
export const mutations = fc.array(
  fc.record({
    share: fc.nat(999),
    removes: fc.nat(2),
    inserts: fc.constantFrom("", ...'"\\,;:{}[]#%.-+e01tn \t\r\n\0\x7f\xc3\xff'),
  }),
  { minLength: 1, maxLength: 3 },
);

/** Leaves the first `kept` bytes alone. */
export function mutate(content, changes, kept = 0) {
  let text = Buffer.from(content).toString("latin1");
  for (const { share, removes, inserts } of changes) {
    const at = kept + Math.floor(((text.length - kept) * share) / 1000);
    text = text.slice(0, at) + inserts + text.slice(at + removes);
  }
  return Buffer.from(text, "latin1");
}
