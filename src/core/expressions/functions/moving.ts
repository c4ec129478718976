// Sums and extremes over the latest stretch of time.
import { Instant } from "../../time/instant.js";
import type { FunctionMemory, Usage } from "../memories.js";
import { rankOf, type Scalar } from "../scalar.js";
import { type SavedSum, Sum } from "../sum.js";
import { Tag, type Vector } from "../vector.js";
import { type SavedTerms, Terms } from "./terms.js";

const BYTES_PER_TERM = 160;
const EXPIRY = new Instant();

abstract class Moving implements FunctionMemory {
  protected readonly terms = new Terms();

  constructor(
    private readonly length: Instant,
    protected readonly usage: Usage,
  ) {}

  protected abstract enter(x: Vector, index: number): void;
  protected abstract leave(scalar: Scalar): void;
  protected abstract give(index: number, out: Vector): void;

  next([x]: readonly Vector[], index: number, out: Vector, time: Instant): void {
    const { terms } = this;
    while (terms.hasExpired(time)) {
      this.leave(terms.first);
      terms.dropFirst();
      this.usage.bytes -= BYTES_PER_TERM;
    }
    if (!x.isSkippedAt(index)) {
      this.enter(x, index);
      terms.push(x, index, EXPIRY.copy(time).add(this.length));
      this.usage.bytes += BYTES_PER_TERM;
    }
    if (terms.count > 0) this.give(index, out);
    else out.tags[index] = Tag.MISSING;
  }

  save(): unknown {
    return this.terms.save();
  }

  load(saved: unknown): void {
    this.terms.load(saved as SavedTerms);
    this.usage.bytes += this.terms.count * BYTES_PER_TERM;
  }
}

export class MovingSum extends Moving {
  private readonly sum = new Sum();

  constructor(
    length: Instant,
    usage: Usage,
    private readonly isMean: boolean,
  ) {
    super(length, usage);
  }

  override save(): [unknown, SavedSum] {
    return [super.save(), this.sum.save()];
  }

  override load([terms, sum]: [unknown, SavedSum]): void {
    super.load(terms);
    this.sum.load(sum);
  }

  protected enter(x: Vector, index: number): void {
    this.sum.addAt(x, index);
  }

  protected leave({ lender, number, place, tag, value }: Scalar): void {
    if (lender) this.sum.addAt(lender, place, -1);
    else this.sum.add(tag, number, value, -1);
  }

  protected give(index: number, out: Vector): void {
    out.setNumber(index, this.sum.toNumber() / (this.isMean ? this.terms.count : 1));
  }
}

/** It keeps only the terms that no later one outdoes, so the first is the extreme. */
export class MovingExtreme extends Moving {
  constructor(
    length: Instant,
    usage: Usage,
    /** 1 for the greatest. */
    private readonly sign: number,
  ) {
    super(length, usage);
  }

  protected enter(x: Vector, index: number): void {
    const { terms } = this;
    while (terms.count > 0 && rankOf(x, index, terms.last) * this.sign > 0) {
      terms.dropLast();
      this.usage.bytes -= BYTES_PER_TERM;
    }
  }

  protected leave(): void {
    // The next term is the extreme of those that are left.
  }

  protected give(index: number, out: Vector): void {
    out.put(index, this.terms.first);
  }
}
