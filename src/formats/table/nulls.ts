// Lays out the texts of `--null` for the kernel.
import { NULL_FIRSTS, NULL_SECONDS, NULL_TEXTS } from "../../core/rows/layout.js";

const POINT = 0x2e;

export function bytesOfNulls(nulls: readonly string[]): Buffer {
  const texts = nulls.filter(Boolean).map((text) => Buffer.from(text));
  const tables = Buffer.alloc(NULL_TEXTS);
  texts.forEach((text, place) => {
    const bit = 1 << (place % 8);
    tables[NULL_FIRSTS + text[0]] |= bit;
    // Anything may follow a lone byte, and `0` is a lookalike of `0.0`.
    const isOpen = text.length === 1 || text.subarray(0, 2).includes(POINT);
    for (let byte = 0; byte < 256; byte++) if (isOpen || byte === text[1]) tables[NULL_SECONDS + byte] |= bit;
  });
  const lengthOf = (text: Buffer) => Buffer.from(Uint32Array.of(text.length).buffer);
  return Buffer.concat([tables, ...texts.flatMap((text) => [lengthOf(text), text])]);
}
