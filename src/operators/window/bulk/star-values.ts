// The results of the aggregates of `*` for a list of windows. A vector is large, and a list of wide records is short, so
// each vector holds as many columns as fit.
import { VECTOR_ROWS } from "../../../core/expressions/layout.js";
import { Vector } from "../../../core/expressions/vector.js";
import type { Arena } from "../../../core/rows/arena.js";

/** The values of one cell in a list of records, from this entry on. */
export interface Column {
  vector: Vector;
  first: number;
}

export class StarValues {
  /** For each aggregate in turn, one for each field. Any beyond those mean nothing. */
  readonly columns: Column[] = [];
  private readonly vectors: Vector[] = [];
  private width = 0;
  private count = 0;

  constructor(private readonly arena: Arena) {}

  /** For so many aggregates, fields and windows. */
  layOut(stars: number, width: number, count: number): void {
    const { columns, vectors } = this;
    const inEach = Math.floor(VECTOR_ROWS / count);
    for (let place = 0; place < width * stars; place++) {
      const vector = (vectors[Math.floor(place / inEach)] ??= new Vector(this.arena));
      const column = (columns[place] ??= { vector, first: 0 });
      column.vector = vector;
      column.first = (place % inEach) * count;
    }
    this.width = width;
    this.count = count;
  }

  /** Unsettled entries stay so: the kernel only spells them, which needs no `origins`. */
  put(star: number, field: number, results: Vector): void {
    const { first, vector } = this.columns[star * this.width + field];
    vector.copyAsWritten(results, this.count, first);
  }
}
