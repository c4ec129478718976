import { refuseFirst } from "../../core/errors.js";
import { checkPortCount } from "../../core/messages/port-type.js";
import { countOf } from "../../inputs/ports/port-list.js";
import { dataInputsOf } from "../../plan/conflicts.js";
import { flag, group, isGiven, pick, repeated, single, type Values } from "../../plan/declare.js";
import { COMMON, OPTIONAL } from "../../plan/options.js";
import type { Plan } from "../../plan/plan.js";
import { asText } from "../../plan/values.js";
import { checkMatching, MATCHING, type MatchingExtras, MIN_MATCH } from "../align/alignment.js";
import { checkDuring, DURING_OPTIONS } from "./during/options.js";
import { parseRoutes } from "./routes.js";
import { DEMUX_PORTS } from "./routing.js";

export const DEMUX_OPTIONS = {
  ...group(
    "Routing",
    {},
    {
      control: repeated("[NAME=]FILE", asText, "an input whose fields are controls, or that --route can read", {
        perRun: true,
      }),
      route: repeated("[NAME=]EXPRESSION", asText, "one output, for the rows where the expression is true"),
      splitBy: single("FIELD", asText, "one output for each different text in this field"),
      otherwise: single("NAME", asText, "one more output, for the rows that no other takes"),
      hold: flag("a control keeps its value until its next message"),
    },
  ),
  ...DURING_OPTIONS,
  ...MATCHING,
  ...COMMON,
  ...MIN_MATCH,
  ...pick(OPTIONAL, "layout", "idleTimeout", "maxWait"),
};

export type DemuxValues = Values<typeof DEMUX_OPTIONS>;

/** Whether it goes by its data alone, with nothing to align. */
export function isUnaligned({ control, route, splitBy }: DemuxValues): boolean {
  return control.length === 0 && (route.length > 0 || splitBy !== undefined);
}

export function demuxMatchingOf({ options }: Plan<DemuxValues>): MatchingExtras {
  return { matchesControls: true, match: options.hold ? "backward" : undefined };
}

export function checkDemux(plan: Plan<DemuxValues>): void {
  const { options } = plan;
  const { control, hold, layout, match, minMatch, portField, ports, route, splitBy, tolerance, types = [] } = options;
  checkDuring(plan);
  if (ports !== undefined) checkPortCount(DEMUX_PORTS, countOf(ports));
  refuseFirst([
    [
      dataInputsOf(plan) > 1,
      "demux takes one input",
      `Give ${splitBy === undefined ? "controls with --control, or give " : ""}rotated files the same NAME=.`,
    ],
    [
      layout === "wide",
      "--layout wide applies only to join",
      "In its place, use --out-dir for a file for each output.",
    ],
    [
      splitBy && (route.length > 0 || control.length > 0 || ports !== undefined),
      "--split-by makes its own outputs, so it cannot go with --route, --control or --ports",
      control.length > 0
        ? "To split by a field of another file, join first: streamop join DATA OTHER --match backward then demux --split-by FIELD"
        : "Put one demux after another, with then, to do both.",
    ],
    [
      isUnaligned(options) && (hold || isGiven(match) || isGiven(tolerance) || minMatch !== undefined),
      "--hold, --match, --tolerance and --min-match need controls to match",
      splitBy === undefined ? "Add --control FILE, or leave them out." : "Leave them out.",
    ],
    [
      hold && match.common && match.common !== "backward",
      `--hold means --match backward, not ${match.common}`,
      "Give one of them.",
    ],
    [
      portField && (control.length > 0 || isUnaligned(options)),
      "--port-field applies only to a single tagged input",
      "With --control, --route or --split-by, each input is one port.",
    ],
    [types.length > 1, "demux has one data port, so --types takes one type", "Controls are always boolean."],
  ]);
  if (options.during.length === 0) checkMatching(plan, demuxMatchingOf(plan), 2);
  parseRoutes(route);
}
