// From the text of `--agg` to the aggregates that rows feed, and the fields that are made of those.
import { UsageError } from "../../core/errors.js";
import { checkCall, checkExpression, splitName } from "../../core/expressions/check.js";
import { FUNCTIONS } from "../../core/expressions/functions/index.js";
import { REMEMBERING } from "../../core/expressions/functions/remembering.js";
import { type Application, type Expression, parseExpression, partsOf } from "../../core/expressions/parse.js";
import { type Lexeme, tokensOf } from "../../core/expressions/tokens.js";
import { remembered } from "../../core/remembered.js";
import { quoted } from "../../core/words.js";
import { AGGREGATES } from "./aggregates/index.js";

/** A field of the result. In its expression, each aggregate has become a field that `placeOfAggregate` knows. */
export interface NamedSummary {
  name: string;
  expression: Expression;
}

/** An aggregate of each other field, as in `mean(*)`. */
export interface StarSummary {
  star: string;
}

export interface Summaries {
  items: (NamedSummary | StarSummary)[];
  /** No two are alike. */
  calls: Application[];
}

/** The calls so far, by their spellings. */
type Lifted = Map<string, { call: Application; place: number }>;

/** No name that a user can type begins so. */
const MARK = "\0";

export function parseSummaries(lists: readonly string[]): Summaries {
  const lifted: Lifted = new Map();
  const items = lists.flatMap(splitList).map(([given, source]) => {
    const expression = withoutCountedStar(parseExpression(source));
    if (!isAggregate(expression) || expression.operands.at(0)?.kind !== "all")
      return { name: given ?? usualNameOf(expression) ?? source.trim(), expression: lift(expression, lifted) };
    checkCall(expression, AGGREGATES);
    if (given === undefined && AGGREGATES[expression.name].takesAll) return { star: expression.name };
    throw new UsageError(
      given === undefined
        ? `${expression.name}() cannot take *`
        : `${source.trim()} stands for several fields, so it cannot be called ${given}`,
      given === undefined ? "Name a field." : "Leave the name out, or put a field in place of *.",
    );
  });
  const names = items.map((item) => ("star" in item ? `${item.star}(*)` : item.name));
  const twice = names.find((name, index) => names.indexOf(name) < index);
  if (twice)
    throw new UsageError(`--agg has two fields called ${quoted(twice)}`, "Give each its own, with NAME= in front.");
  return { items, calls: Array.from(lifted.values(), ({ call }) => call) };
}

/** The place among the calls of the aggregate that a field stands for, if it does. */
export function placeOfAggregate(name: string): number | undefined {
  return name.startsWith(MARK) ? Number(name.slice(1)) : undefined;
}

function splitList(text: string): [name: string | undefined, source: string][] {
  const items: [string | undefined, string][] = [];
  for (;;) {
    const [name, rest] = splitName(text);
    const { at } = tokensOf(rest, true).at(-1) as Lexeme;
    items.push([name, rest.slice(0, at)]);
    if (at === rest.length) return items;
    text = rest.slice(at + 1);
  }
}

/** With several arguments, `min` and `max` are the functions. */
function isAggregate(node: Expression): node is Application {
  return (
    node.kind === "call" &&
    Object.hasOwn(AGGREGATES, node.name) &&
    !(Object.hasOwn(FUNCTIONS, node.name) && node.operands.length > 1)
  );
}

/** As in SQL, `count(*)` counts rows. */
function withoutCountedStar(node: Expression): Expression {
  if (!("operands" in node)) return node;
  const isCount =
    node.kind === "call" && node.name === "count" && node.operands.length === 1 && node.operands[0].kind === "all";
  return { ...node, operands: isCount ? [] : node.operands.map(withoutCountedStar) };
}

function usualNameOf(node: Expression): string | undefined {
  if (node.kind === "field") return node.name;
  if (!isAggregate(node)) return undefined;
  const subject = node.operands.at(0);
  return !subject ? node.name : subject.kind === "field" ? `${subject.name}_${node.name}` : undefined;
}

/** Moves an expression's aggregates to the list. */
function lift(part: Expression, lifted: Lifted): Expression {
  const aggregate = [part].find(isAggregate);
  if (aggregate) {
    checkAggregate(aggregate);
    const spelling = JSON.stringify(aggregate, (_, value: unknown) =>
      value instanceof RegExp ? String(value) : value,
    );
    const { place } = remembered(lifted, spelling, () => ({ call: aggregate, place: lifted.size }));
    return { kind: "field", name: MARK + String(place) };
  }
  if (part.kind === "all") checkExpression(part);
  if (part.kind === "call") checkCall(part, { ...AGGREGATES, ...FUNCTIONS });
  if (part.kind === "call" && Object.hasOwn(REMEMBERING, part.name)) {
    throw new UsageError(
      `${part.name}() goes by rows, so in --agg it must stand inside an aggregate`,
      "To go by windows, name the aggregate, and use it in a next step: then select --add",
    );
  }
  return "operands" in part ? { ...part, operands: part.operands.map((operand) => lift(operand, lifted)) } : part;
}

function checkAggregate(call: Application): void {
  checkCall(call, AGGREGATES);
  const inner = call.operands.flatMap(partsOf).find(isAggregate);
  if (inner)
    throw new UsageError(
      `${inner.name}() cannot stand inside ${call.name}()`,
      "To summarise windows, add a next step: then window",
    );
  call.operands.forEach(checkExpression);
  AGGREGATES[call.name].check?.(call.operands);
}
