// Options as a program gives them, and from those to the texts that the command would be given.
import { UsageError } from "../../core/errors.js";
import { didYouMean } from "../../core/words.js";
import { isPlainObject } from "../../operators/align/rules/linear.js";
import type { Command } from "../../plan/command.js";
import type { Declaration } from "../../plan/declare.js";
import type { RawOptions } from "../../plan/read-options.js";

type Scalar = string | number | bigint;

/** What can be given for a value: one of its choices, the items of its list, or else its text. */
type Given<Value> = Value extends readonly (infer Item)[]
  ? Item | readonly Item[]
  : Value extends string
    ? string extends Value
      ? Scalar
      : Value
    : Scalar;

interface GivenByKind<Value> {
  flag: boolean;
  single: Given<Value>;
  repeated: Given<Value> | readonly Given<Value>[];
  perInput: Given<Value> | { readonly [input: string]: Given<Value> | undefined };
}

export type GivenOptions<Table> = {
  readonly [Name in keyof Table]?: Table[Name] extends Declaration<infer Kind, infer Value>
    ? GivenByKind<Value>[Kind & Declaration["kind"]] | undefined
    : never;
};

/** Among the values for each input, the one for all that are not named. */
const OTHER_INPUTS = "*";

export function rawOptionsOf({ name: command, options: table }: Command, given: unknown): RawOptions {
  if (!isPlainObject(given)) throw new UsageError(`the options of ${command} must be a plain object`);
  const entries = Object.entries(given).map(([name, value]) => {
    if (Object.hasOwn(table, name)) return [name, textsOf(name, table[name], value)] as const;
    const names = Object.keys(table);
    throw new UsageError(`${command} has no option ${name}`, `${didYouMean(name, names)}It has: ${names.join(", ")}.`);
  });
  return Object.fromEntries(entries.filter(([, texts]) => texts.length > 0));
}

function textsOf(name: string, { kind }: Declaration, value: unknown): string[] {
  if (value === undefined) return [];
  if (kind === "flag") {
    if (typeof value !== "boolean") throw new UsageError(`the option ${name} takes true or false`);
    return value ? [""] : [];
  }
  if (kind === "repeated") return [value].flat().map((one) => textOf(name, one));
  if (kind === "single" || !isPlainObject(value)) return [textOf(name, value)];
  return Object.entries(value)
    .filter(([, own]) => own !== undefined)
    .map(([input, own]) => (input === OTHER_INPUTS ? "" : `${input}=`) + textOf(name, own));
}

function textOf(name: string, value: unknown): string {
  if (!Array.isArray(value)) return scalarTextOf(name, value);
  const items = value.map((item) => scalarTextOf(name, item));
  const split = items.find((item) => item.includes(","));
  if (split) throw new UsageError(`"${split}" cannot be an item of the option ${name}, as commas part its items`);
  return items.join(",");
}

function scalarTextOf(name: string, value: unknown): string {
  if (typeof value === "string" || typeof value === "number" || typeof value === "bigint") return String(value);
  const found = value === null || typeof value === "boolean" ? String(value) : `this ${typeof value}`;
  throw new UsageError(`the option ${name} cannot be ${found}`, "Give its value as a string or a number.");
}
