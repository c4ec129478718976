// When an input's records go into its union of keys. A row of that costs as much as the union is wide, so a wide one pays only
// while new lists of keys keep coming. The union hides whether they do, so it is left now and then to see. A narrow one
// that its records mostly fill pays as soon as a few lists take turns, and is left only if it grows or rows pile up.
import { THRESHOLDS } from "../thresholds.js";

/** A schema costs about as much as so many cells of a union. */
const CELLS_FOR_SCHEMA = 8000;
/** With more rows than this for each new schema, the schemas cost too little to matter. */
const MOST_ROWS_FOR_SCHEMA = 32;
/** Once so many bytes of rows wait, blanks take too much memory, unless they are few and spare a schema for each row. */
const MOST_WAITING_BYTES = 8 << 20;
const MOST_NARROW_KEYS = 64;
/** For turns, a union may have so many keys for each that a record has. */
const MOST_KEYS_FOR_OWN = 4;
/** As the most keys. */
const NO_UNION = -1;
/** A change of schema from one row to the next mostly costs as much as the union does for so many rows. */
const ROWS_FOR_TURN = 8;
/** Fewer may be no more than a start that differs from the rest. */
const LEAST_TURNS = 16;
/** Each check that finds the union still needed doubles the time to the next, up to this many times the first. */
const MOST_PATIENCE = 64;
/** To go back to a union that has just been left takes only this share of the usual number of new schemas. */
const RETURN_SHARE = 1 / 4;

export class UnionDemand {
  private hasNewLists = false;
  /** Nothing until turns have come often enough. Then the most keys with which the union pays for them. */
  private mostKeysForTurns: number | undefined;
  private patience = 1;
  private hasJustLeft = false;
  /** Since each was last decided. */
  private readonly forLists = { rows: 0, schemas: 0 };
  private readonly forTurns = { rows: 0, turns: 0, cells: 0 };

  constructor(
    private readonly union: { readonly size: number },
    private readonly rowsForTurn = ROWS_FOR_TURN,
  ) {}

  get isOn(): boolean {
    return this.hasNewLists || this.isForTurns;
  }

  get isForTurns(): boolean {
    return this.union.size <= (this.mostKeysForTurns ?? NO_UNION);
  }

  get countsTurns(): boolean {
    return this.mostKeysForTurns === undefined && this.union.size <= MOST_NARROW_KEYS;
  }

  countRows(rows: number, waitingBytes: number): void {
    const { forLists, union } = this;
    forLists.rows += rows;
    const hasRunOut = forLists.rows * union.size > THRESHOLDS.cellsBetweenUnionChecks * this.patience;
    const isTooWide = waitingBytes > MOST_WAITING_BYTES && union.size > MOST_NARROW_KEYS;
    if (waitingBytes > MOST_WAITING_BYTES) this.mostKeysForTurns = NO_UNION;
    if (this.hasNewLists && hasRunOut) this.patience = Math.min(this.patience * 2, MOST_PATIENCE);
    if (isTooWide || (this.hasNewLists && hasRunOut)) this.decide(false);
  }

  countSchema(): void {
    const { forLists, union } = this;
    const enough = THRESHOLDS.schemasBeforeUnion * (this.hasJustLeft ? RETURN_SHARE : 1);
    if (this.hasNewLists || ++forLists.schemas < enough) return;
    this.decide(forLists.rows / forLists.schemas <= Math.min(MOST_ROWS_FOR_SCHEMA, CELLS_FOR_SCHEMA / union.size));
  }

  /** Of so many rows with so many cells in all, `turns` have another schema than the one before. */
  countTurns(rows: number, cells: number, turns: number): void {
    const { forTurns } = this;
    forTurns.rows += rows;
    forTurns.cells += cells;
    forTurns.turns += turns;
    if (forTurns.rows < THRESHOLDS.rowsBeforeUnion || forTurns.turns < LEAST_TURNS) return;
    if (forTurns.rows <= forTurns.turns * this.rowsForTurn)
      this.mostKeysForTurns = Math.min((MOST_KEYS_FOR_OWN * forTurns.cells) / forTurns.rows, MOST_NARROW_KEYS);
    forTurns.rows = forTurns.cells = forTurns.turns = 0;
  }

  private decide(hasNewLists: boolean): void {
    this.hasJustLeft = this.hasNewLists && !hasNewLists;
    this.hasNewLists = hasNewLists;
    this.forLists.rows = this.forLists.schemas = 0;
  }
}
