// Finds the abbreviation of a zone in a row's time. It is mostly that of the row before, which its bytes show without a string.
import type { Schemas } from "../../core/rows/schemas.js";
import { timeTextOf } from "../../formats/time/problem.js";

const [CAPITAL_A, CAPITAL_Z, SMALL] = [0x41, 0x5a, 0x20];

export class Abbreviations {
  private last: string | undefined = undefined;

  of(row: number, schemas: Schemas): string | undefined {
    if (this.last !== undefined && endsIn(this.last, row, schemas)) return this.last;
    return (this.last = timeTextOf(row, schemas.of(row))
      .match(/[A-Z]{3,}/g)
      ?.at(-1));
  }
}

/** Whether these are the last letters of the time, with no other capital before them. */
function endsIn(capitals: string, row: number, schemas: Schemas): boolean {
  const { arena } = schemas;
  const { timeCells } = schemas.of(row);
  const cell = timeCells[timeCells.length - 1];
  const first = arena.cellStart(row, cell);
  let end = arena.cellEnd(row, cell);
  while (end > first && !isCapital(arena.bytes[end - 1] & ~SMALL)) end--;
  const start = end - capitals.length;
  if (start < first || (start > first && isCapital(arena.bytes[start - 1]))) return false;
  for (let at = start; at < end; at++) if (arena.bytes[at] !== capitals.charCodeAt(at - start)) return false;
  return true;
}

function isCapital(byte: number): boolean {
  return byte >= CAPITAL_A && byte <= CAPITAL_Z;
}
