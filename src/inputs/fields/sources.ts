// Which input a name in an expression belongs to.
import { UsageError } from "../../core/errors.js";
import { quoted } from "../../core/words.js";
import type { MappingContext } from "../ports/mapping.js";
import { keyCellsOf } from "../ports/projection.js";
import { fieldPathOf } from "./operand.js";

/** An input in which a name may be found, and what it is called there. Each input is the port of its number. */
export interface FieldSource {
  input: number;
  path: string;
}

/** The one that a first record shows, or else all that a later record may show. Nothing if there can be none. */
export function sourcesOf(
  { plan, samples }: MappingContext,
  name: string,
): { sources: FieldSource[]; isSeen: boolean } {
  const literal = plan.inputs.map((_, input) => ({ input, path: name }));
  const prefixed = plan.inputs.flatMap((own, input) =>
    [own.name, own.port].flatMap((label) =>
      name.startsWith(`${label}.`) ? [{ input, path: name.slice(label.length + 1) }] : [],
    ),
  );
  const isInSample = ({ input, path }: FieldSource) => samples[input] && fieldPathOf(samples[input], path);
  const found = [literal, prefixed].map((sources) => sources.filter(isInSample)).find((sources) => sources.length > 0);
  if (!found) {
    const sources = (prefixed.length > 0 ? prefixed : literal).filter(({ input }) => !samples[input]?.isFixed);
    return { sources, isSeen: false };
  }
  // Every input has a time and a key, so those names alone mean the first's.
  const data = found[0].input === 0 ? samples[0] : undefined;
  const shared = data ? [...data.timeCells, ...keyCellsOf(plan, data)] : [];
  if (found.length === 1 || found[0].input === found[1].input || shared.includes(data?.cellNamed(name) ?? NaN))
    return { sources: [found[0]], isSeen: true };
  const names = found.map(({ input }) => plan.inputs[input].name);
  throw new UsageError(
    `the field ${quoted(name)} is in ${names.join(" and in ")}`,
    `Say which, as in ${names[0]}.${name}.`,
  );
}
