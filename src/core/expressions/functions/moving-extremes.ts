// The least or the greatest value in the latest stretch of time.
import { Instant } from "../../time/instant.js";
import type { CallMemory, TimedRows, Usage } from "../memories.js";
import { rankOf } from "../scalar.js";
import { Tag, type Vector } from "../vector.js";
import { TermLists } from "./term-lists.js";
import { BYTES_PER_TERM, type SavedTerms } from "./terms.js";

/** A key keeps only the terms that no later one outdoes, so its first is the extreme. */
export class MovingExtremes implements CallMemory {
  private terms = new TermLists();
  private readonly time = new Instant();

  constructor(
    private readonly length: Instant,
    private readonly usage: Usage,
    /** 1 for the greatest. */
    private readonly sign: number,
  ) {}

  addKey(): void {
    this.terms.addKey();
  }

  take(rows: TimedRows, keys: Int32Array, [x]: readonly Vector[], out: Vector): void {
    const before = this.terms.count;
    for (let index = 0; index < rows.list.count; index++)
      this.step(keys[index], x, index, out, rows.loadTime(index, this.time));
    this.usage.bytes += (this.terms.count - before) * BYTES_PER_TERM;
  }

  save(): SavedTerms[] {
    return Array.from({ length: this.terms.keys }, (_, key) => this.terms.save(key));
  }

  load(saved: readonly SavedTerms[]): void {
    const terms = (this.terms = new TermLists());
    saved.forEach((own, key) => {
      terms.addKey();
      terms.load(key, own);
    });
    this.usage.bytes += terms.count * BYTES_PER_TERM;
  }

  private step(key: number, x: Vector, index: number, out: Vector, time: Instant): void {
    const { terms } = this;
    while (terms.hasExpired(key, time)) terms.dropFirst(key);
    if (!x.isSkippedAt(index)) {
      while (terms.hasAny(key) && rankOf(x, index, terms.lastOf(key)) * this.sign > 0) terms.dropLast(key);
      terms.push(key, x, index, time.add(this.length));
    }
    if (terms.hasAny(key)) out.put(index, terms.firstOf(key));
    else out.tags[index] = Tag.MISSING;
  }
}
