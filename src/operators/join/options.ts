import { refuseFirst } from "../../core/errors.js";
import { checkPortCount } from "../../core/messages/port-type.js";
import { parseStep } from "../../core/time/duration.js";
import { checkEnd, END_OPTION } from "../../inputs/intervals/end-fields.js";
import { countOf } from "../../inputs/ports/port-list.js";
import { flag, group, pick, repeated, single, type Values } from "../../plan/declare.js";
import { COMMON, OPTIONAL } from "../../plan/options.js";
import type { Plan } from "../../plan/plan.js";
import { oneOf } from "../../plan/values.js";
import { checkMatching, MATCHING, type MatchingExtras, MIN_MATCH } from "../align/alignment.js";
import { JOIN_KINDS } from "../align/matcher.js";
import { asRequest } from "./interpolation/requests.js";
import { JOIN_PORTS } from "./join.js";

export const JOIN_OPTIONS = {
  ...pick(MATCHING, "match", "tolerance"),
  ...group(
    "Matching",
    {},
    {
      interpolate: repeated(
        "FIELDS=HOW",
        asRequest,
        "under --match linear, treat these fields otherwise: hold, degrees, radians or slerp",
      ),
      end: END_OPTION,
      how: single("KIND", oneOf(JOIN_KINDS), "write the lead's times that match, all the lead's, or all of any input"),
      every: single("DURATION", parseStep, "write times at regular steps instead; d, w and mo go by the calendar"),
      oneToOne: flag("use each message at most once, closest pairs first"),
      sourceTimes: flag("also write each matched row's own time, as NAME.time"),
    },
  ),
  ...MATCHING,
  ...COMMON,
  ...MIN_MATCH,
  ...pick(OPTIONAL, "layout", "idleTimeout", "maxWait"),
};

export type JoinValues = Values<typeof JOIN_OPTIONS>;

export function joinMatchingOf({ options: { every, how, oneToOne } }: Plan<JoinValues>): MatchingExtras {
  return { matchesControls: false, every, how, oneToOne };
}

export function checkJoin(plan: Plan<JoinValues>): void {
  const { every, interpolate, match, minMatch, portField, ports } = plan.options;
  const { length } = plan.inputs;
  if (ports !== undefined && !(every && ports === 1 && !portField)) checkPortCount(JOIN_PORTS, countOf(ports));
  if (length > 1) checkPortCount(JOIN_PORTS, length);
  refuseFirst([
    [
      portField && length > 1,
      "--port-field applies only to a single tagged input",
      "With several inputs, each input is one port.",
    ],
    [
      every && minMatch !== undefined,
      "--min-match cannot go with --every, which does not write the lead's rows",
      "Leave one of them out.",
    ],
    [
      interpolate.length > 0 && ![match.common, ...match.own.values()].includes("linear"),
      "--interpolate needs --match linear",
      "Add it, or leave --interpolate out.",
    ],
  ]);
  checkMatching(plan, joinMatchingOf(plan), Math.max(2, length));
  checkEnd(plan, "--match during");
}
