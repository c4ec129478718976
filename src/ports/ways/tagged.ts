// One input, in which each record says which port it is for.
import { NO_CELL, without } from "../../rows/fields.js";
import type { Shape } from "../../rows/shape.js";
import { quoted } from "../../words.js";
import { cellOrNone, guessedMessage, messageOf, noSuchField, valueFieldsOf } from "../message.js";
import { portsOfOneInput, rosterOf } from "../roster.js";
import { IGNORED_TAG, type Outlet, type Tap, UNKNOWN_TAG, type Wiring, type WiringContext } from "../wiring.js";

export const PORT_FIELD = "port";
const MOST_STRAY_TAGS = 100;

export function wireTagged({ plan, samples: [sample] }: WiringContext): Wiring {
  const { options } = plan;
  const tagField = options.portField ?? PORT_FIELD;
  const isTable = sample?.isJson === false;
  if (isTable && sample.cellNamed(tagField) === NO_CELL) throw noSuchField(sample, tagField, "--port-field");
  const roster = rosterOf(plan, undefined, !sample);
  const template = isTable
    ? messageOf(plan, sample, cellOrNone(sample, tagField))
    : guessedMessage(sample, plan.inputs[0].fields ?? ["value"]);
  const ports = portsOfOneInput(plan, roster).map((port) => ({ ...port, template, isCertain: isTable }));
  const hasNamedTags = plan.command === "join" && Array.isArray(options.ports);
  const tags = new Map(ports.flatMap(({ id }, port) => [[id, port] as const, [id.replace("i", "o"), port] as const]));
  if (hasNamedTags) ports.forEach(({ name }, port) => tags.set(name, port));

  function tap(shape: Shape): Tap {
    const tagCell = shape.cellNamed(tagField);
    if (tagCell === NO_CELL) {
      return {
        outlets: [],
        problem: { cause: `the record has no ${quoted(tagField)} field to say which port it is for` },
      };
    }
    const message = messageOf(plan, shape, [tagCell]);
    const control = plan.command === "demux" ? controlIn(shape, tagCell) : {};
    return { tagCell, outlets: ports.map((_, port) => ({ ...message, port, presence: [], ...(port > 0 && control) })) };
  }

  function controlIn(shape: Shape, tagCell: number): Pick<Outlet, "control" | "problem"> {
    const rest = valueFieldsOf(plan, shape, { fields: without(shape.fields, [tagCell]), timeCells: shape.timeCells });
    const cell = rest.length === 1 ? rest[0].cell : shape.cellNamed("value");
    return cell === NO_CELL
      ? { problem: { cause: "the control has no boolean in a field called value" } }
      : { control: { cell } };
  }

  const strayTags = hasNamedTags ? new Set<string>() : undefined;
  function portOfTag(tag: string): number {
    const port = tags.get(tag);
    if (port !== undefined || !strayTags) return port ?? UNKNOWN_TAG;
    if (strayTags.size < MOST_STRAY_TAGS) strayTags.add(tag);
    return IGNORED_TAG;
  }

  return { way: "tagged", ports, outputs: roster.names, tap, portOfTag, strayTags };
}
