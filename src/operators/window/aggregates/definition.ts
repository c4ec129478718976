// What an aggregate gives the table of aggregates.
import type { Signature } from "../../../core/expressions/check.js";
import type { Usage } from "../../../core/expressions/memories.js";
import type { Expression } from "../../../core/expressions/parse.js";
import { Scalar } from "../../../core/expressions/scalar.js";
import type { TimeScale } from "../../../core/expressions/scope.js";
import type { Vector } from "../../../core/expressions/vector.js";
import { Instant } from "../../../core/time/instant.js";

/** What an aggregate can know of its window. */
export interface WindowSpan {
  readonly start: Instant;
  /** Infinity while it has none. */
  readonly end: Instant;
  /** The time of its last row. */
  readonly last: Instant;
  readonly rows: number;
  /** Whether steps with no rows were left out before it. */
  readonly followsGap: boolean;
}

/** For accumulators that have no `Window`. */
export function blankSpan() {
  return { start: new Instant(), end: new Instant(), last: new Instant(), rows: 0, followsGap: false };
}

/** The latest value that a key has had, in any window or none, and when it came. */
export class Latest {
  readonly value = new Scalar();
  readonly time = new Instant();
}

export interface AggregateContext {
  span: WindowSpan;
  latest: Latest;
  scale: TimeScale;
  usage: Usage;
  /** The time of the input's last row so far. */
  reached: Instant;
}

/** One aggregate of one window. */
export interface Accumulator {
  /** Takes the values of these places in a batch, some of which may be ones to skip. Some may not be settled. */
  add(x: Vector, from: number, to: number): void;
  /** Is shown each value of its key until the window is written, just before that becomes the latest. */
  observe?(x: Vector, index: number, time: Instant): void;
  /**
   * While it is empty, it goes on from the state that the kernel has kept at this address. Without this, it is given
   * that state's result as a value.
   */
  resume?(kept: DataView, at: number): void;
  /** Nothing is added after that. */
  result(): Scalar;
  /** After its result, it becomes empty for another window. That is for one whose room is costly to make. */
  clear?(): void;
  /** Plain JSON. */
  save(): unknown;
  load(saved: unknown): void;
}

/** One that goes by the values around its window. Its state mostly fits in one of the kernel's, so one object can serve many. */
export interface CarryingAccumulator extends Accumulator {
  observe(x: Vector, index: number, time: Instant): void;
  /** Returns whether it fits. */
  pack(kept: DataView, at: number): boolean;
  /** It must be new, or have fitted when it was last changed. */
  unpack(kept: DataView, at: number): void;
}

export interface AggregateDefinition extends Signature {
  /** What its first argument must be. To be `ordered` is to be a number or a date. */
  reads: "value" | "number" | "ordered";
  /** Whether that may be `*`. */
  takesAll?: boolean;
  /** Whether its result is one of its values, so that a time stays a time. */
  passesOn?: boolean;
  /** Whether it also goes by the values before the window, and so observes them all. */
  carries?: boolean;
  /** Whether it adds up each value times how long that holds. If not, later values of a window only become the latest. */
  integrates?: boolean;
  /** Whether it also goes by the values at the window's end. */
  includesEnd?: boolean;
  /** Its number in `layout.ts`, if the kernel can work it out. */
  inKernel?: number;
  check?(operands: readonly Expression[]): void;
  make(context: AggregateContext, operands: readonly Expression[]): Accumulator;
}
