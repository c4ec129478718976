// Cuts each key's rows in a batch into the windows of `--gap`, `--while` or `--runs`, and finds those that lie wholly inside it.
import { VECTOR_ROWS } from "../../../core/expressions/layout.js";
import type { Vector } from "../../../core/expressions/vector.js";
import { compareAt, Instant } from "../../../core/time/instant.js";
import type { KeyWindows } from "../window.js";
import type { WholeParts } from "./list-writer.js";
import type { WindowList } from "./list.js";

/** What is left to do with a row. One that is in a whole window may still have to end one that is not. */
export const Role = { PLACE: 0, NOTHING: 1, END: 2 } as const;

const NONE = -1;

/** A session is known by the place of its first row. */
export class Sessions {
  /** By place. */
  readonly roles = new Uint8Array(VECTOR_ROWS);
  /** The whole ones, in the order of writing, and how many rows they have. */
  readonly whole: number[] = [];
  rows = 0;
  /** By place: a row's key, its session, the next row of that, and the session that the row closes. */
  private readonly series = new Array<KeyWindows>(VECTOR_ROWS);
  private readonly owners = new Int32Array(VECTOR_ROWS);
  private readonly nexts = new Int32Array(VECTOR_ROWS);
  private readonly closed = new Int32Array(VECTOR_ROWS);
  /** By session: the row that closes it, which is its last or else the one that ends it, and how many it has. */
  private readonly closers = new Int32Array(VECTOR_ROWS);
  private readonly sizes = new Int32Array(VECTOR_ROWS);
  /** By session: whether it may go on with a window that an earlier batch has left open. */
  private readonly mayResume = new Uint8Array(VECTOR_ROWS);
  private readonly time = new Instant();

  constructor(private readonly parts: WholeParts) {}

  seriesOf(session: number): KeyWindows {
    return this.series[session];
  }

  /** It lasts until the next call. */
  endOf(session: number): Instant {
    const { kind, scope, store } = this.parts;
    const end = this.time.load(store.arena.times, scope.list.rows[this.closers[session]]);
    return kind.gap ? end.add(kind.gap) : end;
  }

  find(truths: Vector | undefined): void {
    const { closed, mayResume, nexts, roles, series, whole } = this;
    const { kind, scope, store } = this.parts;
    const { count, rows } = scope.list;
    this.cut(truths);
    roles.fill(Role.PLACE, 0, count);
    const enders: number[] = [];
    this.rows = whole.length = 0;
    for (let index = 0; index < count; index++) {
      const session = closed[index];
      series[index].tally = 0;
      if (session === NONE) continue;
      if (!mayResume[session] && this.endOf(session).compareAt(store.arena.times, rows[count - 1]) < 0) {
        for (let row = session; row !== NONE; row = nexts[row]) roles[row] = Role.NOTHING;
        this.rows += this.sizes[session];
        whole.push(session);
      } else if (kind.endsAt === "row") enders.push(index);
    }
    for (const index of enders) if (roles[index] === Role.NOTHING) roles[index] = Role.END;
    this.orderTies();
  }

  /** Lists the whole ones from this one on, with their rows in `order`, as far as both have room. */
  list(from: number, most: number, windows: WindowList, order: Int32Array): void {
    const { closers, nexts, sizes, time, whole } = this;
    const { kind, scope, store } = this.parts;
    let placed = 0;
    for (windows.count = 0; from < whole.length && windows.count < most; from++) {
      const session = whole[from];
      if (placed + sizes[session] >= VECTOR_ROWS) return;
      time.load(store.arena.times, scope.list.rows[session]).store(windows.times, windows.count * 4);
      this.endOf(session).store(windows.times, windows.count * 4 + 2);
      windows.addSpan(placed, placed + sizes[session]);
      for (let row = session; row !== NONE; row = nexts[row]) order[placed++] = row;
      // The end is copied from the row after the span.
      if (kind.endsAt === "row") order[placed++] = closers[session];
    }
  }

  /** It leaves as each key's tally one more than the place of its last row. */
  private cut(truths: Vector | undefined): void {
    const { closed, closers, mayResume, nexts, owners, series, sizes } = this;
    const { finder, kind, scope } = this.parts;
    for (let index = 0; index < scope.list.count; index++) {
      const one = (series[index] = finder.seriesAt(index));
      const last = one.tally - 1;
      const before = last === NONE ? NONE : owners[last];
      const isMember = truths?.numbers[index] !== 0;
      const goesOn = isMember && before !== NONE && kind.joins?.(last, index) !== false;
      const session = (owners[index] = goesOn ? before : isMember ? index : NONE);
      one.tally = index + 1;
      nexts[index] = closed[index] = NONE;
      if (goesOn) {
        nexts[last] = index;
        sizes[session]++;
      } else {
        sizes[index] = 1;
        mayResume[index] = Number(last === NONE && one.open !== undefined);
      }
      if (kind.gap) {
        if (goesOn) closed[last] = NONE;
        closers[(closed[index] = session)] = index;
      } else if (!goesOn && before !== NONE) closers[(closed[index] = before)] = index;
    }
  }

  /** Of those that end together, the one whose key came first in the input goes first. */
  private orderTies(): void {
    const { closers, series, whole } = this;
    const { times } = this.parts.store.arena;
    const { rows } = this.parts.scope.list;
    const order = (one: number, other: number) =>
      compareAt(times, rows[closers[one]], rows[closers[other]]) || series[one].number - series[other].number;
    for (let place = 1; place < whole.length; place++) {
      if (order(whole[place - 1], whole[place]) <= 0) continue;
      whole.sort(order);
      return;
    }
  }
}
