// What a step tells the next about its records, so that nothing has to be guessed again.
import type { Clock } from "../core/time/clock.js";
import type { ReadOptions } from "../formats/dialect.js";
import type { Profile } from "../inputs/probe.js";
import type { Destination } from "../outputs/destinations.js";
import type { Writer } from "../outputs/writer.js";
import type { InputPlan, Plan } from "../plan/plan.js";

/** A date or the turns of a counter are not in the times as they are spelt, and would be lost on the way. */
export function needsFullTimes({ inputs }: Plan): boolean {
  return inputs.some(({ date, wrap }) => date !== undefined || wrap !== undefined);
}

export interface Handover {
  plan: Plan;
  clock: Clock;
  profiles: readonly Profile[];
  writer: Writer;
  destination: Destination;
}

/** Fills in what the user has not stated for the next step's input. */
export function handOver({ clock, destination, plan, profiles, writer }: Handover, next: InputPlan): void {
  const { read } = next;
  const lead = clock.sources.indexOf(clock.lead);
  const own = plan.inputs[lead];
  const { outputTime } = plan.options;
  const known: Partial<ReadOptions> = { ...destination.format.reading };
  if (read.time === undefined) {
    const isNumber = outputTime ? outputTime !== "iso" : clock.lead.first?.kind === "number";
    // Other names for the columns leave the time to be found among them.
    if (!read.names) known.time = writer.layouts.timeFieldsOf(destination).join(",");
    if (writer.copiesTimes)
      Object.assign(known, {
        timePattern: own.read.timePattern,
        dateOrder: own.read.dateOrder ?? profiles[lead].dateOrder,
      });
    if (isNumber) next.unit ??= outputTime === "iso" ? undefined : (outputTime ?? clock.ownUnitOf(clock.lead));
    next.zone ??= own.zone;
  }
  Object.assign(read, {
    ...known,
    ...Object.fromEntries(Object.entries(read).filter(([, value]) => value !== undefined)),
  });
}
