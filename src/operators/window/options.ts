import { refuseFirst } from "../../core/errors.js";
import { checkExpression } from "../../core/expressions/check.js";
import { parseExpression } from "../../core/expressions/parse.js";
import { atLeastZero } from "../../core/messages/order-rules.js";
import { parseDuration, parseStep } from "../../core/time/duration.js";
import { checkOneInput } from "../../plan/conflicts.js";
import { flag, flagOf, group, isGiven, pick, repeated, single, type Values } from "../../plan/declare.js";
import { COMMON, OPTIONAL } from "../../plan/options.js";
import type { Plan } from "../../plan/plan.js";
import { asText } from "../../plan/values.js";
import { parseSummaries, type Summaries } from "./summaries.js";

export const WINDOW_OPTIONS = {
  ...group(
    "Windows",
    {},
    {
      every: single("DURATION", parseStep, "a window for each step of this length; d, w and mo go by the calendar"),
      keepEmpty: flag("with --every, also write the windows that have no rows"),
      runs: single("FIELD", asText, "a window for each run of rows with the same text in this field"),
      while: single("EXPRESSION", asText, "a window for each run of rows where this is true"),
      gap: single("DURATION", parseDuration, "a window for each run of rows that are at most this far apart"),
      agg: repeated("LIST", asText, "what to write of a window: [NAME=]EXPRESSION of aggregates, with commas between", {
        missingIsEmpty: true,
      }),
    },
  ),
  ...pick(OPTIONAL, "by"),
  ...COMMON,
};

export type WindowValues = Values<typeof WINDOW_OPTIONS>;

export function summariesOf({ options: { agg, every } }: Plan<WindowValues>): Summaries {
  return parseSummaries(agg.length > 0 ? agg : [every ? "mean(*)" : "count()"]);
}

export function checkWindow(plan: Plan<WindowValues>): void {
  const { options } = plan;
  const kinds = (["every", "runs", "while", "gap"] as const).filter((name) => options[name] !== undefined).map(flagOf);
  const hasStar = summariesOf(plan).items.some((item) => "star" in item);
  checkOneInput(plan);
  refuseFirst([
    [
      kinds.length > 1,
      `${kinds.join(" and ")} each say what a window is`,
      "Give one of them. A key of --by can split windows further.",
    ],
    [options.keepEmpty && !options.every, "--keep-empty applies only to --every", "Leave it out."],
    [options.every && options.every.amount <= 0n, "--every must be above zero", "Give a step like 1s."],
    [
      isGiven(options.fields) && !hasStar,
      "in window, --fields says what * stands for, and no aggregate has one",
      "Leave it out, or add one like --agg 'mean(*)'.",
    ],
  ]);
  if (options.gap) atLeastZero("--gap", options.gap);
  if (options.while !== undefined) checkExpression(parseExpression(options.while));
}
