import type { Usage } from "../../../core/expressions/memories.js";
import { Scalar, Tag, type Vector } from "../../../core/expressions/vector.js";
import { addExact, type Exact, exactOf, multiplyExact, spellExact } from "../../../core/numbers/exact.js";
import type { Accumulator } from "./definition.js";

const BYTES_PER_LONG = 64;

/** It keeps every value as a double, and also the digits of those that a double cannot give back. */
export class Quantile implements Accumulator {
  private numbers = new Float64Array(0);
  private count = 0;
  private long: string[] = [];

  constructor(
    private readonly share: string,
    private readonly usage: Usage,
  ) {}

  add(x: Vector, from: number, to: number): void {
    this.makeRoom(this.count + to - from);
    for (let index = from; index < to; index++) {
      if (x.isSkippedAt(index)) continue;
      const number = (this.numbers[this.count++] = x.numbers[index]);
      if (x.settle(index) !== Tag.OTHER || !Number.isFinite(number) || x.values[index].text === String(number))
        continue;
      this.long.push(x.values[index].text);
      this.usage.bytes += BYTES_PER_LONG;
    }
  }

  result(): Scalar {
    this.usage.bytes -= this.numbers.byteLength + this.long.length * BYTES_PER_LONG;
    if (this.count === 0) return new Scalar();
    const sorted = this.numbers.subarray(0, this.count).sort();
    const { places, units } = multiplyExact(exactOf(this.share), { units: BigInt(this.count - 1), places: 0 });
    const rank = Number(units / 10n ** BigInt(places));
    const rest = { units: units % 10n ** BigInt(places), places };
    const next = rest.units > 0n ? rank + 1 : rank;
    if (!Number.isFinite(sorted[rank]) || !Number.isFinite(sorted[next])) return Scalar.ofNumber(NaN);
    const [low, high] = [this.exactAt(sorted, rank), this.exactAt(sorted, next)];
    return Scalar.ofNumber(Number(spellExact(addExact(low, multiplyExact(addExact(high, low, -1), rest)))));
  }

  /** JSON has no infinities, so those are texts. */
  save(): [(number | string)[], string[]] {
    return [
      Array.from(this.numbers.subarray(0, this.count), (one) => (Number.isFinite(one) ? one : String(one))),
      this.long,
    ];
  }

  load([numbers, long]: [(number | string)[], string[]]): void {
    this.makeRoom(numbers.length);
    for (const number of numbers) this.numbers[this.count++] = Number(number);
    this.long = long;
    this.usage.bytes += long.length * BYTES_PER_LONG;
  }

  /** Several decimals may have the double of this rank. */
  private exactAt(sorted: Float64Array, rank: number): Exact {
    const number = sorted[rank];
    const alike = this.long.filter((text) => Number(text) === number).map(exactOf);
    const usual = exactOf(String(number));
    if (alike.length === 0) return usual;
    const first = sorted.indexOf(number);
    for (let left = sorted.lastIndexOf(number) + 1 - first - alike.length; left > 0; left--) alike.push(usual);
    return alike.sort((one, other) => Number(addExact(one, other, -1).units))[rank - first];
  }

  private makeRoom(count: number): void {
    const { numbers } = this;
    if (count <= numbers.length) return;
    this.numbers = new Float64Array(Math.ceil(count * 1.5));
    this.numbers.set(numbers);
    this.usage.bytes += this.numbers.byteLength - numbers.byteLength;
  }
}
