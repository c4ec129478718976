// The options of a demux by intervals, and those that cannot go with them.
import { refuseFirst } from "../../../core/errors.js";
import { parseDuration } from "../../../core/time/duration.js";
import { checkEnd, END_OPTION } from "../../../inputs/intervals/end-fields.js";
import { requestsOf } from "../../../outputs/destinations.js";
import { flagOf, group, repeated, single } from "../../../plan/declare.js";
import { isLabelOf, type Plan } from "../../../plan/plan.js";
import { asText } from "../../../plan/values.js";
import type { DemuxValues } from "../options.js";

export const DURING_OPTIONS = group(
  "Routing",
  {},
  {
    during: repeated("[NAME=]FILE", asText, "one output for each row of this file, from its time to its end", {
      perRun: true,
    }),
    end: END_OPTION,
    label: single("FIELD", asText, "add this field of each interval to the name of its output"),
    before: single("DURATION", parseDuration, "begin each interval this much earlier"),
    after: single("DURATION", parseDuration, "end each interval this much later; a row with no end is an instant"),
  },
);

const OTHER_WAYS = ["control", "route", "splitBy", "ports", "portField"];
const MATCHING_ONLY = ["hold", "match", "tolerance"];
const INTERVAL_NAME = /^\d{4,}(-|$)/;

export function checkDuring(plan: Plan<DemuxValues>): void {
  const { after, before, during, fields, otherwise } = plan.options;
  const given = (names: string[]) =>
    names
      .filter((name) => plan.raw[name])
      .map(flagOf)
      .at(0) ?? "";
  checkEnd(plan, "--during");
  if (during.length === 0) {
    const stray = given(["label", "before", "after"]);
    refuseFirst([[stray, `${stray} needs --during`, "Add --during FILE, or leave it out."]]);
    return;
  }
  const unknown = requestsOf(plan).find(({ port }) => port && port !== otherwise && !INTERVAL_NAME.test(port))?.port;
  refuseFirst([
    [
      given(OTHER_WAYS),
      `--during makes its own outputs, so it cannot go with ${given(OTHER_WAYS)}`,
      "Put one demux after another, with then, to do both.",
    ],
    [
      given(MATCHING_ONLY),
      `${given(MATCHING_ONLY)} cannot go with --during, where a row goes to every interval that holds it`,
      "Leave it out. --before and --after widen the intervals.",
    ],
    [
      plan.inputs.filter(({ isControl }) => isControl).length > 1,
      "--during takes one input",
      "Give files that follow each other the same NAME=, or merge them first.",
    ],
    [
      [before, after].some((margin) => margin && margin.amount < 0n),
      "--before and --after cannot be below zero",
      "To move the intervals, use --shift NAME=DURATION.",
    ],
    [
      plan.inputs.some((input) => input.isControl && [...fields.own.keys()].some((label) => isLabelOf(label, input))),
      "--fields cannot apply to the intervals, which are not written",
      "Leave it out. To put their fields beside each row, use join --match during.",
    ],
    [INTERVAL_NAME.test(otherwise ?? ""), "--otherwise has the name of an interval", "Give it one that is no number."],
    [
      unknown,
      `there is no output port "${unknown ?? ""}"`,
      "Those of --during are called 0001, 0002 and so on, or with --label like 0001-climb.",
    ],
  ]);
}
