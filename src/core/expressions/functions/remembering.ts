// The functions whose value depends on earlier rows.
import { UsageError } from "../../errors.js";
import type { Memory } from "../../rows/memory.js";
import { Instant } from "../../time/instant.js";
import type { Compiler } from "../compile.js";
import { type CallMemory, EachKey, type FunctionMemory, type Memories, type Usage } from "../memories.js";
import type { Expression } from "../parse.js";
import { type SavedScalar, Scalar } from "../scalar.js";
import { DATES, DOUBLES } from "../scope.js";
import { Tag, type Vector } from "../vector.js";
import type { FunctionDefinition, FunctionTable } from "./definition.js";
import { MovingExtremes } from "./moving-extremes.js";
import { MovingSums } from "./moving-sums.js";

/** The base of those that keep one value. */
abstract class Holding implements FunctionMemory {
  protected held = new Scalar();

  abstract next(args: readonly Vector[], index: number, out: Vector): void;

  save(): SavedScalar {
    return this.held.save();
  }

  load(saved: SavedScalar): void {
    this.held = Scalar.load(saved);
  }
}

class Previous extends Holding {
  next([x]: readonly Vector[], index: number, out: Vector): void {
    out.put(index, this.held);
    this.held.borrow(x, index);
  }
}

class Filled extends Holding {
  next([x]: readonly Vector[], index: number, out: Vector): void {
    out.put(index, x.isEmptyAt(index) ? this.held : this.held.borrow(x, index));
  }
}

class Rose extends Holding {
  next([condition]: readonly Vector[], index: number, out: Vector): void {
    out.setBoolean(index, condition.numbers[index] === 1 && this.held.number !== 1);
    this.held.take(condition, index);
  }
}

class Latch extends Holding {
  next([on, off]: readonly Vector[], index: number, out: Vector): void {
    out.setBoolean(index, off.numbers[index] === 0 && (on.numbers[index] === 1 || this.held.number === 1));
    this.held.take(out, index);
  }
}

class Changed implements FunctionMemory {
  private last: Scalar | undefined;

  next([x]: readonly Vector[], index: number, out: Vector): void {
    const { last } = this;
    const isMissing = x.tags[index] === Tag.MISSING;
    if (!last || isMissing || last.isMissing) out.setBoolean(index, isMissing !== last?.isMissing);
    else out.setBoolean(index, last.differsFrom(x, index));
    (this.last ??= new Scalar()).borrow(x, index);
  }

  save(): SavedScalar[] {
    return this.last ? [this.last.save()] : [];
  }

  load(saved: SavedScalar[]): void {
    this.last = saved.map((one) => Scalar.load(one)).at(0);
  }
}

class Lasted implements FunctionMemory {
  /** When the condition will have lasted long enough. It is not finite while the condition is false. */
  private readonly due = new Instant();

  constructor(private readonly length: Instant) {}

  next([condition]: readonly Vector[], index: number, out: Vector, time: Instant): void {
    const { due } = this;
    if (condition.numbers[index] === 0) due.set(-Infinity, 0);
    else if (!due.finite) due.copy(time).add(this.length);
    out.setBoolean(index, due.finite && time.compare(due) >= 0);
  }

  save(): string {
    return this.due.save();
  }

  load(saved: string): void {
    this.due.restore(saved);
  }
}

type MakeMemory = (length: Instant, usage: Usage, memory: Memory) => CallMemory;

function forEachKey(make: (length: Instant) => FunctionMemory): MakeMemory {
  return (length) => new EachKey(() => make(length));
}

/** `reads` says how all its arguments are read, but for one called `length`. */
function remembering(
  parameters: string[],
  reads: "value" | "number" | "test",
  help: string,
  make: MakeMemory,
): FunctionDefinition {
  const compile = (operands: Expression[], compiler: Compiler, name: string) => {
    const memories = compiler.memories as Memories;
    const hasLength = parameters.includes("length");
    const ticks = hasLength ? compiler.ticksOf(operands[1], name) : 0n;
    if (hasLength && reads === "number" && ticks === 0n)
      throw new UsageError(`the length of ${name}() must be above zero`, "Give one like 5s.");
    const length = Instant.of(ticks);
    const evaluators = operands
      .slice(0, hasLength ? 1 : undefined)
      .map((operand) =>
        reads === "test" ? compiler.test(operand) : compiler[reads](operand, reads === "value" ? DATES : DOUBLES),
      );
    return memories.add(evaluators, make(length, memories, memories.rows.memory));
  };
  return { parameters, help, compile };
}

function moving(what: string, make: MakeMemory): FunctionDefinition {
  return remembering(
    ["x", "length"],
    "number",
    `the ${what} of x in the rows so far that are less than this old`,
    make,
  );
}

export const REMEMBERING: FunctionTable = {
  prev: {
    ...remembering(
      ["x"],
      "value",
      "x in the row before",
      forEachKey(() => new Previous()),
    ),
    passesOn: true,
  },
  fill: {
    ...remembering(
      ["x"],
      "value",
      "the latest x that is not missing, from this row back",
      forEachKey(() => new Filled()),
    ),
    passesOn: true,
  },
  changed: remembering(
    ["x"],
    "value",
    "whether x differs from the row before; true in the first",
    forEachKey(() => new Changed()),
  ),
  rose: remembering(
    ["condition"],
    "test",
    "whether the condition is true, and was not in the row before",
    forEachKey(() => new Rose()),
  ),
  lasted: remembering(
    ["condition", "length"],
    "test",
    "whether it has been true in every row since one at least this long ago",
    forEachKey((length) => new Lasted(length)),
  ),
  latch: remembering(
    ["on", "off"],
    "test",
    "true from a row where on holds until one where off does; off wins",
    forEachKey(() => new Latch()),
  ),
  moving_mean: moving("mean", (length, usage, memory) => new MovingSums(memory, length, usage, true)),
  moving_sum: moving("sum", (length, usage, memory) => new MovingSums(memory, length, usage, false)),
  moving_min: {
    ...moving("least", (length, usage) => new MovingExtremes(length, usage, -1)),
    passesOn: true,
  },
  moving_max: {
    ...moving("greatest", (length, usage) => new MovingExtremes(length, usage, 1)),
    passesOn: true,
  },
};
