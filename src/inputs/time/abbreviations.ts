// Finds the abbreviation of a zone in a row's time. It is mostly that of the row before, which its bytes show without a string.
import type { Schemas } from "../../core/rows/schemas.js";
import { timeTextOf } from "../../formats/time/problem.js";

const [SPACE, CAPITAL_A, CAPITAL_Z, SMALL_A, SMALL_Z] = Buffer.from(" AZaz");

export class Abbreviations {
  private last: string | undefined = undefined;

  of(row: number, schemas: Schemas): string | undefined {
    if (this.last !== undefined && endsIn(this.last, row, schemas)) return this.last;
    return (this.last = timeTextOf(row, schemas.of(row))
      .match(/[A-Z]{3,}/g)
      ?.at(-1));
  }
}

/** Whether these are the last letters of the time, after a space. */
function endsIn(capitals: string, row: number, schemas: Schemas): boolean {
  const { arena } = schemas;
  const { timeCells } = schemas.of(row);
  const cell = timeCells[timeCells.length - 1];
  const first = arena.cellStart(row, cell);
  let end = arena.cellEnd(row, cell);
  while (end > first && !isLetter(arena.bytes[end - 1])) end--;
  const start = end - capitals.length;
  if (start <= first || arena.bytes[start - 1] !== SPACE) return false;
  for (let at = start; at < end; at++) if (arena.bytes[at] !== capitals.charCodeAt(at - start)) return false;
  return true;
}

function isLetter(byte: number): boolean {
  return (byte >= CAPITAL_A && byte <= CAPITAL_Z) || (byte >= SMALL_A && byte <= SMALL_Z);
}
