// The terms of a moving sum, where the kernel can work on them. They expire in the order in which they came, whatever their keys,
// so all wait in one queue of pages.
import { type Exact, exactOf, spellExact } from "../../numbers/exact.js";
import type { Block, Memory } from "../../rows/memory.js";
import { THRESHOLDS } from "../../thresholds.js";
import { Instant } from "../../time/instant.js";
import { absolute } from "../../time/ticks.js";
import * as layout from "../layout.js";
import { Scalar } from "../scalar.js";
import { type Sum, unitsOf } from "../sum.js";
import { Tag } from "../vector.js";

const { TERM_BYTES } = layout;
const UNITS_LIMIT = 1n << 64n;
const SPARE_SCALARS = 64;

export class TermQueue {
  /** The head is in the first and the tail in the last. Outside the kernel, neither is at the end of its page. */
  private readonly pages: Block[];
  /** For each term that the kernel cannot hold, from `firstScalar` on. */
  private scalars: Scalar[] = [];
  private firstScalar = 0;
  private readonly expiry = new Instant();

  /** `task` is the address of the kernel's task, which has the ends of the queue. */
  constructor(
    private readonly memory: Memory,
    private readonly task: number,
  ) {
    this.pages = [memory.allocate(THRESHOLDS.termPageBytes)];
    this.clear();
  }

  get count(): number {
    const { pages } = this;
    const { end, start } = pages[0];
    return ((pages.length - 1) * (end - start) + this.tail - this.lastPage.start - (this.head - start)) / TERM_BYTES;
  }

  get firstKey(): number {
    return this.keyOf(this.head);
  }

  private get lastPage(): Block {
    return this.pages[this.pages.length - 1];
  }

  private get head(): number {
    return this.memory.words[(this.task + layout.MOVING_HEAD) / 4];
  }

  private get tail(): number {
    return this.memory.words[(this.task + layout.MOVING_TAIL) / 4];
  }

  clear(): void {
    for (const page of this.pages.splice(1)) this.memory.free(page);
    this.setEnds(this.lastPage.start, this.lastPage.start);
    this.scalars.length = this.firstScalar = 0;
  }

  /** Moves an end that has come to that of its page on to the next. Returns whether one had. */
  turnPages(): boolean {
    const { head, memory, pages, tail } = this;
    const [isFirstDone, isLastFull] = [head === pages[0].end, tail === this.lastPage.end];
    if (!isFirstDone && !isLastFull) return false;
    if (isLastFull) pages.push(memory.allocate(pages[0].end - pages[0].start));
    if (isFirstDone) memory.free(pages.shift() as Block);
    this.setEnds(isFirstDone ? pages[0].start : head, isLastFull ? this.lastPage.start : tail);
    return true;
  }

  /** Whether the first is too old at this time. */
  hasExpired(time: Instant): boolean {
    return this.head !== this.tail && time.compareAt(this.memory.times, (this.head + layout.TERM_EXPIRY) / 8) >= 0;
  }

  /** It keeps the scalar, which must be a settled number. */
  push(key: number, value: Scalar, expiry: Instant): void {
    const { head, tail: term } = this;
    const { bytes, times, view, words } = this.memory;
    const isDouble = value.tag === Tag.COMPUTED && Math.abs(value.number) <= layout.LARGEST_PARTIAL;
    const decimal = plainDecimalOf(value);
    expiry.store(times, (term + layout.TERM_EXPIRY) / 8);
    words[(term + layout.TERM_KEY) / 4] = key;
    bytes[term + layout.TERM_TAG] = isDouble ? Tag.COMPUTED : decimal ? Tag.LONG : Tag.OTHER;
    if (isDouble) times[(term + layout.TERM_VALUE) / 8] = value.number;
    else if (!decimal) this.scalars.push(value);
    else {
      view.setBigUint64(term + layout.TERM_VALUE, absolute(decimal.units), true);
      bytes[term + layout.TERM_PLACES] = decimal.places;
      bytes[term + layout.TERM_IS_NEGATIVE] = Number(decimal.units < 0n);
    }
    this.setEnds(head, term + TERM_BYTES);
    this.turnPages();
  }

  /** Takes the first out of the queue, and out of its key's sum. */
  dropFirst(sum: Sum): void {
    const { head, tail } = this;
    if (this.tagOf(head) === Tag.LONG) sum.addLong(this.decimalOf(head), -1);
    else {
      const { number, tag, value } = this.valueOf(head, this.firstScalar);
      sum.add(tag, number, value, -1);
    }
    if (this.tagOf(head) === Tag.OTHER && ++this.firstScalar * 2 > this.scalars.length + SPARE_SCALARS) {
      this.scalars = this.scalars.slice(this.firstScalar);
      this.firstScalar = 0;
    }
    this.setEnds(head + TERM_BYTES, tail);
    this.turnPages();
  }

  /** From the first. The expiry lasts only for the call. */
  forEach(visit: (key: number, value: Scalar, expiry: Instant) => void): void {
    let scalar = this.firstScalar;
    for (const page of this.pages) {
      const end = page === this.lastPage ? this.tail : page.end;
      for (let term = page === this.pages[0] ? this.head : page.start; term < end; term += TERM_BYTES) {
        const expiry = this.expiry.load(this.memory.times, (term + layout.TERM_EXPIRY) / 8);
        visit(this.keyOf(term), this.valueOf(term, scalar), expiry);
        if (this.tagOf(term) === Tag.OTHER) scalar++;
      }
    }
  }

  private setEnds(head: number, tail: number): void {
    this.memory.words[(this.task + layout.MOVING_HEAD) / 4] = head;
    this.memory.words[(this.task + layout.MOVING_TAIL) / 4] = tail;
    this.memory.words[(this.task + layout.MOVING_HEAD_LIMIT) / 4] = this.pages[0].end;
    this.memory.words[(this.task + layout.MOVING_TAIL_LIMIT) / 4] = this.lastPage.end;
  }

  private keyOf(term: number): number {
    return this.memory.words[(term + layout.TERM_KEY) / 4];
  }

  private tagOf(term: number): number {
    return this.memory.bytes[term + layout.TERM_TAG];
  }

  private valueOf(term: number, scalar: number): Scalar {
    const tag = this.tagOf(term);
    if (tag === Tag.COMPUTED) return Scalar.ofNumber(this.memory.times[(term + layout.TERM_VALUE) / 8]);
    return tag === Tag.OTHER ? this.scalars[scalar] : Scalar.ofDigits(spellExact(this.decimalOf(term)));
  }

  private decimalOf(term: number): Exact {
    const { bytes, view } = this.memory;
    const units = view.getBigUint64(term + layout.TERM_VALUE, true);
    return { units: bytes[term + layout.TERM_IS_NEGATIVE] ? -units : units, places: bytes[term + layout.TERM_PLACES] };
  }
}

/** Nothing unless it is a decimal that the kernel can hold. */
function plainDecimalOf({ number, tag, value }: Scalar): Exact | undefined {
  if (tag === Tag.COMPUTED || !Number.isFinite(number)) return undefined;
  const places = tag === Tag.BOOLEAN ? 0 : tag;
  const exact = value ? exactOf(value.text) : { units: BigInt(unitsOf(number, places)), places };
  return exact.places <= layout.MOST_LONG_PLACES && absolute(exact.units) < UNITS_LIMIT ? exact : undefined;
}
