// When an input's records go into its union of keys. A row of that costs as much as the union is wide, so it pays only while
// new lists of keys keep coming. The union hides whether they do, so it is left now and then to see.
import { THRESHOLDS } from "../thresholds.js";

/** A schema costs about as much as so many cells of a union. */
const CELLS_FOR_SCHEMA = 2000;
/** With more rows than this for each new schema, the schemas cost too little to matter. */
const MOST_ROWS_FOR_SCHEMA = 32;
/** Once so many bytes of rows wait, the blanks of a union with more keys than this would take too much memory. */
const MOST_WAITING_BYTES = 8 << 20;
const MOST_KEYS_IN_BACKLOG = 64;

export class UnionDemand {
  isOn = false;
  /** Since it was last decided. */
  private rows = 0;
  private schemas = 0;

  constructor(private readonly union: { readonly size: number }) {}

  countRows(rows: number, waitingBytes: number): void {
    this.rows += rows;
    const hasRunOut = this.rows * this.union.size > THRESHOLDS.cellsBetweenUnionChecks;
    const isTooWide = waitingBytes > MOST_WAITING_BYTES && this.union.size > MOST_KEYS_IN_BACKLOG;
    if (isTooWide || (this.isOn && hasRunOut)) this.decide(false);
  }

  countSchema(): void {
    if (this.isOn || ++this.schemas < THRESHOLDS.schemasBeforeUnion) return;
    this.decide(this.rows / this.schemas <= Math.min(MOST_ROWS_FOR_SCHEMA, CELLS_FOR_SCHEMA / this.union.size));
  }

  private decide(isOn: boolean): void {
    this.isOn = isOn;
    this.rows = this.schemas = 0;
  }
}
