// A demux has one data port. Its controls are the tags or the columns of the same input, or are in other files.
import { UsageError } from "../../core/errors.js";
import { PortType } from "../../core/messages/port-type.js";
import { without } from "../../core/rows/fields.js";
import { CONTROLS_FIELD } from "../../core/rows/implicit-fields.js";
import type { Schema } from "../../core/rows/schema.js";
import {
  cellsOf,
  countInHeader,
  mapColumns,
  type PortField,
  portFieldsOf,
  straysOf,
} from "../../inputs/ports/columns.js";
import { bindWholeRow, wholeInputPort } from "../../inputs/ports/files.js";
import type { Bindings, MappingContext, PortMapping, PortsContext } from "../../inputs/ports/mapping.js";
import { portListOf, unknownPortCount } from "../../inputs/ports/port-list.js";
import { cellOrNone, checkField, projectionOf, valueFieldsOf } from "../../inputs/ports/projection.js";
import { isTagged, mapTagged } from "../../inputs/ports/tagged.js";
import type { Plan } from "../../plan/plan.js";
import { bindControl, controlPort, mapControlFiles } from "./control-files.js";
import { mapDuringPorts } from "./during/ports.js";
import type { DemuxValues } from "./options.js";
import { parseRoutes } from "./routes.js";
import { DEMUX_PORTS } from "./routing.js";

export function mapDemuxPorts(context: PortsContext<DemuxValues>): PortMapping {
  const { plan, samples } = context;
  const { control, route, splitBy } = plan.options;
  if (plan.options.during.length > 0) return mapDuringPorts(context);
  checkField(samples, splitBy, "--split-by");
  if (route.length > 0 || splitBy !== undefined) return mapRoutedFiles(context);
  if (control.length > 0) return mapControlFiles(context);
  const hasTags = isTagged(context);
  const fix = "Give --ports N for controls within the input, or use --control, --route or --split-by.";
  const found = hasTags ? undefined : countInHeader(samples[0], controlFieldsOf);
  const { names, types } = portListOf(plan, DEMUX_PORTS, found, () => (samples[0] ? unknownPortCount(fix) : 1));
  const ports = [
    { id: "i1", name: "i1", input: 0, type: types[0] },
    ...names.map((name, index) => controlPort(index, name, 0)),
  ];
  if (hasTags) return mapTagged(context, ports, names, false);
  return mapColumns(context, {
    ports,
    outputs: names,
    bind: (schema) => bindControlColumns(plan, schema, names.length),
    // A table of controls alone has no data, which is odd but not wrong.
    needsColumn: (port) => port > 0,
    otherWays: "Use --control, --route or --split-by, or",
  });
}

/** Every input is a port, whose rows the routes can read. */
function mapRoutedFiles(context: MappingContext<DemuxValues>): PortMapping {
  const { plan } = context;
  const routes = parseRoutes(plan.options.route);
  const { names, types } = portListOf(
    plan,
    DEMUX_PORTS,
    routes.length > 0 ? [routes.length, "the routes give"] : undefined,
  );
  if (Array.isArray(plan.options.ports) && routes.some(({ name }) => name))
    throw new UsageError("the outputs are named both by --ports and by --route NAME=", "Name them in one place.");
  return {
    way: "files",
    ports: plan.inputs.map((_, input) => wholeInputPort(context, input, input === 0 ? types[0] : PortType.ANY)),
    outputs: routes.map(({ name }, index) => name ?? names[index]),
    bind: (schema) => bindWholeRow(context, schema),
  };
}

function controlFieldsOf(schema: Schema): PortField[] {
  return portFieldsOf(schema, /^c([1-9]\d*)$/i);
}

function bindControlColumns(plan: Plan, schema: Schema, count: number): Bindings {
  const portFields = controlFieldsOf(schema);
  const array = portFields.length === 0 ? cellOrNone(schema, CONTROLS_FIELD) : [];
  const nested = portFields.find(([, { children }]) => children);
  if (nested) return { bindings: [], problem: { cause: `the control ${nested[1].name} is an object, not a boolean` } };
  const bindings = [
    ...portFields.filter(([number]) => number <= count).map(([number, { cell }]) => bindControl(number, cell)),
    ...array.flatMap((cell) => Array.from({ length: count }, (_, element) => bindControl(element + 1, cell, element))),
  ];
  const served = [...portFields.map(([, { cell }]) => cell), ...array];
  const presence = cellsOf(
    valueFieldsOf(plan, schema, { fields: without(schema.fields, served), timeCells: schema.timeCells }),
  );
  if (presence.length > 0) bindings.unshift({ ...projectionOf(plan, schema, served), port: 0, presence });
  return { bindings, strays: straysOf(portFields, count) };
}
