// Feeds the rows of a batch to the aggregates of their windows. The rows of one window go together.
import type { Application } from "../../core/expressions/parse.js";
import { DATES, DOUBLES, PICKS } from "../../core/expressions/scope.js";
import { type Evaluate, type Selection, Tag, Vector } from "../../core/expressions/vector.js";
import type { Arena } from "../../core/rows/arena.js";
import type { Instant } from "../../core/time/instant.js";
import { RowList } from "../../inputs/fields/row-list.js";
import type { RowScope } from "../../inputs/fields/row-scope.js";
import { AGGREGATES } from "./aggregates/index.js";
import { Grouping } from "./grouping.js";
import type { Stars } from "./stars.js";
import { type KeyWindows, NO_GROUP, type Window } from "./window.js";

const NEEDS = { value: PICKS, ordered: DATES, number: DOUBLES };

export class Aggregator {
  /** Whether any call goes by the values before a window. */
  readonly carries: boolean;
  private readonly evaluators: (Evaluate | undefined)[];
  /** The places of those calls. */
  readonly carrying: number[];
  /** For each call, the values of its argument in the batch. */
  args: (Vector | undefined)[] = [];
  private readonly grouping: Grouping;
  /** The arguments and the rows, group by group. */
  private readonly arrangedArgs: Vector[];
  private readonly arrangedRows: RowList;

  constructor(
    arena: Arena,
    private readonly scope: RowScope,
    private readonly calls: readonly Application[],
    private readonly stars: Stars | undefined,
  ) {
    const { compiler } = scope;
    this.evaluators = calls.map(({ name, operands }) => {
      const { reads } = AGGREGATES[name];
      const needs = NEEDS[reads];
      if (operands.length === 0) return undefined;
      return reads === "value" ? compiler.value(operands[0], needs) : compiler.number(operands[0], needs);
    });
    this.carrying = calls.flatMap(({ name }, place) => (AGGREGATES[name].carries ? place : []));
    this.carries = this.carrying.length > 0;
    this.grouping = new Grouping(arena);
    this.arrangedRows = new RowList(arena);
    this.arrangedArgs = calls.map(
      (_, place) =>
        new Vector(arena, (at) => {
          this.copyArgument(place, at);
        }),
    );
  }

  /** Places in the batch, window by window. */
  get order(): Int32Array {
    return this.grouping.order;
  }

  /** `members` are the rows of the scope's batch that belong in windows. */
  prepare(members: Selection): void {
    this.args = this.evaluators.map((evaluate, place) =>
      evaluate?.(AGGREGATES[this.calls[place].name].carries ? this.scope.all : members),
    );
  }

  add(window: Window, from: number, to: number): void {
    this.grouping.add(window, from, to);
  }

  /** For each row of a key, in a window or not. */
  observe({ latest, windows }: KeyWindows, index: number, time: Instant): void {
    for (let at = 0; at < this.carrying.length; at++) {
      const place = this.carrying[at];
      const x = this.args[place] as Vector;
      if (x.isSkippedAt(index)) continue;
      for (const window of windows) window.accumulators[place].observe?.(x, index, time);
      latest[place].value.borrow(x, index);
      latest[place].time.copy(time);
    }
  }

  /** It must be called at the end of the batch, whose rows may then move. */
  recall(): void {
    for (const place of this.carrying) this.args[place]?.recall();
  }

  /** It must be called before a window of the key is begun. */
  flushKey({ windows }: KeyWindows): void {
    if (windows.length > 0 && windows[windows.length - 1].group !== NO_GROUP) this.flush();
  }

  /** It must be called before a window is written, and at the end of the batch. */
  flush(): void {
    const { args, grouping, stars } = this;
    const { groups, isScattered } = grouping;
    if (groups.length === 0) return;
    try {
      if (isScattered) this.arrange(grouping.arrange());
      for (const { from, to, window } of groups) {
        for (let place = 0; place < args.length; place++) {
          const x = args[place];
          if (x) window.accumulators[place].add(isScattered ? this.arrangedArgs[place] : x, from, to);
        }
        stars?.add(window, isScattered ? this.arrangedRows : this.scope.list, from, to);
      }
      stars?.sights.review();
    } finally {
      grouping.clear();
    }
  }

  /** The arguments and the rows of the first places in `order`. Others may set those only while no rows wait for a flush. */
  arrange(count: number): { args: (Vector | undefined)[]; rows: RowList } {
    const { order } = this;
    const { list, memory } = this.scope;
    memory.kernel.copyList(this.arrangedRows.address, order.byteOffset, count);
    memory.kernel.pickMessages(this.arrangedRows.address, count, list.address);
    this.args.forEach((x, place) => {
      if (!x) return;
      const out = this.arrangedArgs[place];
      memory.kernel.gather(x.address, order.byteOffset, count, out.address);
      if (out.has(Tag.OTHER, 0, count))
        for (let at = 0; at < count; at++) if (out.tags[at] === Tag.OTHER) this.copyArgument(place, at);
    });
    return { args: this.args.map((x, place) => x && this.arrangedArgs[place]), rows: this.arrangedRows };
  }

  private copyArgument(place: number, at: number): void {
    this.arrangedArgs[place].setValue(at, (this.args[place] as Vector).valueAt(this.order[at]));
  }
}
