import { refuseFirst, UsageError } from "../../core/errors.js";
import { checkExpression, remembers, splitName } from "../../core/expressions/check.js";
import { type Expression, parseExpression } from "../../core/expressions/parse.js";
import { shellWord } from "../../core/words.js";
import { checkOneInput } from "../../plan/conflicts.js";
import { group, isGiven, pick, repeated, single, type Values } from "../../plan/declare.js";
import { COMMON, OPTIONAL } from "../../plan/options.js";
import type { Plan } from "../../plan/plan.js";
import { asText } from "../../plan/values.js";

export const SELECT_OPTIONS = {
  ...group(
    "Selecting",
    {},
    {
      add: repeated("NAME=EXPRESSION", asText, "add a field at the end, or replace the one of that name"),
      where: single("EXPRESSION", asText, "keep the rows where this is true, after all --add", {
        missingIsEmpty: true,
      }),
      rename: repeated("OLD=NEW", asText, "give a field another name, last of all"),
    },
  ),
  ...pick(OPTIONAL, "by"),
  ...COMMON,
};

export type SelectValues = Values<typeof SELECT_OPTIONS>;

export interface Addition {
  name: string;
  expression: Expression;
}

export interface Renaming {
  from: string;
  to: string;
}

export function additionsOf({ options }: Plan<SelectValues>): Addition[] {
  return options.add.map((text) => {
    const [name, source] = splitName(text);
    if (name !== undefined) return { name, expression: checkExpression(parseExpression(source)) };
    throw new UsageError(
      `--add ${shellWord(text)} does not name its field`,
      "Begin with NAME=, as in --add 'r=hypot(x, y)'. A name with brackets or commas goes in `backticks`.",
    );
  });
}

export function conditionOf({ options: { where } }: Plan<SelectValues>): Expression | undefined {
  return where === undefined ? where : checkExpression(parseExpression(where));
}

export function renamingsOf({ options }: Plan<SelectValues>): Renaming[] {
  return options.rename.map((text) => {
    const names = /^`?(.+?)`?\s*=\s*`?([^=]+?)`?$/.exec(text);
    if (names) return { from: names[1], to: names[2] };
    throw new UsageError(`--rename cannot be "${text}"`, "It takes OLD=NEW.");
  });
}

export function remembersRows(plan: Plan<SelectValues>): boolean {
  const expressions = [...additionsOf(plan).map(({ expression }) => expression), conditionOf(plan)];
  return expressions.some((expression) => expression && remembers(expression));
}

export function needsOrder(plan: Plan<SelectValues>): boolean {
  const { duplicates, lateness, maxJump, sort } = plan.options;
  return sort || [duplicates, lateness, maxJump].some(isGiven) || remembersRows(plan);
}

export function checkSelect(plan: Plan<SelectValues>): void {
  const { by, duplicates } = plan.options;
  const renamed = renamingsOf(plan).map(({ from }) => from);
  const twice = renamed.find((name, index) => renamed.indexOf(name) < index);
  checkOneInput(plan);
  refuseFirst([
    [
      !remembersRows(plan) && isGiven(by) && !isGiven(duplicates),
      "--by has nothing to do in select without --duplicates or a function that remembers, like prev()",
      "Leave it out. For a summary of each key, use window --by.",
    ],
    [twice, `--rename gives ${twice ?? ""} two names`, "To have the field twice, use --add."],
  ]);
}
