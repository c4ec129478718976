// Why an input's rows are out of order, and the option that fits the cause.
import type { Clock } from "../../core/time/clock.js";
import type { TimeSource } from "../../core/time/source.js";
import { shellWord } from "../../core/words.js";
import { type Advice, roundUp } from "../../operators/align/advice.js";
import { WILD_STEPS } from "../../pipeline/report/lateness.js";
import { wrapOfFall } from "../../pipeline/report/wrap.js";
import type { InputPlan, Plan } from "../../plan/plan.js";
import type { Summary } from "./summary.js";

/** Disorder over more than this share of a log is better sorted. */
const LATENESS_SHARE = 0.1;

/** Disorder that comes from the clock, where the rows are in the right order and sorting would scramble them. */
export function clockFault(plan: InputPlan, summary: Summary, source: TimeSource, clock: Clock): Advice | undefined {
  const { deepestFall, firstText, late, sampling } = summary;
  if (!deepestFall) return undefined;
  const { name } = plan;
  const factor = clock.factorOf(source);
  const isCounter = source.first?.kind === "number" && !plan.wrap && !firstText?.includes(":");
  const wrap = isCounter && wrapOfFall(deepestFall.from / factor, deepestFall.to / factor);
  if (wrap) return guess(`the times of ${name} look like a counter that wraps`, "--wrap", `${name}=${wrap}`);
  const gap = sampling.gaps().at(-1);
  const isWild =
    gap?.until === deepestFall.from &&
    gap.until === sampling.latest.ticks &&
    deepestFall.to >= gap.from &&
    gap.length >= Number(sampling.usualInterval()) * WILD_STEPS;
  if (!isWild || late < 2) return undefined;
  const most = clock.spellDuration(roundUp((gap.until - gap.from) / 2n));
  return guess(`the newest time of ${name} looks wild, and makes the rest late`, "--max-jump", `${name}=${most}`);
}

/** One input gets no command, so the reason itself names the option. */
function guess(finding: string, option: string, value: string): Advice {
  return { reason: `${finding}; if so, give ${option} ${shellWord(value)}`, options: [option, value] };
}

/** For the inputs whose disorder no fault explains. */
export function forOrder(
  { inputs }: Plan,
  summaries: readonly Summary[],
  faults: readonly (Advice | undefined)[],
  clock: Clock,
): Advice[] {
  const isSlight = summaries.every(
    ({ earliest, late, mostLateness, sampling }) =>
      late === 0 || mostLateness < Number(sampling.latest.ticks - earliest.ticks) * LATENESS_SHARE,
  );
  // --sort holds for all inputs, and would hide a fault from the option that mends it.
  const sorts = !isSlight && !faults.some(Boolean);
  return summaries.flatMap(({ late, mostLateness }, input) => {
    if (late === 0 || faults[input]) return [];
    const { name } = inputs[input];
    const lateness = clock.spellDuration(roundUp(BigInt(Math.ceil(mostLateness))));
    return {
      reason: `some rows of ${name} are out of order, by up to ${lateness}`,
      options: sorts ? ["--sort"] : ["--lateness", `${name}=${lateness}`],
    };
  });
}
