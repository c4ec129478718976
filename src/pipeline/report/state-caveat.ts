// A state file refuses most changes of options, so advice to make one has to say so.
import { existsSync } from "node:fs";
import type { Caveat } from "../../core/diagnostics.js";
import type { Plan } from "../../plan/plan.js";
import { isFixedByState } from "../state/configuration.js";

const LATENESS_CAVEAT =
  "With this state, --lateness serves only the rows yet to come. To get these too, begin a new one with new outputs.";

export function stateCaveatFor(plans: readonly Plan[]): Caveat {
  const { finish, state } = plans[0].options;
  return (advice, isFailure) => {
    // A run that fails leaves no new state behind.
    if (state === undefined || ((isFailure || finish) && !existsSync(state))) return undefined;
    const fixed = [...new Set(advice.match(/--[a-z][a-z-]*/g))].filter((flag) => isFixedByState(plans, flag));
    if (/NAME=|the inputs as|another input as/.test(advice)) fixed.push("the inputs' names");
    if (fixed.length === 0) return advice.includes("--lateness") ? LATENESS_CAVEAT : undefined;
    return `A change of ${fixed.join(" or ")} needs a new state file and new outputs, as the run then starts again.`;
  };
}
