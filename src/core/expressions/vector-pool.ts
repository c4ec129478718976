// A vector is large, so expressions that are evaluated one after another share those that hold only their parts.
import { VECTOR_ROWS } from "./layout.js";
import type { Scalar } from "./scalar.js";
import { type Evaluate, Tag, type Vector } from "./vector.js";

export class VectorPool {
  private readonly truths: Vector[] = [];
  private readonly constants: { vector: Vector; holds?: Scalar }[] = [];
  private taken = { truths: 0, constants: 0 };

  constructor(private readonly make: () => Vector) {}

  /** What is compiled from now on may overwrite the values of all that was compiled before. */
  rewind(): void {
    this.taken = { truths: 0, constants: 0 };
  }

  forTruths(): Vector {
    return (this.truths[this.taken.truths++] ??= this.make());
  }

  constant(scalar: Scalar, keepsLong: boolean): Evaluate {
    const slot = (this.constants[this.taken.constants++] ??= { vector: this.make() });
    const { vector } = slot;
    let isLong = false;
    return () => {
      // An entry that some row has settled would slow down every later row in its place.
      if (slot.holds === scalar && !(isLong && vector.has(Tag.OTHER, 0, VECTOR_ROWS))) return vector;
      isLong = vector.fill((slot.holds = scalar), keepsLong).tags[0] === Tag.LONG;
      return vector;
    };
  }
}
