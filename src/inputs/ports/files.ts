// One input for each port.
import type { PortNeed, PortType } from "../../core/messages/port-type.js";
import type { Schema } from "../../core/rows/schema.js";
import type { Bindings, MappingContext, Port, PortMapping } from "./mapping.js";
import { portListOf } from "./port-list.js";
import { guessedProjection, projectionOf } from "./projection.js";

/** Each port has an output of its own, named like it. */
export function mapFiles(context: MappingContext, need: PortNeed): PortMapping {
  const { plan } = context;
  const { names, types } = portListOf(plan, need, [plan.inputs.length, "the inputs give"]);
  const outputs = Array.isArray(plan.options.ports) ? names : plan.inputs.map(({ name }) => name);
  const ports = outputs.map((name, input) => ({
    ...wholeInputPort(context, input, types[input]),
    name,
    aliases: [`o${input + 1}`],
  }));
  return { way: "files", ports, outputs, bind: (schema) => bindWholeRow(context, schema) };
}

export function wholeInputPort({ plan, samples }: MappingContext, input: number, type: PortType): Port {
  const { name, port, fields = [] } = plan.inputs[input];
  const sample = samples[input];
  const template = sample ? projectionOf(plan, sample, []) : guessedProjection(undefined, fields);
  return { id: port, name, input, type, template, isCertain: sample?.isFixed === true };
}

export function bindWholeRow({ plan }: MappingContext, schema: Schema): Bindings {
  const { fields, timeCells } = projectionOf(plan, schema, []);
  return { bindings: [{ fields, timeCells, port: schema.spec.input, presence: [] }] };
}
