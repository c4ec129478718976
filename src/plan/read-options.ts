// From the texts given for each option to its value.
import { isDeepStrictEqual } from "node:util";
import { flagOf, type OptionTable, type PerInput } from "./declare.js";
import type { NamedInput } from "./inputs.js";

/** The texts given for each option, in order. A flag that is set has one. */
export type RawOptions = Partial<Record<string, string[]>>;

/** One use of an option. `label` is the INPUT of `[INPUT=]VALUE`. */
interface Given {
  text: string;
  label: string | undefined;
  value: unknown;
}

export function readOptions(
  table: OptionTable,
  raw: RawOptions,
  inputs: readonly NamedInput[],
): { options: unknown; warnings: string[] } {
  const warnings: string[] = [];
  const entries = Object.entries(table).map(([name, { adds, freeText, kind, read }]) => {
    const given = (raw[name] ?? []).map((text): Given => {
      const [label, rest] = kind === "perInput" ? splitLabel(text, inputs, freeText) : [undefined, text];
      return { text, label, value: read?.(rest, flagOf(name)) };
    });
    if (kind === "flag") return [name, given.length > 0];
    if (kind === "repeated") return [name, given.map(({ value }) => value)];
    if (!adds) warnings.push(...overridden(name, given, inputs));
    return [name, kind === "single" ? given.at(-1)?.value : byLabel(given, adds)];
  });
  return { options: Object.fromEntries(entries), warnings };
}

function splitLabel(text: string, inputs: readonly NamedInput[], freeText = false): [string | undefined, string] {
  const [, label = "", rest = ""] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  const isLabel = freeText ? /^[ico]\d+$/.test(label) || inputs.some((input) => input.name === label) : label !== "";
  return isLabel ? [label, rest] : [undefined, text];
}

function byLabel(given: readonly Given[], adds = false): PerInput<unknown> {
  const values: PerInput<unknown> = { own: new Map() };
  for (const { label, value } of given) {
    const before = label === undefined ? values.common : values.own.get(label);
    const merged = adds && before ? [before, value].flat() : value;
    if (label === undefined) values.common = merged;
    else {
      // The order of the labels says which was given last, where two name one input.
      values.own.delete(label);
      values.own.set(label, merged);
    }
  }
  return values;
}

/** A warning for each value that a later one replaces. */
function overridden(name: string, given: readonly Given[], inputs: readonly NamedInput[]): string[] {
  // Only where each input is one port do its name and its port mean the same.
  const isOnePortEach = inputs.length > 1 && inputs.every(({ isControl }) => !isControl);
  const targetOf = ({ label }: Given) => (isOnePortEach && inputs.find((input) => input.name === label)?.port) || label;
  const warnings = given.flatMap((one) => {
    const last = given.findLast((other) => targetOf(other) === targetOf(one)) ?? one;
    // The deep comparison is slow to load.
    if (one === last || isDeepStrictEqual(one.value, last.value)) return [];
    return `${flagOf(name)} takes one value, so "${last.text}" replaces "${one.text}"`;
  });
  return [...new Set(warnings)];
}
