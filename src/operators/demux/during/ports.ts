// The two ports of a demux by intervals: its data, and the intervals.
import { PortType } from "../../../core/messages/port-type.js";
import { requireEnd, startWarningOf, statedEndOf } from "../../../inputs/intervals/end-fields.js";
import { bindWholeRow, wholeInputPort } from "../../../inputs/ports/files.js";
import type { MappingContext, PortMapping } from "../../../inputs/ports/mapping.js";
import { checkField } from "../../../inputs/ports/projection.js";
import type { DemuxValues } from "../options.js";

export const INTERVAL_PORT = 1;

export function mapDuringPorts(context: MappingContext<DemuxValues>): PortMapping {
  const { plan, samples } = context;
  const { after, before, label, types = [PortType.ANY] } = plan.options;
  const sample = samples[INTERVAL_PORT];
  const needsEnd = !(before ?? after) || statedEndOf(plan, INTERVAL_PORT) !== undefined;
  if (sample && needsEnd) requireEnd(plan, sample, "For the time around each row, give --before or --after.");
  checkField([sample], label, "--label");
  return {
    way: "files",
    ports: [wholeInputPort(context, 0, types[0]), wholeInputPort(context, INTERVAL_PORT, PortType.ANY)],
    outputs: [],
    warning: startWarningOf(plan, sample),
    bind: (schema) => bindWholeRow(context, schema),
  };
}
