// The aggregates that add their values up.
import { KEPT_COUNT, STATE_COUNT, STATE_MEAN, STATE_SQUARES } from "../../../core/expressions/layout.js";
import { Scalar } from "../../../core/expressions/scalar.js";
import { type SavedSum, Sum } from "../../../core/expressions/sum.js";
import { Tag, type Vector } from "../../../core/expressions/vector.js";
import { KEPT_MEAN, KEPT_SQUARES } from "../layout.js";
import type { Accumulator } from "./definition.js";

export class Count implements Accumulator {
  private count = 0;

  add(x: Vector, from: number, to: number): void {
    while (from < to) {
      if (x.tags[from] === Tag.OTHER) this.count += Number(!x.isSkippedAt(from++));
      else {
        from = x.memory.kernel.countValues(x.address, from, to);
        this.count += x.state[STATE_COUNT];
      }
    }
  }

  resume(kept: DataView, at: number): void {
    this.count = kept.getFloat64(at + KEPT_COUNT, true);
  }

  result(): Scalar {
    return Scalar.ofNumber(this.count);
  }

  save(): number {
    return this.count;
  }

  load(saved: number): void {
    this.count = saved;
  }
}

abstract class Summing implements Accumulator {
  protected readonly sum = new Sum();
  protected count = 0;

  abstract add(x: Vector, from: number, to: number): void;
  protected abstract total(): Scalar;

  resume(kept: DataView, at: number): void {
    this.count = kept.getFloat64(at + KEPT_COUNT, true);
    this.sum.resume(kept, at);
  }

  result(): Scalar {
    return this.count > 0 ? this.total() : new Scalar();
  }

  save(): [number, SavedSum] {
    return [this.count, this.sum.save()];
  }

  load([count, sum]: [number, SavedSum]): void {
    this.count = count;
    this.sum.load(sum);
  }
}

export class Total extends Summing {
  constructor(private readonly isMean: boolean) {
    super();
  }

  add(x: Vector, from: number, to: number): void {
    this.count += this.sum.addAll(x, from, to, false);
  }

  protected total(): Scalar {
    return this.isMean ? Scalar.ofNumber(this.sum.toNumber() / this.count) : this.sum.toScalar();
  }
}

export class RootMeanSquare extends Summing {
  add(x: Vector, from: number, to: number): void {
    this.count += this.sum.addAll(x, from, to, true);
  }

  protected total(): Scalar {
    return Scalar.ofNumber(Math.sqrt(this.sum.toNumber() / this.count));
  }
}

/** By Welford's method, which does not lose a small spread around a large mean. */
export class Deviation implements Accumulator {
  private count = 0;
  private mean = 0;
  private squares = 0;

  add(x: Vector, from: number, to: number): void {
    while (from < to) {
      if (x.tags[from] !== Tag.OTHER) {
        from = x.memory.kernel.addDeviations(x.address, from, to, this.count, this.mean, this.squares);
        this.count = x.state[STATE_COUNT];
        this.mean = x.state[STATE_MEAN];
        this.squares = x.state[STATE_SQUARES];
      } else if (!x.isSkippedAt(from++)) this.addOne(x.numbers[from - 1]);
    }
  }

  resume(kept: DataView, at: number): void {
    this.count = kept.getFloat64(at + KEPT_COUNT, true);
    this.mean = kept.getFloat64(at + KEPT_MEAN, true);
    this.squares = kept.getFloat64(at + KEPT_SQUARES, true);
  }

  result(): Scalar {
    // Of one value it is NaN, which is written as empty too, but tells `std(*)` that there was a number.
    return this.count > 0 ? Scalar.ofNumber(Math.sqrt(this.squares / (this.count - 1))) : new Scalar();
  }

  save(): string[] {
    return [this.count, this.mean, this.squares].map(String);
  }

  load(saved: string[]): void {
    [this.count, this.mean, this.squares] = saved.map(Number);
  }

  private addOne(number: number): void {
    const step = number - this.mean;
    this.mean += step / ++this.count;
    this.squares += step * (number - this.mean);
  }
}
