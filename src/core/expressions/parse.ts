// From an expression's text to its tree.
import { UsageError } from "../errors.js";
import { type Lexeme, syntaxError, tokensOf } from "./tokens.js";

export type Expression =
  | { kind: "field"; name: string }
  /** A length is one of time, like `30s`. */
  | { kind: "number" | "length" | "text"; text: string }
  | { kind: "constant"; value: boolean | null }
  /** The `*` of `mean(*)`. */
  | { kind: "all" }
  | { kind: "match"; pattern: RegExp; operands: Expression[] }
  | Application;

export interface Application {
  kind: "operation" | "call";
  name: string;
  operands: Expression[];
}

const LEVELS = [["||"], ["&&"], ["not"], ["==", "!=", "=~", "in"], ["<", "<=", ">", ">="], ["+", "-"], ["*", "/", "%"]];
const NOT_LEVEL = 2;
const ORDER_LEVEL = 4;
const CONSTANTS = new Map([
  ["true", true],
  ["false", false],
  ["null", null],
]);
/** Keeps the depth of the tree, and so of the stack, in bounds. */
const MOST_TOKENS = 2000;

export function parseExpression(source: string): Expression {
  return new ExpressionParser(source).parse();
}

export function operandsOf(expression: Expression): Expression[] {
  return "operands" in expression ? expression.operands : [];
}

/** The expression and all its parts. */
export function partsOf(expression: Expression): Expression[] {
  return [expression, ...operandsOf(expression).flatMap(partsOf)];
}

export function fieldsIn(expression: Expression): string[] {
  return partsOf(expression).flatMap((part) => (part.kind === "field" ? part.name : []));
}

const operation = (name: string, ...operands: Expression[]): Expression => ({ kind: "operation", name, operands });

class ExpressionParser {
  private readonly tokens: Lexeme[];
  private next = 0;

  constructor(private readonly source: string) {
    this.tokens = tokensOf(source);
    if (this.tokens.length > MOST_TOKENS) throw syntaxError(source, this.tokens[MOST_TOKENS].at, "it is too long");
  }

  parse(): Expression {
    const expression = this.parseFrom(0);
    if (this.tokens[this.next].kind !== "end") throw this.unexpected(this.tokens[this.next]);
    return expression;
  }

  private parseFrom(level: number): Expression {
    for (let left = this.parseOperand(), last = -1; ;) {
      const found = LEVELS.findIndex((operators) => operators.some((operator) => this.sees(operator)));
      if (found < level || found === NOT_LEVEL) return left;
      const { at, text } = this.tokens[this.next++];
      // It would compare a boolean with a number.
      if (found === ORDER_LEVEL && last === found)
        throw syntaxError(this.source, at, "one comparison follows another", "Join them, as in: 0 < x and x < 1.");
      if (text === "in" && !this.sees("["))
        throw syntaxError(this.source, at, "no list follows in", "Put it in square brackets, as in: x in [1, 2].");
      last = found;
      if (text === "=~") left = { kind: "match", pattern: this.parsePattern(), operands: [left] };
      else if (text === "in") left = operation(text, left, ...this.parseList("[", "]"));
      else left = operation(text, left, this.parseFrom(found + 1));
    }
  }

  private parseOperand(): Expression {
    const token = this.tokens[this.next++];
    const { kind, text } = token;
    if (kind === "number" || kind === "length") return { kind, text };
    if (kind === "text") return { kind, text: text.slice(1, -1).replace(/\\(["'\\])/g, "$1") };
    if (kind === "name" && CONSTANTS.has(text)) return { kind: "constant", value: CONSTANTS.get(text) ?? null };
    if (kind === "name" && this.sees("(")) return { kind: "call", name: text, operands: this.parseList("(", ")") };
    if (kind === "name" || kind === "quotedName") return { kind: "field", name: text.replaceAll("`", "") };
    if (text === "*" && (this.sees(")") || this.sees(","))) return { kind: "all" };
    if (text === "not") return operation("!", this.parseFrom(NOT_LEVEL));
    if (text === "!" || text === "-" || text === "+") return operation(text, this.parseOperand());
    if (text !== "(") throw this.unexpected(token);
    const inner = this.parseFrom(0);
    this.expect(")");
    return inner;
  }

  private parseList(opening: string, closing: string): Expression[] {
    const items: Expression[] = [];
    this.expect(opening);
    while (!this.sees(closing)) {
      if (items.length > 0) this.expect(",");
      items.push(this.parseFrom(0));
    }
    this.next++;
    return items;
  }

  private parsePattern(): RegExp {
    const { at, text } = this.tokens[this.next++];
    const end = text.lastIndexOf("/");
    const flags = text.slice(end + 1);
    // With g or y, a match would depend on the row before.
    if (end < 0 || /[^imsu]/.test(flags))
      throw syntaxError(this.source, at, end < 0 ? "a pattern is expected" : "a pattern's flags are i, m, s and u");
    try {
      return new RegExp(text.slice(1, end), flags);
    } catch (error) {
      const cause = (error as Error).message.split(": ").at(-1)?.toLowerCase();
      throw new UsageError(`cannot read the pattern ${text}: ${cause}`, "Put \\ before a sign that stands for itself.");
    }
  }

  private sees(symbol: string): boolean {
    const { kind, text } = this.tokens[this.next];
    return kind === "symbol" && text === symbol;
  }

  private expect(symbol: string): void {
    if (!this.sees(symbol)) throw this.unexpected(this.tokens[this.next]);
    this.next++;
  }

  private unexpected({ kind, text, at }: Lexeme): UsageError {
    return syntaxError(this.source, at, kind === "end" ? "more is expected" : `unexpected ${text}`);
  }
}
