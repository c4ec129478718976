import fc from "fast-check";
import { Decoder } from "../../dist/formats/text/decoder.js";
import { memory } from "../../dist/core/rows/arena.js";
import { KIND_MASK, NO_TIME, PADDED } from "../../dist/core/rows/layout.js";
import { lineOf, spellingsOf, statusOf } from "../../dist/core/rows/row.js";
import { RowStore } from "../../dist/core/rows/store.js";
import { unquote } from "../../dist/core/rows/values.js";
import { ticksAt } from "../../dist/core/time/instant.js";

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
 * `restarts`, a new decoder takes over from a saved one after each chunk. With `isOpen`, the file does not end. A
 * `dialect`, of a table with decimal points, is used and not found.
 */
export function decode(content, { sizes = [Infinity], restarts = false, isOpen = false, dialect, ...options } = {}) {
  const bytes = Buffer.from(content);
  const store = new RowStore();
  const open = () => new Decoder(store, { ...DEFAULTS, ...options }, { input: 0, file: "log" });
  let decoder = open();
  if (dialect) decoder.load({ ...decoder.save(), dialect, decimal: "." });
  const rows = [];
  const notices = [];
  const drain = () => {
    for (let batch; (batch = decoder.decode(4096));) {
      for (const row of batch.rows) rows.push(plainRow(row, store.schemas.of(row), decoder.scanner));
      if (rows.length > bytes.length + 1) throw new Error("the decoder makes rows without taking text");
    }
    notices.push(...decoder.notices.splice(0));
  };
  const restart = () => {
    const saved = JSON.stringify(decoder.save());
    decoder.dispose();
    decoder = open();
    decoder.load(JSON.parse(saved));
  };
  try {
    for (let at = 0, turn = 0; at < bytes.length; turn++) {
      decoder.push(Buffer.from(bytes.subarray(at, (at += sizes[turn % sizes.length]))));
      drain();
      if (restarts) restart();
    }
    if (!isOpen) decoder.end();
    drain();
    return {
      dialect: decoder.dialect,
      rows: rows.filter(({ verdict }) => verdict !== "empty"),
      notices: notices.toSorted((left, right) => left.topic.localeCompare(right.topic)),
    };
  } finally {
    decoder.dispose();
    store.clear();
  }
}

function plainRow(row, schema, scanner) {
  const line = lineOf(row);
  if ((statusOf(row) & KIND_MASK) >= NO_TIME) {
    const { kind, problem } = scanner.judge(row);
    return { line, verdict: kind, cause: problem?.cause };
  }
  const spellings = spellingsOf(row, schema.cells);
  return {
    line,
    ticks: ticksAt(memory.times, row),
    cells: spellings.map((spelling) => unquote(spelling, schema.isJson)),
    ...(schema.isJson ? { record: schema.spell(spellings) } : { padded: (statusOf(row) & PADDED) !== 0 }),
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
