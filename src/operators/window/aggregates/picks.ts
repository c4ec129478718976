// The aggregates that give one of their values, as it came.
import { NO_ENTRY, UNDECIDED } from "../../../core/expressions/layout.js";
import { rankOf, type SavedScalar, Scalar } from "../../../core/expressions/scalar.js";
import type { Vector } from "../../../core/expressions/vector.js";
import type { Accumulator } from "./definition.js";

abstract class Picking implements Accumulator {
  protected picked = new Scalar();

  abstract add(x: Vector, from: number, to: number): void;

  result(): Scalar {
    return this.picked;
  }

  save(): SavedScalar {
    return this.picked.save();
  }

  load(saved: SavedScalar): void {
    this.picked = Scalar.load(saved);
  }
}

export class First extends Picking {
  add(x: Vector, from: number, to: number): void {
    for (let index = from; index < to && this.picked.isMissing; index++)
      if (!x.isSkippedAt(index)) this.picked.take(x, index);
  }
}

export class Last extends Picking {
  add(x: Vector, from: number, to: number): void {
    let index = to - 1;
    while (index >= from && x.isSkippedAt(index)) index--;
    if (index >= from) this.picked.take(x, index);
  }
}

/** Of equal values, it keeps the first. */
export class Extreme extends Picking {
  /** `sign` is 1 for the greatest. */
  constructor(private readonly sign: number) {
    super();
  }

  add(x: Vector, from: number, to: number): void {
    const best = x.memory.kernel.findExtreme(x.address, from, to, this.sign);
    if (best === UNDECIDED) for (let index = from; index < to; index++) this.addOne(x, index);
    else if (best !== NO_ENTRY) this.addOne(x, best);
    x.recall();
  }

  private addOne(x: Vector, index: number): void {
    const { picked, sign } = this;
    if (!x.isSkippedAt(index) && (picked.isMissing || rankOf(x, index, picked) * sign > 0)) picked.borrow(x, index);
  }
}
