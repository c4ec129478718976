// What can be known of an expression before there is any row.
import { UsageError } from "../errors.js";
import { count, didYouMean } from "../words.js";
import { FUNCTIONS } from "./functions/index.js";
import { REMEMBERING } from "./functions/remembering.js";
import { type Application, type Expression, partsOf } from "./parse.js";

/** What the checks and the manuals know of a function. */
export interface Signature {
  /** One that ends in `?` may be left out, and `…` repeats the one before it. */
  parameters: readonly string[];
  help: string;
}

export type Signatures = Readonly<Record<string, Signature>>;

/** By what other programs call them. */
const USUAL_NAMES = new Map(
  Object.entries({ avg: "mean", average: "mean", stddev: "std", ln: "log", lag: "prev", ffill: "fill" }),
);

export function spellCall(name: string, { parameters }: Signature): string {
  return `${name}(${parameters.join(", ")})`;
}

/** Refuses a function that is not among these, or that has too few or too many arguments. */
export function checkCall({ name, operands }: Application, known: Signatures): void {
  if (!Object.hasOwn(known, name)) {
    const names = Object.keys(known);
    const usual = USUAL_NAMES.get(name) ?? name;
    const isAggregate = /^(mean|sum|count|std|rms|median|quantile|first|last)$/.test(usual) && !names.includes(usual);
    const hint = isAggregate ? `Over many rows, ${usual}() is for window --agg. ` : didYouMean(usual, names);
    throw new UsageError(
      `there is no function ${name}()`,
      `${hint}They are: ${names.join(", ")}. A field with brackets in its name goes in \`backticks\`.`,
    );
  }
  const { parameters } = known[name];
  const least = parameters.filter((parameter) => !/[?…]$/.test(parameter)).length;
  if (operands.length < least || (operands.length > parameters.length && !parameters.includes("…")))
    throw new UsageError(
      `${name}() cannot take ${count(operands.length, "argument")}`,
      `Call it as ${spellCall(name, known[name])}.`,
    );
}

/** For an expression that gives a value for each row. */
export function checkExpression(expression: Expression): Expression {
  for (const part of partsOf(expression)) {
    if (part.kind === "call") checkCall(part, FUNCTIONS);
    if (part.kind === "all")
      throw new UsageError("* stands for all fields only in an aggregate, like mean(*)", "Name a field.");
  }
  return expression;
}

/** Whether its value depends on earlier rows. */
export function remembers(expression: Expression): boolean {
  return partsOf(expression).some((part) => part.kind === "call" && Object.hasOwn(REMEMBERING, part.name));
}

/** Splits `NAME=` from the front of a text. A name with commas or signs in it goes in backticks. */
export function splitName(text: string): [name: string | undefined, rest: string] {
  const named = /^\s*(?:`([^`]+)`|([^=!<>(),'"`\s][^=!<>(),'"`]*?))\s*=(?![=~])/.exec(text);
  return named ? [named.at(1) ?? named[2], text.slice(named[0].length)] : [undefined, text];
}
