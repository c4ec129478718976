// JSON may have new keys in every record, as when they are ids. A schema for each would cost a hundred times the scan. So once
// an input has shown many, the keys that nothing can name are kept in cells, as `kernel/decode/keys.ts` tells them.
import type { Arena } from "../../core/rows/arena.js";
import { WORD_TABLE_BYTES, WORDS_ARE_ASCII, WORDS_NEED_INNER } from "../../core/rows/layout.js";
import type { Block } from "../../core/rows/memory.js";

/** Which of an input's keys must stay in its schemas. */
export interface NamedKeys {
  /** Every name by which a field may be looked for is somewhere in these. */
  texts: readonly string[];
  /** Whether the keys inside a field that is named are needed too. */
  needsInner: boolean;
  /** Counts the schemas of all the input's files. */
  schemasSeen: number;
}

export function tableOfWords(arena: Arena, { needsInner, texts }: NamedKeys, time: readonly string[]): Block {
  const table = arena.allocateZeroed(WORD_TABLE_BYTES);
  const text = Buffer.from(`${[...texts, ...time].join(" ").toLowerCase()} `);
  const stored = arena.store(text);
  arena.kernel.noteWords(table.start, stored.start, stored.start + text.length);
  arena.free(stored);
  arena.bytes[table.start + WORDS_NEED_INNER] = Number(needsInner);
  arena.bytes[table.start + WORDS_ARE_ASCII] = Number(text.every((byte) => byte < 0x80));
  return table;
}
