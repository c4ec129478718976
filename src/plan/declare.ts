// The vocabulary in which options are declared, and the types that follow from a declaration.
import type { ValueReader } from "./values.js";

interface Traits {
  short?: string;
  alias?: string;
  /** It may differ between the runs that share a state file. */
  perRun?: boolean;
  /** A state file records it, but lets it change, as it bears only on rows yet to come. */
  mayChange?: boolean;
  /** It holds for every step of a chain, in whichever it is given. */
  wholeChain?: boolean;
  /** Its values may themselves hold `=`. */
  freeText?: boolean;
  /** Its lists add up when it is repeated. */
  adds?: boolean;
  /** Of the values that it names, one that a record lacks is the same as an empty one. */
  missingIsEmpty?: boolean;
}

export interface Declaration<Kind = "flag" | "single" | "repeated" | "perInput", Value = unknown> extends Traits {
  kind: Kind;
  group: string;
  help: string;
  placeholder?: string;
  read?: ValueReader<Value>;
}

/** The values of an option that takes `[INPUT=]VALUE`. */
export interface PerInput<Value> {
  common?: Value;
  /** By the name of an input or port. */
  own: Map<string, Value>;
}

export type OptionTable = Record<string, Declaration>;

export type Values<Table> = {
  [Name in keyof Table]: Table[Name] extends Declaration<infer Kind, infer Value>
    ? { flag: boolean; single: Value | undefined; repeated: Value[]; perInput: PerInput<Value> }[Kind &
        Declaration["kind"]]
    : never;
};

export function flag(help: string, traits?: Traits): Declaration<"flag", boolean> {
  return { kind: "flag", group: "", help, ...traits };
}

function withValue<Kind>(kind: Kind) {
  return <Value>(
    placeholder: string,
    read: ValueReader<Value>,
    help: string,
    traits?: Traits,
  ): Declaration<Kind, Value> => ({
    kind,
    group: "",
    placeholder: kind === "perInput" ? `[INPUT=]${placeholder}` : placeholder,
    read,
    help,
    ...traits,
  });
}

export const single = withValue("single" as const);
export const repeated = withValue("repeated" as const);
export const perInput = withValue("perInput" as const);

/** Puts options under a heading, and gives them the traits that they do not state themselves. */
export function group<Table extends Record<string, Declaration>>(heading: string, traits: Traits, table: Table): Table {
  const entries = Object.entries(table).map(([name, declaration]) => [
    name,
    { ...traits, ...declaration, group: heading },
  ]);
  return Object.fromEntries(entries) as Table;
}

export function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

export function spellingsOfOption(name: string, { alias, short }: Declaration): string[] {
  return [flagOf(name), alias, short].filter((flag) => flag !== undefined);
}

export function isGiven({ common, own }: PerInput<unknown>): boolean {
  return common !== undefined || own.size > 0;
}

export function pick<Table extends OptionTable, Name extends keyof Table>(
  table: Table,
  ...names: Name[]
): Pick<Table, Name> {
  return Object.fromEntries(names.map((name) => [name, table[name]])) as Pick<Table, Name>;
}

export function omit<Table extends OptionTable, Name extends keyof Table>(
  table: Table,
  ...names: Name[]
): Omit<Table, Name> {
  return Object.fromEntries(Object.entries(table).filter(([name]) => !names.includes(name as Name))) as Omit<
    Table,
    Name
  >;
}
