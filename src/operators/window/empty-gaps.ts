// With `--keep-empty`, a gap in the input costs records that no row has paid for. This keeps that within bounds.
import { LimitError } from "../../core/errors.js";
import type { Instant } from "../../core/time/instant.js";
import type { Steps } from "./kinds.js";

const MOST_EMPTY_IN_GAP = 10_000_000n;

export function checkGap({ grid }: Steps, from: Instant, to: Instant): void {
  const steps = to.ticksSince(from) / grid.step;
  if (steps <= MOST_EMPTY_IN_GAP) return;
  throw new LimitError(
    `--keep-empty would fill one gap with ${steps.toLocaleString("en")} windows, and the limit is 10 million`,
    "Look for a stray time in the input, which --max-jump drops, or use a longer --every.",
  );
}
