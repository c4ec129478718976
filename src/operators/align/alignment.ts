// The options for matching, and the rules that they make once the ports and the clock are known.
import type { OrderRequest } from "../../core/messages/order-rules.js";
import { parseDuration } from "../../core/time/duration.js";
import { boundsOf, orderRequestsOf, ownValues } from "../../inputs/ports/port-options.js";
import { group, isGiven, perInput, pick, single, type Values } from "../../plan/declare.js";
import { OPTIONAL } from "../../plan/options.js";
import type { Plan } from "../../plan/plan.js";
import { asPercent, oneOf } from "../../plan/values.js";
import type { OperatorContext } from "../definition.js";
import { RowEnds } from "./ends.js";
import type { Alignment } from "./matcher.js";
import { MATCH_RULES } from "./rules/index.js";
import { type MatchRequest, type PortRequest, settleMatching } from "./settle.js";

export const MATCHING = {
  ...group(
    "Matching",
    {},
    {
      match: perInput("RULE", oneOf(MATCH_RULES), "how an input is matched to an output time; exact by default"),
      tolerance: perInput(
        "DURATION",
        parseDuration,
        "the largest distance of a match; alone, it means --match nearest",
      ),
    },
  ),
  ...pick(OPTIONAL, "by", "ports", "portField"),
};

export const MIN_MATCH = group(
  "Accounts and errors",
  { perRun: true },
  {
    minMatch: single("PERCENT", asPercent, "exit with 3 if fewer of the lead's rows are matched"),
  },
);

export type MatchingOptions = Values<typeof MATCHING & typeof MIN_MATCH>;

/** What an operator adds to those options. `match` is the rule for all ports, in place of the one given. */
export type MatchingExtras = Pick<MatchRequest, "matchesControls" | "how" | "every" | "oneToOne"> &
  Pick<PortRequest, "match">;

/** As far as that can be done without knowing the ports. */
export function checkMatching(plan: Plan<MatchingOptions>, extras: MatchingExtras, count: number): void {
  const { match, tolerance } = plan.options;
  if (match.own.size > 0 || tolerance.own.size > 0) return;
  const { duplicates, lateness, maxJump } = plan.options;
  const common = { duplicates: duplicates.common, lateness: lateness.common, maxJump: maxJump.common };
  settleMatching(requestOf(plan, extras, common, new Array<object>(count).fill({})), ({ amount }) => amount);
}

export function alignmentOf(context: OperatorContext<MatchingOptions>, extras: MatchingExtras): Alignment {
  const { clock, plan } = context;
  const [match, tolerance] = ownMatching(context);
  const order = orderRequestsOf(context);
  const ports = order.ports.map((own, port) => ({ ...own, match: match[port], tolerance: tolerance[port] }));
  const alignment = settleMatching(requestOf(plan, extras, order.common, ports), (duration) => clock.ticksOf(duration));
  alignment.ports.forEach((rules, port) => {
    if (rules.match === "during") rules.ends = new RowEnds(context, port);
  });
  if (alignment.every) Object.assign(alignment.every, clock.grid());
  return { ...alignment, ...boundsOf(plan, clock) };
}

/** For each port, whether it has a rule or tolerance that an added `--tolerance` or `--hold` would not override. */
export function pinnedPorts(context: OperatorContext<MatchingOptions>): boolean[] {
  const [match, tolerance] = ownMatching(context);
  return match.map((own = context.plan.options.match.common, port) => own === "exact" || tolerance[port] !== undefined);
}

/** The name of an input that feeds all ports does not ask for its lead to be matched. */
function ownMatching(context: OperatorContext<MatchingOptions>) {
  const { match, tolerance } = context.plan.options;
  return [ownValues(context, "match", match, true), ownValues(context, "tolerance", tolerance, true)] as const;
}

function requestOf(
  { options }: Plan<MatchingOptions>,
  { match = options.match.common, ...extras }: MatchingExtras,
  order: OrderRequest,
  ports: PortRequest[],
): MatchRequest {
  return {
    ...extras,
    common: { ...order, match, tolerance: options.tolerance.common },
    ports,
    keyed: isGiven(options.by),
  };
}
