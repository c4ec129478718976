// Sums and extremes over the latest stretch of time.
import { Instant } from "../../time/instant.js";
import type { FunctionMemory, Usage } from "../memories.js";
import { rankOf, type SavedScalar, Scalar } from "../scalar.js";
import { type SavedSum, Sum } from "../sum.js";
import { Tag, type Vector } from "../vector.js";

interface Term {
  scalar: Scalar;
  /** The first time at which it is too old. */
  expiry: Instant;
}

type SavedTerms = [SavedScalar, string][];

const BYTES_PER_TERM = 160;

abstract class Moving implements FunctionMemory {
  /** Those before `head` have expired. */
  protected terms: Term[] = [];
  protected head = 0;
  /** As a rule one leaves for each that enters, and to use it again spares the garbage collector. */
  private spare: Term | undefined = undefined;

  constructor(
    private readonly length: Instant,
    private readonly usage: Usage,
  ) {}

  protected abstract enter(x: Vector, index: number): void;
  protected abstract leave(scalar: Scalar): void;
  protected abstract give(index: number, out: Vector): void;

  next([x]: readonly Vector[], index: number, out: Vector, time: Instant): void {
    const { terms } = this;
    for (; this.head < terms.length && terms[this.head].expiry.compare(time) <= 0; this.head++) {
      this.leave(terms[this.head].scalar);
      this.release(terms[this.head]);
    }
    if (this.head * 2 > terms.length) [this.terms, this.head] = [terms.slice(this.head), 0];
    if (!x.isSkippedAt(index)) {
      this.enter(x, index);
      const term = this.spare ?? { scalar: new Scalar(), expiry: new Instant() };
      this.spare = undefined;
      term.scalar.borrow(x, index);
      term.expiry.copy(time).add(this.length);
      this.terms.push(term);
      this.usage.bytes += BYTES_PER_TERM;
    }
    if (this.head < this.terms.length) this.give(index, out);
    else out.tags[index] = Tag.MISSING;
  }

  save(): unknown {
    return this.terms.slice(this.head).map(({ expiry, scalar }) => [scalar.save(), expiry.save()]);
  }

  load(saved: unknown): void {
    this.terms = (saved as SavedTerms).map(([scalar, expiry]) => ({
      scalar: Scalar.load(scalar),
      expiry: new Instant().restore(expiry),
    }));
    this.usage.bytes += this.terms.length * BYTES_PER_TERM;
  }

  protected release(term: Term): void {
    term.scalar.clear();
    this.usage.bytes -= BYTES_PER_TERM;
    this.spare = term;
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
    out.setNumber(index, this.sum.toNumber() / (this.isMean ? this.terms.length - this.head : 1));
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
    while (terms.length > this.head && rankOf(x, index, terms[terms.length - 1].scalar) * this.sign > 0)
      this.release(terms.pop() as Term);
  }

  protected leave(): void {
    // The next term is the extreme of those that are left.
  }

  protected give(index: number, out: Vector): void {
    out.put(index, this.terms[this.head].scalar);
  }
}
