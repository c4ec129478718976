// For each key, the values that a moving function has in its stretch of time, from the oldest. The lists are linked through one
// array, as objects for thousands of keys would lie all over memory.
import { lengthened } from "../../doubles.js";
import { Instant } from "../../time/instant.js";
import { Scalar } from "../scalar.js";
import { Tag, type Vector } from "../vector.js";
import type { SavedTerms } from "./terms.js";

// The places in a term, among doubles and then among words. Its expiry takes two.
const DOUBLES = 5;
const EXPIRY = 0;
const NUMBER = 2;
const WORDS = 10;
const TAG = 6;
const PREVIOUS = 7;
const NEXT = 8;
/** No term has this number. Its links are written like any other's, and never read. */
const NONE = 0;

/** It stands for a term that is only a double. */
const SHORT = new Scalar();

export class TermLists {
  keys = 0;
  /** Of all keys. */
  count = 0;
  private doubles = new Float64Array(0);
  private words = new Int32Array(0);
  /** For each key, its first term and its last. */
  private ends = new Int32Array(2);
  /** By term, for those that are more than a double. */
  private readonly scalars: (Scalar | undefined)[] = [];
  /** The first of those that are not in use, which are linked too. */
  private spare = NONE;

  addKey(): void {
    const { ends } = this;
    if (++this.keys * 2 > ends.length) (this.ends = new Int32Array(ends.length * 2)).set(ends);
  }

  hasAny(key: number): boolean {
    return this.ends[key * 2] !== NONE;
  }

  /** This and `lastOf` hold only until either is asked for again. */
  firstOf(key: number): Scalar {
    return this.valueOf(this.ends[key * 2]);
  }

  lastOf(key: number): Scalar {
    return this.valueOf(this.ends[key * 2 + 1]);
  }

  /** Whether the key's first is too old at this time. */
  hasExpired(key: number, time: Instant): boolean {
    return this.hasAny(key) && time.compareAt(this.doubles, this.ends[key * 2] * DOUBLES + EXPIRY) >= 0;
  }

  /** It may borrow the entry. */
  push(key: number, x: Vector, index: number, expiry: Instant): void {
    const tag = x.tags[index];
    this.add(key, tag, x.numbers[index], expiry, tag < Tag.OTHER ? undefined : new Scalar().borrow(x, index));
  }

  dropFirst(key: number): void {
    const { ends, words } = this;
    const term = ends[key * 2];
    const next = (ends[key * 2] = words[term * WORDS + NEXT]);
    if (next === NONE) ends[key * 2 + 1] = NONE;
    words[next * WORDS + PREVIOUS] = NONE;
    this.free(term);
  }

  dropLast(key: number): void {
    const { ends, words } = this;
    const term = ends[key * 2 + 1];
    const previous = (ends[key * 2 + 1] = words[term * WORDS + PREVIOUS]);
    if (previous === NONE) ends[key * 2] = NONE;
    words[previous * WORDS + NEXT] = NONE;
    this.free(term);
  }

  save(key: number): SavedTerms {
    const saved: SavedTerms = [];
    for (let term = this.ends[key * 2]; term !== NONE; term = this.words[term * WORDS + NEXT])
      saved.push([this.valueOf(term).save(), new Instant().load(this.doubles, term * DOUBLES + EXPIRY).save()]);
    return saved;
  }

  /** The key must have none. */
  load(key: number, saved: SavedTerms): void {
    for (const [value, expiry] of saved) {
      const scalar = Scalar.load(value);
      const { number, tag } = scalar;
      this.add(key, tag, number, new Instant().restore(expiry), tag < Tag.OTHER ? undefined : scalar);
    }
  }

  private valueOf(term: number): Scalar {
    const tag = this.words[term * WORDS + TAG];
    return tag < Tag.OTHER ? SHORT.set(tag, this.doubles[term * DOUBLES + NUMBER]) : (this.scalars[term] as Scalar);
  }

  private add(key: number, tag: number, number: number, expiry: Instant, scalar: Scalar | undefined): void {
    const term = this.takeSpare();
    const { doubles, ends, scalars, words } = this;
    const last = ends[key * 2 + 1];
    expiry.store(doubles, term * DOUBLES + EXPIRY);
    doubles[term * DOUBLES + NUMBER] = number;
    words[term * WORDS + TAG] = tag;
    words[term * WORDS + PREVIOUS] = last;
    words[term * WORDS + NEXT] = NONE;
    words[last * WORDS + NEXT] = ends[key * 2 + 1] = term;
    if (last === NONE) ends[key * 2] = term;
    if (!scalar) return;
    while (scalars.length < term) scalars.push(undefined);
    scalars[term] = scalar;
  }

  private takeSpare(): number {
    const { spare } = this;
    this.count++;
    if (spare !== NONE) {
      this.spare = this.words[spare * WORDS + NEXT];
      return spare;
    }
    const doubles = lengthened(this.doubles, (this.count + 1) * DOUBLES);
    if (doubles !== this.doubles) [this.doubles, this.words] = [doubles, new Int32Array(doubles.buffer)];
    return this.count;
  }

  private free(term: number): void {
    if (this.words[term * WORDS + TAG] >= Tag.OTHER) {
      // One that has borrowed then need not be settled.
      this.scalars[term]?.clear();
      this.scalars[term] = undefined;
    }
    this.words[term * WORDS + NEXT] = this.spare;
    this.spare = term;
    this.count--;
  }
}
