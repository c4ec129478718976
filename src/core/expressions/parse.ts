import { type Lexeme, syntaxError, tokensOf } from "./tokens.js";

export type Expression =
  | { kind: "field"; name: string }
  | { kind: "number" | "text"; text: string }
  | { kind: "constant"; value: boolean | null }
  | { kind: "unary"; operator: "!" | "-" | "+" | "abs" | "number"; operand: Expression }
  | { kind: "binary"; operator: string; left: Expression; right: Expression };

const LEVELS = [["||"], ["&&"], ["not"], ["==", "!="], ["<", "<=", ">", ">="], ["+", "-"], ["*", "/", "%"]];
const NOT_LEVEL = 2;
const CONSTANTS = new Map([
  ["true", true],
  ["false", false],
  ["null", null],
]);
/** Keeps the depth of the tree, and so of the stack, in bounds. */
const MOST_TOKENS = 2000;

export function parseExpression(source: string): Expression {
  const tokens = tokensOf(source);
  if (tokens.length > MOST_TOKENS) throw syntaxError(source, tokens[MOST_TOKENS].at, "it is too long");
  let next = 0;

  const unexpected = ({ kind, text, at }: Lexeme) =>
    syntaxError(source, at, kind === "end" ? "more is expected" : `unexpected ${text}`);
  const isSymbol = (text: string) => tokens[next].kind === "symbol" && tokens[next].text === text;

  function parseFrom(level: number): Expression {
    let left = parseOperand();
    for (;;) {
      const found = LEVELS.findIndex((operators) => operators.some(isSymbol));
      if (found < level || found === NOT_LEVEL) return left;
      left = { kind: "binary", operator: tokens[next++].text, left, right: parseFrom(found + 1) };
    }
  }

  function parseEnclosed(): Expression {
    const inner = parseFrom(0);
    if (!isSymbol(")")) throw unexpected(tokens[next]);
    next++;
    return inner;
  }

  function parseOperand(): Expression {
    const token = tokens[next++];
    const { kind, text } = token;
    if (kind === "number") return { kind, text };
    if (kind === "text") return { kind, text: text.slice(1, -1).replace(/\\(["'\\])/g, "$1") };
    if (kind === "name" && CONSTANTS.has(text)) return { kind: "constant", value: CONSTANTS.get(text) ?? null };
    if (kind === "name" && isSymbol("(")) {
      if (text !== "abs" && text !== "number")
        throw syntaxError(source, token.at, `the functions are abs and number, but there is ${text}()`);
      next++;
      return { kind: "unary", operator: text, operand: parseEnclosed() };
    }
    if (kind === "name" || kind === "quotedName") return { kind: "field", name: text.replaceAll("`", "") };
    if (text === "(") return parseEnclosed();
    if (text === "not") return { kind: "unary", operator: "!", operand: parseFrom(NOT_LEVEL) };
    if (text === "!" || text === "-" || text === "+") return { kind: "unary", operator: text, operand: parseOperand() };
    throw unexpected(token);
  }

  const expression = parseFrom(0);
  if (tokens[next].kind !== "end") throw unexpected(tokens[next]);
  return expression;
}

export function fieldsIn(expression: Expression): string[] {
  if (expression.kind === "field") return [expression.name];
  if (expression.kind === "unary") return fieldsIn(expression.operand);
  return expression.kind === "binary" ? [...fieldsIn(expression.left), ...fieldsIn(expression.right)] : [];
}
