// What a step tells the next about its records, so that nothing has to be guessed again.
import type { Clock } from "../core/time/clock.js";
import type { ReadOptions } from "../formats/dialect.js";
import type { Profile } from "../inputs/probe.js";
import { isMoved, type OutputDescription, type OutputPort } from "../outputs/description.js";
import { type Destination, requestsOf } from "../outputs/destinations.js";
import { keepsSpelling } from "../outputs/stamps.js";
import type { Writer } from "../outputs/writer.js";
import type { InputPlan, Plan } from "../plan/plan.js";

type TimeReading = Pick<ReadOptions, "timePattern" | "dateOrder">;

export interface Handover {
  plan: Plan;
  clock: Clock;
  profiles: readonly Profile[];
  description: OutputDescription;
}

/** How the next step can read the times as they are usually written. Nothing if all must be written anew for it. */
export function timeReadingOf(handover: Handover): TimeReading | undefined {
  const { description, plan, profiles } = handover;
  if (plan.options.outputTime || description.altersTime) return {};
  const ports = timedPortsOf(plan, description);
  const copied = copiedInputsOf(handover).map((input) => ({ ...plan.inputs[input], profile: profiles[input] }));
  // A date or the turns of a counter are not in the times as they are spelt.
  if (copied.some(({ date, wrap }) => date !== undefined || wrap !== undefined)) return undefined;
  const orders = new Set(copied.flatMap(({ profile, read }) => read.dateOrder ?? profile.dateOrder ?? []));
  const patterns = new Set(copied.map(({ read }) => read.timePattern));
  if (copied.length < ports.length) patterns.add(undefined);
  return orders.size > 1 || patterns.size > 1
    ? undefined
    : { dateOrder: [...orders][0], timePattern: [...patterns][0] };
}

/** For each output whose times may be written as they came, its input. */
export function copiedInputsOf({ clock, description, plan }: Handover): number[] {
  return timedPortsOf(plan, description)
    .filter((port) => (port.time === "same" ? !isMoved(port) : keepsSpelling(clock, description, port.input)))
    .map(({ input }) => input);
}

/** The outputs whose own times may be written. */
function timedPortsOf(plan: Plan, { layout, ports, times }: OutputDescription): OutputPort[] {
  if (times === "computed") return [];
  const isWide = layout === "wide" && requestsOf(plan).some(({ port }) => port === undefined);
  return isWide && times === "first" ? [ports[0]] : ports;
}

/** Fills in what the user has not stated for the next step's input. Returns whether it goes by this step's times. */
export function handOver(handover: Handover, writer: Writer, destination: Destination, next: InputPlan): boolean {
  const { clock, plan } = handover;
  const { outputTime } = plan.options;
  const { read } = next;
  const time = writer.layouts.timeFieldsOf(destination).join(",");
  const known: Partial<ReadOptions> = { ...destination.format.reading };
  const readsTime = !read.stamps && (read.time === undefined || read.time === time);
  const keepsTime =
    readsTime && !read.line && !handover.description.altersTime && !read.timePattern && !next.unit && !next.wrap;
  if (readsTime) {
    const isNumber = outputTime ? outputTime !== "iso" : clock.lead.first?.kind === "number";
    // Other names for the columns leave the time to be found among them.
    if (!read.names) known.time = time;
    Object.assign(known, timeReadingOf(handover));
    if (isNumber && !handover.description.altersTime)
      next.unit ??= outputTime === "iso" ? undefined : (outputTime ?? clock.ownUnitOf(clock.lead));
    next.zone ??= plan.inputs[clock.sources.indexOf(clock.lead)].zone;
  }
  Object.assign(read, {
    ...known,
    ...Object.fromEntries(Object.entries(read).filter(([, value]) => value !== undefined)),
  });
  return keepsTime;
}
