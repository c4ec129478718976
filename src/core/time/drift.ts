// The correction for a clock that runs fast or slow.
import { UsageError } from "../errors.js";
import { NANOSECONDS, type TimeUnit } from "./duration.js";
import { Instant, LOW_LIMIT } from "./instant.js";
import { absolute, floorDivide, parseTicks, TICKS_PER_UNIT } from "./ticks.js";

/** A rate is in billionths of a part per million, so this one would double every distance. */
const WHOLE = 1_000_000n * TICKS_PER_UNIT;
/** More than the relative error of a few operations on doubles. */
const ROUNDING = 2 ** -48;

export function parseDrift(text: string, option: string): bigint {
  const rate = parseTicks(/^(.*?)\s*ppm$/i.exec(text.trim())?.[1] ?? "");
  if (rate !== undefined && absolute(rate) < WHOLE) return rate;
  throw new UsageError(
    `${option} cannot be "${text}"`,
    rate === undefined
      ? "It takes parts per million, like 40ppm or -2.5ppm. A clock that loses a second a day needs 11.574ppm."
      : "It must lie between -1000000ppm and 1000000ppm. For times in another unit, state the unit.",
  );
}

/** Stretches times by a share of their distance from the first. */
export class Drift {
  private first: bigint | undefined;
  private readonly start = new Instant();
  private readonly gain = new Instant();
  /** In ticks. Times of unknown unit keep nine decimals. */
  private readonly nanosecond: bigint;
  /** The nanosecond as a double, and the rate as a share of one. */
  private readonly step: number;
  private readonly share: number;

  constructor(
    private readonly rate: bigint,
    unit: TimeUnit | undefined,
  ) {
    this.nanosecond = TICKS_PER_UNIT / NANOSECONDS[unit ?? "s"];
    this.step = Number(this.nanosecond);
    this.share = Number(rate) / Number(WHOLE);
  }

  /** The first time, once there has been one. */
  get origin(): bigint | undefined {
    return this.first;
  }

  set origin(ticks: bigint | undefined) {
    this.first = ticks;
    if (ticks !== undefined) this.start.setTicks(ticks);
  }

  /** Changes the next time of the input in place. */
  take(time: Instant): void {
    this.origin ??= time.ticks;
    if (this.rate !== 0n && !this.addGain(time)) time.setTicks(this.apply(time.ticks));
  }

  apply(ticks: bigint): bigint {
    return this.scale(ticks, WHOLE + this.rate, WHOLE);
  }

  /** To the nanosecond, as two times can have become one. */
  undo(ticks: bigint): bigint {
    return this.scale(ticks, WHOLE, WHOLE + this.rate);
  }

  save(): string | undefined {
    return this.origin?.toString();
  }

  load(origin: string | undefined): void {
    this.origin = origin === undefined ? origin : BigInt(origin);
  }

  /** Does as `apply` on doubles, for a whole number of nanoseconds. Returns false where their rounding could show. */
  private addGain(time: Instant): boolean {
    const { share, start, step } = this;
    const inHigh = LOW_LIMIT / step;
    const low = (time.low - start.low) / step;
    const rough = ((time.high - start.high) * inHigh + low) * share + 0.5;
    const gain = Math.floor(rough);
    const doubt = (Math.abs(rough) + 1) * ROUNDING;
    if (!Number.isInteger(low) || !(rough - gain > doubt && gain + 1 - rough > doubt)) return false;
    const high = Math.floor(gain / inHigh);
    time.add(this.gain.set(high, (gain - high * inHigh) * step));
    return true;
  }

  /** The whole distance is rounded, and not what it gains, so that no two times change places. */
  private scale(ticks: bigint, times: bigint, over: bigint): bigint {
    const { nanosecond, origin = ticks } = this;
    const divisor = over * nanosecond;
    return origin + floorDivide((ticks - origin) * times + divisor / 2n, divisor) * nanosecond;
  }
}
