import { MOST_SCALED } from "../../../core/expressions/layout.js";
import type { Usage } from "../../../core/expressions/memories.js";
import { Scalar } from "../../../core/expressions/scalar.js";
import { unitsOf } from "../../../core/expressions/sum.js";
import { Tag, type Vector } from "../../../core/expressions/vector.js";
import {
  addExact,
  bigPowerOfTen,
  type Exact,
  exactOf,
  multiplyExact,
  numberOfExact,
} from "../../../core/numbers/exact.js";
import { POWERS_OF_TEN } from "../../../core/rows/values.js";
import type { Accumulator } from "./definition.js";
import { LongDecimals } from "./long-decimals.js";
import { selectPair } from "./quickselect.js";

/** Spare room is not counted, since how much there is depends on where batches end. */
const BYTES_PER_NUMBER = 8;
const BYTES_PER_LONG = 64;
/** V8 keeps up to so many doubles in its own heap, which is cheap. */
const FIRST_ROOM = 8;
/** Any larger array costs as much as hundreds of values, so up to this length it grows fourfold. */
const SMALL_ROOM = 512;
const NO_NUMBERS = new Float64Array(0);

/** From 0 to 1. */
export class Share {
  readonly exact: Exact;
  readonly units: number;

  constructor(text: string) {
    this.exact = exactOf(text);
    this.units = Number(this.exact.units);
  }
}

/** It keeps every value as a double, and also the digits of those that a double cannot give back. */
export class Quantile implements Accumulator {
  private numbers = NO_NUMBERS;
  private count = 0;
  private long: LongDecimals | undefined;
  /** If all values are short, that is their most places. */
  private greatestTag = 0;
  /** Whether its values count in `usage`. A result is asked for again if the slots could not write it. */
  private isCounted = true;

  constructor(
    private readonly share: Share,
    private readonly usage: Usage,
  ) {}

  add(x: Vector, from: number, to: number): void {
    this.makeRoom(this.count + to - from);
    const { numbers } = this;
    let { count, greatestTag } = this;
    for (let index = from; index < to; index++) {
      if (x.isSkippedAt(index)) continue;
      const tag = x.tags[index];
      const number = (numbers[count++] = x.numbers[index]);
      if (tag > greatestTag) greatestTag = tag;
      if (tag < Tag.OTHER || !Number.isFinite(number) || isShortest(x, index)) continue;
      (this.long ??= new LongDecimals()).add(x, index);
      this.usage.bytes += BYTES_PER_LONG;
    }
    this.usage.bytes += (count - this.count) * BYTES_PER_NUMBER;
    this.count = count;
    this.greatestTag = greatestTag;
  }

  result(): Scalar {
    if (this.isCounted) this.usage.bytes -= this.count * BYTES_PER_NUMBER + (this.long?.count ?? 0) * BYTES_PER_LONG;
    this.isCounted = false;
    if (this.count === 0) return new Scalar();
    return Scalar.ofNumber(this.onDoubles() ?? this.onBigints());
  }

  clear(): void {
    this.count = this.greatestTag = 0;
    this.isCounted = true;
    this.long?.clear();
  }

  /** JSON has no infinities, so those are texts. */
  save(): [(number | string)[], string[]] {
    return [
      Array.from(this.numbers.subarray(0, this.count), (one) => (Number.isFinite(one) ? one : String(one))),
      this.long?.save() ?? [],
    ];
  }

  load([numbers, long]: [(number | string)[], string[]]): void {
    this.makeRoom(numbers.length);
    for (const number of numbers) this.numbers[this.count++] = Number(number);
    if (long.length > 0) (this.long = new LongDecimals()).load(long);
    if (numbers.length > 0) this.greatestTag = Tag.OTHER;
    this.usage.bytes += numbers.length * BYTES_PER_NUMBER + long.length * BYTES_PER_LONG;
  }

  /** Nothing unless every step is exact but the last. */
  private onDoubles(): number | undefined {
    const { count, greatestTag: places, numbers, share } = this;
    if (places + share.exact.places >= Math.min(POWERS_OF_TEN.length, Tag.COMPUTED)) return undefined;
    const scale = POWERS_OF_TEN[share.exact.places];
    const position = share.units * (count - 1);
    const rest = position % scale;
    const rank = (position - rest) / scale;
    if (position > MOST_SCALED) return undefined;
    const pair = selectPair(numbers, count, rank, rest > 0 ? rank + 1 : rank);
    const low = unitsOf(pair[0], places);
    const high = unitsOf(pair[1], places);
    if (!(Math.max(-low, high) * scale <= MOST_SCALED)) return undefined;
    return (low * scale + (high - low) * rest) / POWERS_OF_TEN[places + share.exact.places];
  }

  private onBigints(): number {
    const { places, units } = multiplyExact(this.share.exact, { units: BigInt(this.count - 1), places: 0 });
    const rank = Number(units / bigPowerOfTen(places));
    const rest = { units: units % bigPowerOfTen(places), places };
    const next = rest.units > 0n ? rank + 1 : rank;
    const pair = selectPair(this.numbers, this.count, rank, next);
    if (!pair.every(Number.isFinite)) return NaN;
    const [low, high] = [this.decimalOf(pair[0], rank), this.decimalOf(pair[1], next)];
    return numberOfExact(addExact(low, multiplyExact(addExact(high, low, -1), rest)));
  }

  /** Several decimals may have the double of this rank. */
  private decimalOf(number: number, rank: number): Exact {
    const alike = this.long?.withNumber(number) ?? [];
    const usual = () => exactOf(String(number));
    if (alike.length === 0) return usual();
    let [first, equal] = [0, 0];
    for (const other of this.numbers.subarray(0, this.count)) {
      if (other < number) first++;
      else if (other === number) equal++;
    }
    while (alike.length < equal) alike.push(usual());
    return alike.sort((one, other) => Number(addExact(one, other, -1).units))[rank - first];
  }

  private makeRoom(count: number): void {
    const { numbers } = this;
    if (count <= numbers.length) return;
    const leap = Math.min(Math.max(numbers.length * 4, FIRST_ROOM), SMALL_ROOM);
    this.numbers = new Float64Array(Math.max(leap, Math.ceil(count * 1.5)));
    this.numbers.set(numbers);
  }
}

/** Whether the entry's double gives its decimal back. */
function isShortest(x: Vector, index: number): boolean {
  if (x.tags[index] === Tag.LONG)
    return Math.abs(x.details.unitsAt(index)) < MOST_SCALED || x.memory.kernel.isShortest(x.address, index) !== 0;
  const [text, shortest] = [x.textAt(index), String(x.numbers[index])];
  return text === shortest || addExact(exactOf(text), exactOf(shortest), -1).units === 0n;
}
