// On the hot path a time is two whole doubles, `high` × 10^15 + `low` ticks, because a bigint costs an allocation.
import { floorDivide } from "./ticks.js";

export const LOW_LIMIT = 1e15;
const UNIT_TICKS = 1e9;
const HIGH_UNITS = LOW_LIMIT / UNIT_TICKS;
const BIG_LOW_LIMIT = BigInt(LOW_LIMIT);

/** Rounded in size, but exact in sign, for any sum or difference of up to four times. */
export function signOf(high: number, low: number): number {
  return high * LOW_LIMIT + low;
}

/** Orders the times that stand at two places of an array. */
export function compareAt(times: Float64Array, left: number, right: number): number {
  return signOf(times[left] - times[right], times[left + 1] - times[right + 1]);
}

export function ticksAt(times: Float64Array, index: number): bigint {
  return BigInt(times[index]) * BIG_LOW_LIMIT + BigInt(times[index + 1]);
}

/** A time or a duration that is changed in place. */
export class Instant {
  high = -Infinity;
  low = -0;

  static of(ticks: bigint): Instant {
    return new Instant().setTicks(ticks);
  }

  get finite(): boolean {
    return Number.isFinite(this.high);
  }

  get ticks(): bigint {
    return BigInt(this.high) * BIG_LOW_LIMIT + BigInt(this.low);
  }

  ticksSince(other: Instant): bigint {
    const near = signOf(this.high - other.high, this.low - other.low);
    return Math.abs(near) < LOW_LIMIT ? BigInt(near) : this.ticks - other.ticks;
  }

  /** In a power of ten of ticks. NaN unless that is a whole number, and so far below 2^53 that a double holds it. */
  wholeSince(other: Instant, unitTicks: number): number {
    const low = (this.low - other.low) / unitTicks;
    const whole = (this.high - other.high) * (LOW_LIMIT / unitTicks) + low;
    return Number.isInteger(low) && Math.abs(whole) < LOW_LIMIT ? whole : NaN;
  }

  setTicks(ticks: bigint): this {
    const high = floorDivide(ticks, BIG_LOW_LIMIT);
    return this.set(Number(high), Number(ticks - high * BIG_LOW_LIMIT));
  }

  set(high: number, low: number): this {
    this.high = high;
    this.low = low;
    return this;
  }

  copy(other: Instant): this {
    return this.set(other.high, other.low);
  }

  load(times: Float64Array, index: number): this {
    return this.set(times[index], times[index + 1]);
  }

  store(times: Float64Array, index: number): void {
    times[index] = this.high;
    times[index + 1] = this.low;
  }

  add(other: Instant): this {
    const low = this.low + other.low;
    const carry = low >= LOW_LIMIT ? 1 : 0;
    return this.set(this.high + other.high + carry, low - carry * LOW_LIMIT);
  }

  /** Adds a whole number of the time's own unit. */
  addWhole(units: number): this {
    const high = Math.floor(units / HIGH_UNITS);
    const low = this.low + (units - high * HIGH_UNITS) * UNIT_TICKS;
    const carry = low >= LOW_LIMIT ? 1 : 0;
    return this.set(this.high + high + carry, low - carry * LOW_LIMIT);
  }

  /** Rounded down, in the time's own unit. */
  get whole(): number {
    return this.high * HIGH_UNITS + Math.floor(this.low / UNIT_TICKS);
  }

  /** The ticks after that. */
  get fraction(): number {
    return (this.low - Math.floor(this.low / UNIT_TICKS) * UNIT_TICKS) | 0;
  }

  /** Multiplies by a power of ten of at most 10^9. */
  scale(factor: number): this {
    const divisor = LOW_LIMIT / factor;
    const carry = Math.floor(this.low / divisor);
    return this.set(this.high * factor + carry, (this.low - carry * divisor) * factor);
  }

  compare(other: Instant): number {
    return this.high === other.high ? this.low - other.low : this.high - other.high;
  }

  compareAt(times: Float64Array, index: number): number {
    return signOf(this.high - times[index], this.low - times[index + 1]);
  }

  save(): string {
    return String(this.finite ? this.ticks : this.high);
  }

  restore(saved: string): this {
    return saved.endsWith("Infinity") ? this.set(Number(saved), 0) : this.setTicks(BigInt(saved));
  }
}

export const ONE_TICK = Instant.of(1n);
