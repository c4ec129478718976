// One input's drift on the common clock, and the way back from it.
import type { Schemas } from "../../core/rows/schemas.js";
import type { Clock } from "../../core/time/clock.js";
import { Drift } from "../../core/time/drift.js";
import { floorDivide, TICKS_PER_UNIT } from "../../core/time/ticks.js";
import { timeTextOf } from "../../formats/time/problem.js";
import { readTimeText } from "../../formats/time/text.js";
import type { Input } from "../input.js";

export class InputDrift extends Drift {
  constructor(
    rate: bigint,
    private readonly input: Input,
    private readonly clock: Clock,
    private readonly schemas: Schemas,
  ) {
    super(rate, clock.unit);
  }

  /** What a row's time was before it became `ticks`. Its cells have the digits that rounding lost. */
  undoFor(row: number, ticks: bigint): bigint {
    const { clock, input, schemas } = this;
    const near = this.undo(ticks);
    const settings = input.readOptions;
    const written = readTimeText(timeTextOf(row, schemas.of(row), settings).trim(), settings);
    if (!written) return near;
    const factor = clock.factorOf(clock.sources[input.index]);
    if (written.kind === "number" && !written.lacks && !input.plan.wrap) return written.ticks * factor;
    // A zone or a date adds whole seconds to what is written, and a counter whole turns.
    const [start, step] = [written.ticks * factor, (input.plan.wrap ?? TICKS_PER_UNIT) * factor];
    const exact = start + floorDivide(near - start + step / 2n, step) * step;
    return this.apply(exact) === ticks ? exact : near;
  }
}
