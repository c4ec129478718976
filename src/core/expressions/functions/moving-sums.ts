// Sums and extremes over the latest stretch of time.
import { Queue } from "../../messages/queue.js";
import { Instant } from "../../time/instant.js";
import type { CallMemory, FunctionMemory, Usage } from "../memories.js";
import { rankOf } from "../scalar.js";
import { type SavedSum, Sum } from "../sum.js";
import { Tag, type Vector } from "../vector.js";
import { type SavedTerms, Terms } from "./terms.js";

const BYTES_PER_TERM = 160;
const EXPIRY = new Instant();

type SavedMovingSum = [SavedTerms, SavedSum];

/** Terms expire in the order in which they came, whatever their keys, so all wait in one list, which is read from end to end. */
export class MovingSums implements CallMemory {
  private terms = new Terms();
  /** The key of each term, in the same order. */
  private keys = new Queue();
  // These two are by key.
  private sums: Sum[] = [];
  private counts: number[] = [];

  constructor(
    private readonly length: Instant,
    private readonly usage: Usage,
    private readonly isMean: boolean,
  ) {}

  addKey(): void {
    this.sums.push(new Sum());
    this.counts.push(0);
  }

  next(key: number, args: readonly Vector[], index: number, out: Vector, time: Instant): void {
    const { counts, terms } = this;
    const x = args[0];
    const sum = this.sums[key];
    while (terms.hasExpired(time)) this.dropFirst();
    if (!x.isSkippedAt(index)) {
      sum.addAt(x, index);
      terms.push(x, index, EXPIRY.copy(time).add(this.length));
      this.noteTerm(key);
    }
    if (counts[key] > 0) out.setNumber(index, sum.toNumber() / (this.isMean ? counts[key] : 1));
    else out.tags[index] = Tag.MISSING;
  }

  save(): SavedMovingSum[] {
    const { keys, sums, terms } = this;
    const saved = sums.map((sum): SavedMovingSum => [[], sum.save()]);
    terms.save().forEach((term, place) => saved[keys.at(keys.head + place)][0].push(term));
    return saved;
  }

  load(saved: readonly SavedMovingSum[]): void {
    const all = saved
      .flatMap(([terms], key) => terms.map((term) => ({ key, term, expiry: new Instant().restore(term[1]) })))
      .sort((one, other) => one.expiry.compare(other.expiry));
    [this.terms, this.keys, this.sums, this.counts] = [new Terms(), new Queue(), [], []];
    saved.forEach(([, sum], key) => {
      this.addKey();
      this.sums[key].load(sum);
    });
    this.terms.load(all.map(({ term }) => term));
    for (const { key } of all) this.noteTerm(key);
  }

  private noteTerm(key: number): void {
    this.keys.push(key);
    this.counts[key]++;
    this.usage.bytes += BYTES_PER_TERM;
  }

  private dropFirst(): void {
    const key = this.keys.take();
    const { lender, number, place, tag, value } = this.terms.first;
    if (lender) this.sums[key].addAt(lender, place, -1);
    else this.sums[key].add(tag, number, value, -1);
    this.terms.dropFirst();
    this.counts[key]--;
    this.usage.bytes -= BYTES_PER_TERM;
  }
}

/** It keeps only the terms that no later one outdoes, so the first is the extreme. */
export class MovingExtreme implements FunctionMemory {
  private readonly terms = new Terms();

  constructor(
    private readonly length: Instant,
    private readonly usage: Usage,
    /** 1 for the greatest. */
    private readonly sign: number,
  ) {}

  next(args: readonly Vector[], index: number, out: Vector, time: Instant): void {
    const { terms } = this;
    const x = args[0];
    const before = terms.count;
    while (terms.hasExpired(time)) terms.dropFirst();
    if (!x.isSkippedAt(index)) {
      while (terms.count > 0 && rankOf(x, index, terms.last) * this.sign > 0) terms.dropLast();
      terms.push(x, index, EXPIRY.copy(time).add(this.length));
    }
    this.usage.bytes += (terms.count - before) * BYTES_PER_TERM;
    if (terms.count > 0) out.put(index, terms.first);
    else out.tags[index] = Tag.MISSING;
  }

  save(): SavedTerms {
    return this.terms.save();
  }

  load(saved: SavedTerms): void {
    this.terms.load(saved);
    this.usage.bytes += this.terms.count * BYTES_PER_TERM;
  }
}
