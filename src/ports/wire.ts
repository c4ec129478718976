import { UsageError } from "../errors.js";
import { isByFiles } from "../plan/conflicts.js";
import { NO_CELL } from "../rows/fields.js";
import { missingFields, noSuchField } from "./message.js";
import { hasPortColumns, wireColumns } from "./ways/columns.js";
import { wireFiles } from "./ways/files.js";
import { PORT_FIELD, wireTagged } from "./ways/tagged.js";
import type { Wiring, WiringContext } from "./wiring.js";

/** Chooses the way that ports are fed, and checks the fields that the options name against the headers. */
export function wire(context: WiringContext): Wiring {
  const { plan, samples } = context;
  const { by, otherwise, portField, splitBy } = plan.options;
  for (const sample of samples) {
    if (!sample || sample.isJson) continue;
    for (const name of missingFields(plan, sample)) throw noSuchField(sample, name, "--fields");
    if (by !== undefined && sample.cellNamed(by) === NO_CELL) throw noSuchField(sample, by, "--by");
    if (splitBy !== undefined && sample.cellNamed(splitBy) === NO_CELL)
      throw noSuchField(sample, splitBy, "--split-by");
  }
  const isTagged = portField !== undefined || samples[0]?.cellNamed(PORT_FIELD) !== NO_CELL;
  const byFiles = isByFiles(plan.command, plan.options, plan.inputs.length) || isResampledAlone(context, isTagged);
  const wiring = (byFiles ? wireFiles : isTagged ? wireTagged : wireColumns)(context);
  const names = otherwise === undefined ? wiring.outputs : [...wiring.outputs, otherwise];
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated) throw new UsageError(`two outputs are called ${repeated}`, "Give each its own name.");
  return wiring;
}

/** Whether the one input of a join with `--every` is one port, and does not feed several. */
function isResampledAlone({ plan, samples: [sample] }: WiringContext, isTagged: boolean): boolean {
  const { every, portField, ports, types = [] } = plan.options;
  if (!every || portField !== undefined || types.length > 1) return false;
  if (ports !== undefined) return ports === 1;
  return !sample || !(isTagged || hasPortColumns(plan, sample));
}
