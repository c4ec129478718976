// From the options to the operator's rules, now that the ports and the clock are known.
import { UsageError } from "../../core/errors.js";
import type { Clock } from "../../core/time/clock.js";
import { readTimeText } from "../../formats/time/text.js";
import type { PortMapping } from "../../inputs/ports/mapping.js";
import type { PerInput } from "../../plan/declare.js";
import type { NamedInput } from "../../plan/inputs.js";
import { isLabelOf, type Plan, unknownLabel } from "../../plan/plan.js";
import type { Alignment } from "./matcher.js";
import { type MatchRequest, settleMatching } from "./settle.js";

/** Refuses what is wrong whatever the inputs hold, so that a run on a silent pipe need not wait to be told. */
export function checkMatchingEarly(plan: Plan): void {
  const { match, tolerance } = plan.options;
  if (match.own.size > 0 || tolerance.own.size > 0) return;
  const count = plan.command === "join" ? Math.max(2, plan.inputs.length) : 2;
  settleMatching(requestOf(plan, new Array<object>(count).fill({})), ({ amount }) => amount);
}

export function alignmentOf(plan: Plan, mapping: PortMapping, clock: Clock): Alignment {
  const match = ownValues(plan, mapping, "match", plan.options.match);
  const tolerance = ownValues(plan, mapping, "tolerance", plan.options.tolerance);
  const duplicates = ownValues(plan, mapping, "duplicates", plan.options.duplicates);
  const lateness = ownValues(plan, mapping, "lateness", plan.options.lateness);
  const maxJump = ownValues(plan, mapping, "maxJump", plan.options.maxJump);
  const ports = mapping.ports.map((_, port) => ({
    maxJump: maxJump[port],
    match: match[port],
    tolerance: tolerance[port],
    duplicates: duplicates[port],
    lateness: lateness[port],
  }));
  const alignment = settleMatching(requestOf(plan, ports), (duration) => clock.ticksOf(duration));
  if (alignment.every) Object.assign(alignment.every, clock.grid());
  const [since, until] = [boundOf(plan, "since", clock), boundOf(plan, "until", clock)];
  if (since !== undefined && until !== undefined && since >= until)
    throw new UsageError("--since must be earlier than --until");
  return { ...alignment, since, until };
}

export function isShifted({ options: { shift } }: Plan, input: NamedInput): boolean {
  return shift.common !== undefined || [...shift.own.keys()].some((label) => isLabelOf(label, input));
}

export function shiftsOf(plan: Plan, mapping: PortMapping, clock: Clock): bigint[] {
  return ownValues(plan, mapping, "shift", plan.options.shift).map((own) => {
    const shift = own ?? plan.options.shift.common;
    return shift ? clock.ticksOf(shift) : 0n;
  });
}

/** For each port, whether it has a rule or tolerance that an added `--tolerance` or `--hold` would not override. */
export function pinnedPorts(plan: Plan, mapping: PortMapping): boolean[] {
  const { match, tolerance } = plan.options;
  const tolerances = ownValues(plan, mapping, "tolerance", tolerance);
  return ownValues(plan, mapping, "match", match).map(
    (own, port) => (own ?? match.common) === "exact" || tolerances[port] !== undefined,
  );
}

function requestOf({ command, options }: Plan, ports: MatchRequest["ports"]): MatchRequest {
  const { by, duplicates, every, hold, how, lateness, match, oneToOne, tolerance } = options;
  const common = {
    match: hold ? "backward" : match.common,
    tolerance: tolerance.common,
    duplicates: duplicates.common,
    lateness: lateness.common,
    maxJump: options.maxJump.common,
  };
  return {
    operator: command === "join" ? "join" : "demux",
    common,
    ports,
    how,
    every,
    oneToOne,
    keyed: by !== undefined,
  };
}

/** For each port, the value given last for it, or else for an input that it shares. */
function ownValues<Value>(
  { command, inputs, options }: Plan,
  { ports, outputs }: PortMapping,
  option: string,
  { own }: PerInput<Value>,
) {
  const controlsOutputs = command === "demux" && options.route.length === 0;
  const labels = ports.map(({ id, name, input }, port) => {
    const ofOutput =
      command === "join" ? [`o${port + 1}`] : controlsOutputs && port > 0 ? [outputs[port - 1], `o${port}`] : [];
    // The name of an input that feeds all ports does not ask for its lead to be matched.
    const isLeftOut = port === 0 && inputs.length === 1 && (option === "match" || option === "tolerance");
    // A name comes before a number.
    const numbers = [id, ...ofOutput].filter(
      (label) => !ports.some((other) => other.name === label && other.id !== label),
    );
    return [name, ...numbers, ...(isLeftOut ? [] : [inputs[input].name])];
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
