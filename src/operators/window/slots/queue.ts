// The bounds of windows in slots, and a linked list of those that have an end, in the order of their ends. All that a row
// needs of its window lies in 64 bytes.
import { lengthened } from "../../../core/doubles.js";
import type { Scalar } from "../../../core/expressions/scalar.js";
import type { Value } from "../../../core/expressions/value.js";
import { Tag } from "../../../core/expressions/vector.js";
import { compareAt, type Instant } from "../../../core/time/instant.js";
import { sortNumbers } from "../bulk/key-groups.js";
import type { Bounds } from "../kinds.js";

/** No window has this slot. Its links are the two ends of the list. */
export const NO_SLOT = 0;

// The places in a slot's entry, among doubles and then among words.
const DOUBLES = 8;
const END = 0;
const START = 2;
const LABEL = 4;
const WORDS = 16;
const PREVIOUS = 10;
const NEXT = 11;
const SERIES = 12;
const LABEL_TAG = 13;
const FOLLOWS_GAP = 14;
const FREE = -1;

export class WindowQueue {
  /** Every slot is below this. */
  limit = 1;
  /** How many are in use. */
  count = 0;
  private doubles = new Float64Array(DOUBLES);
  private words = new Int32Array(this.doubles.buffer);
  private readonly labelValues: (Value | undefined)[] = [undefined];
  private readonly spare: number[] = [];
  private ranks = new Float64Array(0);

  get first(): number {
    return this.words[NO_SLOT * WORDS + NEXT];
  }

  seriesOf(slot: number): number {
    return this.words[slot * WORDS + SERIES];
  }

  followsGap(slot: number): boolean {
    return this.words[slot * WORDS + FOLLOWS_GAP] !== 0;
  }

  loadStart(slot: number, time: Instant): Instant {
    return time.load(this.doubles, slot * DOUBLES + START);
  }

  loadEnd(slot: number, time: Instant): Instant {
    return time.load(this.doubles, slot * DOUBLES + END);
  }

  loadLabel(slot: number, label: Scalar): Scalar {
    const tag = this.words[slot * WORDS + LABEL_TAG];
    return label.set(tag, this.doubles[slot * DOUBLES + LABEL], tag === Tag.OTHER ? this.labelValues[slot] : undefined);
  }

  /** Those in the list, and then those that have no end. */
  listAll(): number[] {
    const { doubles, words } = this;
    const slots: number[] = [];
    for (let slot = this.first; slot !== NO_SLOT; slot = words[slot * WORDS + NEXT]) slots.push(slot);
    for (let slot = 1; slots.length < this.count; slot++)
      if (this.seriesOf(slot) !== FREE && doubles[slot * DOUBLES + END] === Infinity) slots.push(slot);
    return slots;
  }

  /**
   * The first that are due, in the order of writing: of those that end together, the one whose key came first goes first. It
   * goes past `most` only for such.
   */
  listDue(isDue: (slot: number) => boolean, most: number): number[] {
    const { doubles, words } = this;
    const byEnd = (one: number, other: number) => compareAt(doubles, one * DOUBLES + END, other * DOUBLES + END);
    const due: number[] = [];
    for (let slot = this.first; slot !== NO_SLOT && due.length < most && isDue(slot);) {
      const from = due.length;
      do due.push(slot);
      while ((slot = words[slot * WORDS + NEXT]) !== NO_SLOT && byEnd(due[from], slot) === 0);
      if (due.length > from + 1) this.sortBySeries(due, from);
    }
    return due;
  }

  /** Returns the `limit` that so many more can bring. */
  makeRoom(count: number): number {
    const limit = Math.max(this.limit, this.count + 1 + count);
    this.doubles = lengthened(this.doubles, limit * DOUBLES);
    this.words = new Int32Array(this.doubles.buffer);
    return limit;
  }

  /** Returns its slot. If it has an end, none may have a later one. */
  add(series: number, { end, followsGap, label, start }: Bounds): number {
    const { doubles, words } = this;
    const slot = this.spare.pop() ?? this.limit++;
    this.count++;
    words[slot * WORDS + SERIES] = series;
    words[slot * WORDS + FOLLOWS_GAP] = Number(followsGap);
    words[slot * WORDS + LABEL_TAG] = label.tag;
    doubles[slot * DOUBLES + LABEL] = label.number;
    this.labelValues[slot] = label.value;
    start.store(doubles, slot * DOUBLES + START);
    if (end.finite) this.endAt(slot, end);
    else end.store(doubles, slot * DOUBLES + END);
    return slot;
  }

  /** For one that had no end. None may have a later one. */
  endAt(slot: number, end: Instant): void {
    const { words } = this;
    const last = words[NO_SLOT * WORDS + PREVIOUS];
    end.store(this.doubles, slot * DOUBLES + END);
    words[slot * WORDS + PREVIOUS] = last;
    words[slot * WORDS + NEXT] = NO_SLOT;
    words[last * WORDS + NEXT] = words[NO_SLOT * WORDS + PREVIOUS] = slot;
  }

  /** The same for one that had. */
  moveEnd(slot: number, end: Instant): void {
    this.unlink(slot);
    this.endAt(slot, end);
  }

  /** It must have an end. */
  remove(slot: number): void {
    this.unlink(slot);
    this.words[slot * WORDS + SERIES] = FREE;
    this.spare.push(slot);
    this.count--;
  }

  clear(): void {
    this.words[NO_SLOT * WORDS + PREVIOUS] = this.words[NO_SLOT * WORDS + NEXT] = NO_SLOT;
    this.spare.length = this.count = 0;
    this.labelValues.length = this.limit = 1;
  }

  private unlink(slot: number): void {
    const { words } = this;
    const previous = words[slot * WORDS + PREVIOUS];
    const next = words[slot * WORDS + NEXT];
    words[previous * WORDS + NEXT] = next;
    words[next * WORDS + PREVIOUS] = previous;
  }

  /** From this place on. Those of one key keep their order. */
  private sortBySeries(slots: number[], from: number): void {
    const tied = slots.splice(from);
    const count = tied.length;
    const ranks = (this.ranks = lengthened(this.ranks, count));
    for (let place = 0; place < count; place++) ranks[place] = this.seriesOf(tied[place]) * count + place;
    sortNumbers(ranks, count);
    for (let place = 0; place < count; place++) slots.push(tied[ranks[place] % count]);
  }
}
