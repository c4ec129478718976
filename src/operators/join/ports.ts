// A join's ports are its inputs, or else the tags or the columns of its one input.
import { UsageError } from "../../core/errors.js";
import { fieldNamed, without } from "../../core/rows/fields.js";
import type { Schema } from "../../core/rows/schema.js";
import { list } from "../../core/words.js";
import {
  cellsOf,
  countInHeader,
  mapColumns,
  type PortField,
  portFieldsOf,
  straysOf,
} from "../../inputs/ports/columns.js";
import { mapFiles } from "../../inputs/ports/files.js";
import type { Bindings, MappingContext, PortMapping, PortSpec, PortsContext } from "../../inputs/ports/mapping.js";
import { portListOf, unknownPortCount } from "../../inputs/ports/port-list.js";
import { keyCellsOf } from "../../inputs/ports/projection.js";
import { isTagged, mapTagged } from "../../inputs/ports/tagged.js";
import type { Plan } from "../../plan/plan.js";
import { withoutEnds } from "./intervals.js";
import { JOIN_PORTS } from "./join.js";
import type { JoinValues } from "./options.js";

const ONE_FEEDS_SEVERAL =
  "If its records are tagged for several ports, or it has fields i1, i2 and so on, give their names or number with --ports.";

export function mapJoinPorts(context: PortsContext<JoinValues>): PortMapping {
  const {
    plan,
    samples: [sample],
  } = context;
  const { every, portField, ports } = plan.options;
  const need = every ? { ...JOIN_PORTS, least: 1 } : JOIN_PORTS;
  if (plan.inputs.length > 1 || isResampledAlone(context)) return withoutEnds(context, mapFiles(context, need));
  const { common, own } = plan.options.match;
  if ([common, ...own.values()].includes("during"))
    throw new UsageError("--match during needs the intervals in an input of their own", "Give two or more inputs.");
  const hasTags = isTagged(context);
  if (!hasTags && plan.inputs[0].fields)
    throw new UsageError("--fields cannot apply where each port is one column", "Leave it out.");
  const remedy =
    every && portField === undefined ? "To resample it as one stream, give --ports 1" : "Give two or more inputs";
  const found = hasTags ? undefined : countInHeader(sample, (schema) => joinFieldsOf(plan, schema));
  const { names, types } = portListOf(plan, need, found, () =>
    sample ? unknownPortCount(`${remedy}. ${ONE_FEEDS_SEVERAL}`) : JOIN_PORTS.least,
  );
  const specs = names.map((name, index) => ({
    id: `i${index + 1}`,
    name,
    aliases: [`o${index + 1}`],
    input: 0,
    type: types[index],
  }));
  return hasTags ? mapTagged(context, specs, names, Array.isArray(ports)) : mapJoinColumns(context, specs, names);
}

/** Whether the one input of a join with `--every` is one port, and does not feed several. */
function isResampledAlone(context: MappingContext<JoinValues>): boolean {
  const {
    plan,
    samples: [sample],
  } = context;
  const { every, portField, ports, types = [] } = plan.options;
  if (!every || portField !== undefined || types.length > 1) return false;
  if (ports !== undefined) return ports === 1;
  // A header has all its ports, but a first record need only have one of them.
  return (
    !sample || !(isTagged(context) || joinFieldsOf(plan, sample).some(([number]) => number > 1 || !sample.isFixed))
  );
}

function joinFieldsOf({ options: { ports } }: Plan, schema: Schema): PortField[] {
  return portFieldsOf(schema, /^[io]([1-9]\d*)$/i, Array.isArray(ports) ? ports : []);
}

function mapJoinColumns(context: MappingContext, ports: PortSpec[], outputs: string[]): PortMapping {
  const {
    plan,
    samples: [sample],
  } = context;
  const bind = (schema: Schema) => bindColumns(plan, schema, ports.length);
  const mapping = mapColumns(context, {
    ports,
    outputs,
    bind,
    needsColumn: () => true,
    otherWays: "Give a second input, or",
  });
  if (!sample) return mapping;
  const used = bind(sample).bindings.flatMap(({ fields }) => cellsOf(fields));
  const unused = without(sample.fields, [...used, ...sample.timeCells]).map(({ name }) => name);
  const warning = `${sample.spec.file}: fields that feed no port are left out: ${list(unused)}`;
  return unused.length > 0 ? { ...mapping, warning } : mapping;
}

function bindColumns(plan: Plan, schema: Schema, count: number): Bindings {
  const portFields = joinFieldsOf(plan, schema);
  const { timeCells } = schema;
  const kept = [...timeCells, ...keyCellsOf(plan, schema)];
  const shared = without(schema.fields, cellsOf(without(schema.fields, kept)));
  const bindings = portFields
    .filter(([number]) => number <= count)
    .map(([number, field]) => {
      const fields = [...shared, fieldNamed("value", field.cell, field.children)];
      return { fields, timeCells, port: number - 1, presence: cellsOf([field]) };
    });
  return { bindings, strays: straysOf(portFields, count) };
}
