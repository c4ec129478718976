// The options that ask for clocks to be compared, and the signal that they give each input.
import { refuseFirst } from "../../../core/errors.js";
import { parseDuration } from "../../../core/time/duration.js";
import { group, isGiven, perInput, single, type Values } from "../../../plan/declare.js";
import { isLabelOf, type Plan, unknownLabel } from "../../../plan/plan.js";
import { asText } from "../../../plan/values.js";

export const CLOCK_OPTIONS = group(
  "Clocks",
  {},
  {
    signal: perInput(
      "EXPRESSION",
      asText,
      "a quantity that the inputs all recorded, by which to find each one's shift and drift from the first",
      { freeText: true },
    ),
    maxShift: single("DURATION", parseDuration, "the largest shift to accept; a tenth of the shorter input by default"),
  },
);

export type ClockValues = Values<typeof CLOCK_OPTIONS>;

/** For each input, the text of its signal. */
export function signalsOf({ inputs, options: { signal } }: Plan<ClockValues>): (string | undefined)[] {
  const names = inputs.map(({ name }) => name);
  const own = [...signal.own].map(([label, text]) => {
    const input = names.includes(label) ? names.indexOf(label) : inputs.findIndex((one) => isLabelOf(label, one));
    if (input < 0) throw unknownLabel("signal", label, names);
    return { input, text };
  });
  return inputs.map((_, index) => own.findLast(({ input }) => input === index)?.text ?? signal.common);
}

export function checkClocks(plan: Plan<ClockValues>): void {
  const { maxShift, signal } = plan.options;
  const [first, ...others] = signalsOf(plan);
  refuseFirst([
    [
      maxShift && !isGiven(signal),
      "--max-shift applies only with --signal",
      "Name a quantity that the inputs share, as in --signal temp.",
    ],
    [
      maxShift && maxShift.amount <= 0n,
      "--max-shift must be above zero",
      "It reaches both ways. Give a length of time like 2s.",
    ],
    [
      isGiven(signal) && (first === undefined || !others.some(Boolean)),
      "--signal needs the first input and at least one other",
      "Give two or more inputs, and --signal FIELD for all or --signal INPUT=FIELD for each.",
    ],
  ]);
}
