import { UsageError } from "../../core/errors.js";
import { NO_CELL } from "../../core/rows/fields.js";
import { isByFiles } from "../../plan/conflicts.js";
import { hasPortColumns, mapColumns } from "./columns.js";
import { mapFiles } from "./files.js";
import type { MappingContext, PortMapping } from "./mapping.js";
import { missingFields, noSuchField } from "./projection.js";
import { mapTagged, PORT_FIELD } from "./tagged.js";

/** Chooses the way that ports are fed, and checks the fields that the options name against the headers. */
export function mapPorts(context: MappingContext): PortMapping {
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
  const mapping = (byFiles ? mapFiles : isTagged ? mapTagged : mapColumns)(context);
  const names = otherwise === undefined ? mapping.outputs : [...mapping.outputs, otherwise];
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated) throw new UsageError(`two outputs are called ${repeated}`, "Give each its own name.");
  return mapping;
}

/** Whether the one input of a join with `--every` is one port, and does not feed several. */
function isResampledAlone({ plan, samples: [sample] }: MappingContext, isTagged: boolean): boolean {
  const { every, portField, ports, types = [] } = plan.options;
  if (!every || portField !== undefined || types.length > 1) return false;
  if (ports !== undefined) return ports === 1;
  return !sample || !(isTagged || hasPortColumns(plan, sample));
}
