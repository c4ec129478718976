// From the options to the operator's rules, now that the ports and the clock are known.
import { readTimeText } from "../decode/time-text.js";
import { UsageError } from "../errors.js";
import { type MatchRequest, settleMatching } from "../operators/matching.js";
import type { Alignment } from "../operators/track.js";
import type { PerInput } from "../plan/declare.js";
import { isLabelOf, type Plan, unknownLabel } from "../plan/plan.js";
import type { Wiring } from "../ports/wiring.js";
import type { Clock } from "../time/clock.js";
import type { NamedInput } from "../plan/inputs.js";

/** Refuses what is wrong whatever the inputs hold, so that a run on a silent pipe need not wait to be told. */
export function checkMatchingEarly(plan: Plan): void {
  const { match, tolerance } = plan.options;
  if (match.own.size > 0 || tolerance.own.size > 0) return;
  const count = plan.command === "join" ? Math.max(2, plan.inputs.length) : 2;
  settleMatching(requestOf(plan, new Array<object>(count).fill({})), ({ amount }) => amount);
}

export function alignmentOf(plan: Plan, wiring: Wiring, clock: Clock): Alignment {
  const match = ownValues(plan, wiring, "match", plan.options.match);
  const tolerance = ownValues(plan, wiring, "tolerance", plan.options.tolerance);
  const duplicates = ownValues(plan, wiring, "duplicates", plan.options.duplicates);
  const lateness = ownValues(plan, wiring, "lateness", plan.options.lateness);
  const maxJump = ownValues(plan, wiring, "maxJump", plan.options.maxJump);
  const ports = wiring.ports.map((_, port) => ({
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

export function shiftsOf(plan: Plan, wiring: Wiring, clock: Clock): bigint[] {
  return ownValues(plan, wiring, "shift", plan.options.shift).map((own) => {
    const shift = own ?? plan.options.shift.common;
    return shift ? clock.ticksOf(shift) : 0n;
  });
}

/** For each port, whether it has a rule or tolerance that an added `--tolerance` or `--hold` would not override. */
export function pinnedPorts(plan: Plan, wiring: Wiring): boolean[] {
  const { match, tolerance } = plan.options;
  const tolerances = ownValues(plan, wiring, "tolerance", tolerance);
  return ownValues(plan, wiring, "match", match).map(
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
  { ports, outputs }: Wiring,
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
