// The digits of decimals that their doubles do not give back. A text for each would cost several times the rest of a quantile.
import { lengthened } from "../../../core/doubles.js";
import { Tag, type Vector } from "../../../core/expressions/vector.js";
import { type Exact, exactOf, spellExact } from "../../../core/numbers/exact.js";

// The doubles of one. Where the places are IN_TEXTS, the upper word is its place among the texts.
const NUMBER = 0;
const PLACES = 1;
const UPPER = 2;
const LOWER = 3;
const LENGTH = 4;
const IN_TEXTS = -1;
const NO_DOUBLES = new Float64Array(0);

export class LongDecimals {
  count = 0;
  private doubles = NO_DOUBLES;
  private readonly texts: string[] = [];

  add(x: Vector, index: number): void {
    const { details } = x;
    if (x.tags[index] !== Tag.LONG) this.addText(x.textAt(index));
    else this.push(x.numbers[index], details.placesAt(index), details.upperAt(index), details.lowerAt(index));
  }

  clear(): void {
    this.count = this.texts.length = 0;
  }

  /** Those that have this double. */
  withNumber(number: number): Exact[] {
    const found = [];
    for (let at = 0; at < this.count * LENGTH; at += LENGTH)
      if (this.doubles[at + NUMBER] === number) found.push(this.exactAt(at));
    return found;
  }

  /** Spelt alike however they are kept. */
  save(): string[] {
    return Array.from({ length: this.count }, (_, place) => spellExact(this.exactAt(place * LENGTH)));
  }

  load(texts: readonly string[]): void {
    for (const text of texts) this.addText(text);
  }

  private addText(text: string): void {
    this.push(Number(text), IN_TEXTS, this.texts.push(text) - 1, 0);
  }

  private push(number: number, places: number, upper: number, lower: number): void {
    const at = this.count++ * LENGTH;
    const doubles = (this.doubles = lengthened(this.doubles, at + LENGTH));
    doubles[at + NUMBER] = number;
    doubles[at + PLACES] = places;
    doubles[at + UPPER] = upper;
    doubles[at + LOWER] = lower;
  }

  private exactAt(at: number): Exact {
    const { doubles } = this;
    if (doubles[at + PLACES] === IN_TEXTS) return exactOf(this.texts[doubles[at + UPPER]]);
    const units = (BigInt(doubles[at + UPPER]) << 32n) + BigInt(doubles[at + LOWER]);
    return { units: doubles[at + NUMBER] < 0 ? -units : units, places: doubles[at + PLACES] | 0 };
  }
}
