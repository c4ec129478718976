// The values that options have for each port, now that the ports and the clock are known.
import { UsageError } from "../../core/errors.js";
import { type OrderRequest, settleOrder } from "../../core/messages/order-rules.js";
import type { DuplicatePolicy, OrderRules } from "../../core/messages/order.js";
import { Range } from "../../core/messages/range.js";
import type { Clock } from "../../core/time/clock.js";
import { readTimeText } from "../../formats/time/text.js";
import type { PerInput } from "../../plan/declare.js";
import type { NamedInput } from "../../plan/inputs.js";
import { isKeyed, isLabelOf, type Plan, unknownLabel } from "../../plan/plan.js";
import type { Labelling } from "./labels.js";

/** For each port, the value given last for it, or else for an input that it shares. `sparesLead` leaves out the first then. */
export function ownValues<Value>(
  { plan: { inputs }, ports }: Labelling,
  option: string,
  { own }: PerInput<Value>,
  sparesLead = false,
): (Value | undefined)[] {
  if (own.size === 0) return ports.map(() => undefined);
  const labels = ports.map(({ aliases = [], id, name, input }, port) => {
    // A name comes before a number.
    const numbers = [id, ...aliases].filter(
      (label) => !ports.some((other) => other.name === label && other.id !== label),
    );
    return [name, ...numbers, ...(sparesLead && port === 0 && inputs.length === 1 ? [] : [inputs[input].name])];
  });
  const stray = [...own.keys()].find((label) => !labels.some((known) => known.includes(label)));
  if (stray)
    throw unknownLabel(option, stray, [...new Set(ports.flatMap(({ id, input }) => [inputs[input].name, id]))]);
  return ports.map(({ input }, port) => {
    const isShared = ports.some((other, index) => index !== port && other.input === input);
    const given = [...own].filter(([label]) => labels[port].includes(label));
    return (given.findLast(([label]) => !isShared || label !== inputs[input].name) ?? given.at(-1))?.[1];
  });
}

/** What is asked of the order of all ports, and of each. */
export function orderRequestsOf(labelling: Labelling): { common: OrderRequest; ports: OrderRequest[] } {
  const { duplicates, lateness, maxJump } = labelling.plan.options;
  const own = {
    duplicates: ownValues(labelling, "duplicates", duplicates),
    lateness: ownValues(labelling, "lateness", lateness),
    maxJump: ownValues(labelling, "maxJump", maxJump),
  };
  return {
    common: { duplicates: duplicates.common, lateness: lateness.common, maxJump: maxJump.common },
    ports: labelling.ports.map((_, port) => ({
      duplicates: own.duplicates[port],
      lateness: own.lateness[port],
      maxJump: own.maxJump[port],
    })),
  };
}

export function orderRulesOf(labelling: Labelling, clock: Clock, usual: DuplicatePolicy): OrderRules[] {
  const { common, ports } = orderRequestsOf(labelling);
  const keyed = isKeyed(labelling.plan);
  return ports.map((own) =>
    settleOrder(own, common, { duplicates: usual, keyed }, (duration) => clock.ticksOf(duration)),
  );
}

export function isShifted({ options: { shift } }: Plan, input: NamedInput): boolean {
  return shift.common !== undefined || [...shift.own.keys()].some((label) => isLabelOf(label, input));
}

export function shiftsOf(labelling: Labelling, clock: Clock): bigint[] {
  const { shift } = labelling.plan.options;
  return ownValues(labelling, "shift", shift).map((own = shift.common) => (own ? clock.ticksOf(own) : 0n));
}

/** All ports of an input have one clock, and so one drift. */
export function checkDrifts({ plan: { inputs, options }, ports }: Labelling): void {
  for (const [index, { name, port }] of inputs.entries()) {
    const namesPort = name !== port && options.drift.own.has(port);
    if (namesPort && ports.filter(({ input }) => input === index).length > 1)
      throw new UsageError(
        `--drift is for a whole input, but ${port} is only one of the ports of ${name}`,
        `Put ${name} in its place, or give each port as a file of its own.`,
      );
  }
}

export function rangeOf(plan: Plan, clock: Clock): Range {
  const { since, until } = boundsOf(plan, clock);
  return new Range(since, until);
}

/** `--since` and `--until`, in ticks. */
export function boundsOf(plan: Plan, clock: Clock): { since?: bigint; until?: bigint } {
  const [since, until] = [boundOf(plan, "since", clock), boundOf(plan, "until", clock)];
  if (since !== undefined && until !== undefined && since >= until)
    throw new UsageError("--since must be earlier than --until");
  return { since, until };
}

function boundOf({ inputs, options }: Plan, name: "since" | "until", clock: Clock): bigint | undefined {
  const text = options[name];
  if (text === undefined) return undefined;
  const { dateOrder, timePattern } = inputs[0].read;
  const reading = (timePattern ? readTimeText(text, { timePattern }) : undefined) ?? readTimeText(text, { dateOrder });
  if (reading) return clock.ticksOfTime(reading, `--${name}`);
  throw new UsageError(
    `--${name} cannot be "${text}"`,
    "It takes a number in the lead's unit, or a date like 2024-05-01T10:00:00Z.",
  );
}
