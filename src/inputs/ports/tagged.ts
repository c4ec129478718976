// One input, in which each record says which port it is for.
import { NO_CELL, without } from "../../core/rows/fields.js";
import { PORT_FIELD } from "../../core/rows/implicit-fields.js";
import type { Schema } from "../../core/rows/schema.js";
import { quoted } from "../../core/words.js";
import {
  type Binding,
  type Bindings,
  IGNORED_TAG,
  type MappingContext,
  type PortMapping,
  type PortsContext,
  type PortSpec,
  UNKNOWN_TAG,
} from "./mapping.js";
import { cellOrNone, guessedProjection, noSuchField, projectionOf, valueFieldsOf } from "./projection.js";

const MOST_STRAY_TAGS = 100;

/** Whether a single input says in each record which port that is for. */
export function isTagged({ plan, samples: [sample] }: MappingContext): boolean {
  const { portField } = plan.options;
  if (sample?.isFixed && portField !== undefined && sample.cellNamed(portField) === NO_CELL)
    throw noSuchField(sample, portField, "--port-field");
  return portField !== undefined || sample?.cellNamed(PORT_FIELD) !== NO_CELL;
}

/** With `hasNamedTags`, a port's name is a tag too, and records with unknown tags are ignored. */
export function mapTagged(
  { findings, plan, samples: [sample] }: PortsContext,
  specs: PortSpec[],
  outputs: string[],
  hasNamedTags: boolean,
): PortMapping {
  const tagField = plan.options.portField ?? PORT_FIELD;
  const isTable = sample?.isFixed === true;
  const template = isTable
    ? projectionOf(plan, sample, cellOrNone(sample, tagField))
    : guessedProjection(sample, plan.inputs[0].fields ?? ["value"]);
  const ports = specs.map((port) => ({ ...port, template, isCertain: isTable }));
  const tags = new Map(ports.flatMap(({ id }, port) => [[id, port] as const, [id.replace("i", "o"), port] as const]));
  if (hasNamedTags) ports.forEach(({ name }, port) => tags.set(name, port));

  function bind(schema: Schema): Bindings {
    const tagCell = schema.cellNamed(tagField);
    if (tagCell === NO_CELL) {
      return {
        bindings: [],
        problem: { cause: `the record has no ${quoted(tagField)} field to say which port it is for` },
      };
    }
    const message = projectionOf(plan, schema, [tagCell]);
    const control = controlIn(schema, tagCell);
    return {
      tagCell,
      bindings: ports.map(({ isControl }, port) => ({ ...message, port, presence: [], ...(isControl && control) })),
    };
  }

  function controlIn(schema: Schema, tagCell: number): Pick<Binding, "control" | "problem"> {
    const rest = valueFieldsOf(plan, schema, {
      fields: without(schema.fields, [tagCell]),
      timeCells: schema.timeCells,
    });
    const cell = rest.length === 1 ? rest[0].cell : schema.cellNamed("value");
    return cell === NO_CELL
      ? { problem: { cause: "the control has no boolean in a field called value" } }
      : { control: { cell } };
  }

  const strayTags = hasNamedTags ? findings.about("stray tags") : undefined;
  function portOfTag(tag: string): number {
    const port = tags.get(tag);
    if (port !== undefined || !strayTags) return port ?? UNKNOWN_TAG;
    if (strayTags.size < MOST_STRAY_TAGS) strayTags.add(tag);
    return IGNORED_TAG;
  }

  return { way: "tagged", ports, outputs, bind, portOfTag, strayTags };
}
