// With `--by`, the windows of `--gap`, `--while` and `--runs` end among those of other keys, which may have begun in an earlier
// batch. So the records of the whole ones are made ahead, and each waits for its turn. `WindowOperator.place` is the twin.
import type { Vector } from "../../../core/expressions/vector.js";
import { Results } from "../../../core/messages/results.js";
import { ROW_SCHEMA } from "../../../core/rows/layout.js";
import type { Window } from "../window.js";
import { ListWriter, shapeAt, type WholeParts } from "./list-writer.js";
import { WindowList } from "./list.js";
import { Sessions } from "./sessions.js";

/** With fewer whole windows than one for so many rows, finding them costs more than it saves. */
const MOST_ROWS_FOR_WINDOW = 64;
const MOST_SKIPPED_BATCHES = 32;

export class InterleavedWindows {
  private readonly sessions: Sessions;
  private readonly windows: WindowList;
  private readonly writer: ListWriter;
  /** The records that were made ahead, and how many of those have had their turn. */
  private readonly made: Results;
  private emitted = 0;
  /** How many batches are skipped after one that was tried in vain, and how many of those are left. */
  private pause = 0;
  private toSkip = 0;

  private constructor(private readonly parts: WholeParts) {
    this.sessions = new Sessions(parts);
    this.windows = new WindowList(parts.store.arena);
    this.writer = new ListWriter(parts, this.windows, true);
    this.made = new Results(1, parts.store.arena);
  }

  static of(parts: WholeParts): InterleavedWindows | undefined {
    const isNeeded = parts.finder.isKeyed && !parts.kind.steps;
    return isNeeded && ListWriter.suits(parts) ? new InterleavedWindows(parts) : undefined;
  }

  /** If it can, it makes the records for the batch, all of whose rows must be in range. */
  begin(truths: Vector | undefined, results: Results): Pick<Sessions, "roles" | "rows"> | undefined {
    if (this.toSkip-- > 0) return undefined;
    this.parts.records.flush(results);
    this.parts.stars?.sights.hold();
    const hasMade = this.make(truths);
    this.pause = hasMade ? 0 : Math.min(this.pause * 2 + 1, MOST_SKIPPED_BATCHES);
    this.toSkip = this.pause;
    if (!hasMade) this.made.count = 0;
    return hasMade ? this.sessions : undefined;
  }

  /** At the end of each batch, even one that has failed. */
  end(): void {
    this.parts.stars?.sights.release();
  }

  /** Emits those that go before this window, or else all. */
  emitBefore(window: Window | undefined, results: Results): void {
    const { made, sessions } = this;
    for (; this.emitted < made.count; this.emitted++) {
      const session = sessions.whole[this.emitted];
      const order =
        window &&
        (sessions.endOf(session).compare(window.end) || sessions.seriesOf(session).number - window.series.number);
      if (order !== undefined && order >= 0) return;
      this.parts.records.flush(results);
      results.add(0, made.messages[this.emitted]);
    }
    this.emitted = made.count = 0;
  }

  private make(truths: Vector | undefined): boolean {
    const { made, sessions, windows, writer } = this;
    const { aggregator, copiesTimes, scope, stars } = this.parts;
    const { count } = scope.list;
    const shape = shapeAt(this.parts, 0);
    if (!shape || ((stars || copiesTimes) && scope.list.endOfSame(ROW_SCHEMA, 0, count) < count)) return false;
    sessions.find(truths);
    if (sessions.whole.length * MOST_ROWS_FOR_WINDOW < count) return false;
    while (made.count < sessions.whole.length) {
      sessions.list(made.count, shape.most, windows, aggregator.order);
      const series = sessions.whole.slice(made.count, made.count + windows.count).map((one) => sessions.seriesOf(one));
      if (writer.maker.takeOffset(windows) < windows.count || !writer.write(shape.cells, series, made)) return false;
    }
    for (const session of sessions.whole) sessions.seriesOf(session).starFields = shape.cells.fields;
    return true;
  }
}
