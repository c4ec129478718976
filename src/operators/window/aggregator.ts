// Feeds the rows of a batch to the aggregates of their windows. Neighbours in one window go together.
import type { Application } from "../../core/expressions/parse.js";
import type { Evaluate, Selection, Vector } from "../../core/expressions/vector.js";
import type { Arena } from "../../core/rows/arena.js";
import type { Instant } from "../../core/time/instant.js";
import type { RowScope } from "../../inputs/fields/row-scope.js";
import { AGGREGATES } from "./aggregates/index.js";
import type { Stars } from "./stars.js";
import type { KeyWindows, Window } from "./window.js";

export class Aggregator {
  private readonly evaluators: (Evaluate | undefined)[];
  /** The places of the calls that go by the values before a window. */
  private readonly carrying: number[];
  private args: (Vector | undefined)[] = [];
  private rows: Int32Array = new Int32Array(0);
  /** The stretch of the batch that has yet to be added. */
  private window: Window | undefined;
  private from = 0;
  private to = 0;

  constructor(
    private readonly arena: Arena,
    private readonly scope: RowScope,
    private readonly calls: readonly Application[],
    private readonly stars: Stars | undefined,
  ) {
    const { compiler } = scope;
    this.evaluators = calls.map(({ name, operands }) => {
      const { reads } = AGGREGATES[name];
      if (operands.length === 0) return undefined;
      return reads === "value" ? compiler.value(operands[0]) : compiler.number(operands[0], reads === "ordered");
    });
    this.carrying = calls.flatMap(({ name }, place) => (AGGREGATES[name].carries ? place : []));
  }

  /** `members` are the rows that belong in windows. */
  prepare(rows: Int32Array, members: Selection): void {
    this.rows = rows;
    this.args = this.evaluators.map((evaluate, place) =>
      evaluate?.(AGGREGATES[this.calls[place].name].carries ? this.scope.all : members),
    );
  }

  add(window: Window, index: number): void {
    const { arena, rows } = this;
    const follows = window === this.window && index === this.to;
    if (!follows || (this.stars && arena.schemaIdOf(rows[index]) !== arena.schemaIdOf(rows[this.from]))) {
      this.flush();
      this.window = window;
      this.from = index;
    }
    this.to = index + 1;
  }

  /** For each row of a key, in a window or not. */
  observe({ latest, windows }: KeyWindows, index: number, time: Instant): void {
    for (let at = 0; at < this.carrying.length; at++) {
      const place = this.carrying[at];
      const x = this.args[place] as Vector;
      if (x.isSkippedAt(index)) continue;
      for (const window of windows) window.accumulators[place].observe?.(x, index, time);
      latest[place].value.take(x, index);
      latest[place].time.copy(time);
    }
  }

  /** It must be called before a window is begun or written, and at the end of the batch. */
  flush(): void {
    const { args, from, to, window } = this;
    if (!window) return;
    this.window = undefined;
    for (let place = 0; place < args.length; place++) {
      const x = args[place];
      if (x) window.accumulators[place].add(x, from, to);
    }
    this.stars?.add(window, this.rows, from, to);
  }
}
