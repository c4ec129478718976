// How long windows stay ordinary ones once they have had to leave the slots.

/** To move the windows to and fro costs about as much as so many rows for each key do without slots. */
const ROWS_FOR_MOVE = 4;
/** Where records cannot be made from slots, a whole batch has been cut in vain, so the setback goes by batches. */
const FIRST_SETBACK_BATCHES = 4;
const MOST_SETBACK_BATCHES = 64;

export class Backoff {
  private rowsToWait = 0;
  /** In rows. It doubles with each failure, and wears off as slots take rows. */
  private setback = 0;

  /** Counts so many more rows, and returns whether slots are then worth trying again. */
  countDown(rows: number): boolean {
    return (this.rowsToWait -= rows) <= 0;
  }

  noteMove(keys: number): void {
    this.rowsToWait = keys * ROWS_FOR_MOVE + this.setback;
  }

  noteFailure(batchRows: number): void {
    this.setback = Math.min(this.setback * 2 + batchRows * FIRST_SETBACK_BATCHES, batchRows * MOST_SETBACK_BATCHES);
  }

  noteTaken(rows: number): void {
    this.setback = Math.max(this.setback - rows, 0);
  }
}
