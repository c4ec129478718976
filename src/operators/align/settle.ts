// What the options for order and matching mean together. The command and the library both settle them here.
import { refuseFirst, UsageError } from "../../core/errors.js";
import { atLeastZero, type OrderRequest, settleOrder } from "../../core/messages/order-rules.js";
import type { Duration } from "../../core/time/duration.js";
import type { PortRules } from "./cursor.js";
import type { Alignment, JoinKind } from "./matcher.js";
import { type MatchRule, RULES } from "./rules/index.js";

export interface PortRequest extends OrderRequest {
  match?: MatchRule;
  tolerance?: Duration;
}

export interface MatchRequest {
  /** Whether the ports after the first are controls, which say where it goes and are not written. */
  matchesControls: boolean;
  /** What holds for every port that has no value of its own. */
  common: PortRequest;
  ports: PortRequest[];
  how?: JoinKind;
  every?: Duration;
  oneToOne?: boolean;
  keyed: boolean;
}

/** Fills in the defaults, and refuses options that contradict each other. */
export function settleMatching(request: MatchRequest, ticksOf: (duration: Duration) => bigint): Alignment {
  const { common, every, how = "inner", keyed, oneToOne } = request;
  const leadIsMatched = every !== undefined || how === "outer";
  if (!leadIsMatched && (request.ports[0].match || request.ports[0].tolerance)) {
    throw new UsageError(
      "--match and --tolerance cannot apply to the lead, whose times are the output times",
      "Give them for the other inputs, or put another input first.",
    );
  }
  const matches = request.ports.map((own, port) => {
    if (port === 0 && !leadIsMatched) return { match: "exact" as const, tolerance: undefined };
    // Intervals, and a port that is asked by name to match exactly, are exceptions to a common tolerance.
    const isExempt = own.match === "exact" || (own.match ?? common.match) === "during";
    const tolerance = own.tolerance ?? (isExempt ? undefined : common.tolerance);
    const match = own.match ?? common.match ?? (every ? "backward" : tolerance ? "nearest" : "exact");
    return { match, tolerance: tolerance && ticksOf(atLeastZero("--tolerance", tolerance)) };
  });
  const keepsRepeats = !request.matchesControls && (how === "left" || matches.some(({ match }) => match !== "exact"));
  const usual = { duplicates: keepsRepeats ? ("keep" as const) : ("first" as const), keyed };
  const ports = request.ports.map((own, port) => ({ ...matches[port], ...settleOrder(own, common, usual, ticksOf) }));
  const alignment: Alignment = { ports, how, oneToOne, every: every && { step: ticksOf(every), origin: 0n } };
  refuseFirst([...intervalContradictions(request, alignment), ...contradictions(request, alignment)]);
  return alignment;
}

function intervalContradictions(
  { common, matchesControls }: MatchRequest,
  { oneToOne, ports }: Alignment,
): [unknown, string, string][] {
  const intervals = ports.filter(({ match }) => match === "during");
  if (intervals.length === 0) return [];
  const hasTolerance = ({ tolerance }: PortRules) => tolerance !== undefined;
  return [
    [
      matchesControls,
      "--match during applies only to join",
      "demux --during FILE makes an output for each interval. To route by their fields, join first.",
    ],
    [oneToOne, "--one-to-one cannot go with --match during, as an interval serves many rows", "Leave it out."],
    [
      intervals.some(hasTolerance) || (common.tolerance && !ports.some(hasTolerance)),
      "--tolerance cannot apply to --match during, as an interval reaches to its end",
      "Leave it out.",
    ],
  ];
}

function contradictions(
  { common, keyed, matchesControls }: MatchRequest,
  { every, how, oneToOne, ports }: Alignment,
): [unknown, string, string][] {
  const hasTolerance = ports.some(({ tolerance }) => tolerance !== undefined);
  const interpolates = ports.some(({ match }) => match === "linear");
  return [
    [
      ports.some(({ match, tolerance }) => match === "exact" && tolerance !== undefined) ||
        (common.tolerance && !hasTolerance),
      "--tolerance cannot apply to an exact match",
      "Leave out --tolerance, or use --match nearest, backward or forward.",
    ],
    [
      interpolates && matchesControls,
      "--match linear cannot apply to demux, as controls cannot be interpolated",
      "In its place, use --hold or --match nearest.",
    ],
    [every && every.step <= 0n, "--every must be above zero", "Give the step between output times, like --every 1s."],
    [
      every && how === "left",
      "--how left cannot go with --every, whose times are not the lead's",
      "In its place, use --how outer to keep the times that have gaps.",
    ],
    [
      keyed && (every !== undefined || how === "outer"),
      `--by cannot go with ${every ? "--every" : "--how outer"}, whose output times have no key`,
      `${every ? "Leave out --every" : "Use --how inner or left"}, or first split the inputs with demux --split-by.`,
    ],
    [
      keyed && ports.some(({ match, tolerance }) => RULES[match].looksAhead && tolerance === undefined),
      "--by with a rule that looks forward needs a --tolerance",
      "Without one, a key that never comes again would hold up every later row.",
    ],
    [oneToOne && ports.length !== 2, "--one-to-one needs exactly two inputs", "Join two, then join the result."],
    [oneToOne && !hasTolerance, "--one-to-one needs a --tolerance", "Give the largest distance within a pair."],
    [
      oneToOne && (every !== undefined || how === "outer" || interpolates),
      "--one-to-one cannot go with --every, --how outer or --match linear, which use a message more than once",
      "Leave out one or the other.",
    ],
  ];
}
