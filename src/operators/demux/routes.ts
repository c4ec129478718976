import { UsageError } from "../../core/errors.js";
import { checkExpression } from "../../core/expressions/check.js";
import { type Expression, fieldsIn, parseExpression } from "../../core/expressions/parse.js";

export interface ExpressionRoute {
  name?: string;
  expression: Expression;
}

export function parseRoutes(texts: readonly string[]): ExpressionRoute[] {
  return texts.map((text) => {
    const named = /^\s*([\p{L}\p{N}_][\p{L}\p{N}_.-]*)\s*=(?![=~])(.*)$/su.exec(text);
    const expression = checkExpression(parseExpression(named?.[2] ?? text));
    const isTrue = expression.kind === "constant" && expression.value === true;
    if (isTrue || fieldsIn(expression).length > 0) return { name: named?.[1], expression };
    throw new UsageError(
      `the route ${JSON.stringify(text)} has no field in its expression`,
      named
        ? `A lone = names the output. To compare, write ==, as in ${named[1]}==${named[2].trim()}.`
        : "Compare a field with ==, < or >.",
    );
  });
}
