import { UsageError } from "../errors.js";

export interface Lexeme {
  kind: "number" | "text" | "name" | "quotedName" | "symbol" | "end";
  text: string;
  at: number;
}

const NAME = String.raw`[\p{L}_@$][\p{L}\p{M}\p{N}_$]*`;
const PATTERNS: [Lexeme["kind"], RegExp][] = [
  ["number", /(\d+\.?\d*|\.\d+)(e[+-]?\d+)?(?![\p{L}\d_.])/iuy],
  ["name", new RegExp(String.raw`${NAME}(\.[\p{L}\p{M}\p{N}_@$]+|\[\d+\]|\.\x60[^\x60]+\x60)*`, "uy")],
  ["quotedName", /`[^`]+`(\.[\p{L}\p{M}\p{N}_@$]+|\[\d+\]|\.`[^`]+`)*/uy],
  ["text", /"([^"\\]|\\.)*"|'([^'\\]|\\.)*'/sy],
  ["symbol", /[=!<>]=|&&|\|\||[-+*/%<>!()]/y],
];
const WORDS: Record<string, string | undefined> = { and: "&&", or: "||", not: "not" };

export function syntaxError(source: string, at: number, problem: string): UsageError {
  const fix =
    source[at] === "=" ? "Compare with ==." : "Put text in 'quotes', and a name with spaces or signs in `backticks`.";
  return new UsageError(`cannot read the expression ${JSON.stringify(source)}: ${problem} at character ${at + 1}`, fix);
}

export function tokensOf(source: string): Lexeme[] {
  const tokens: Lexeme[] = [];
  for (let at = 0; at < source.length;) {
    if (/\s/.test(source[at])) {
      at++;
      continue;
    }
    const token = tokenAt(source, at);
    at += token.text.length;
    const symbol = token.kind === "name" && Object.hasOwn(WORDS, token.text) && WORDS[token.text];
    tokens.push(symbol ? { ...token, kind: "symbol", text: symbol } : token);
  }
  return [...tokens, { kind: "end", text: "", at: source.length }];
}

function tokenAt(source: string, at: number): Lexeme {
  for (const [kind, pattern] of PATTERNS) {
    pattern.lastIndex = at;
    const match = pattern.exec(source);
    if (match) return { kind, text: match[0], at };
  }
  throw syntaxError(source, at, "'\"`".includes(source[at]) ? "a quote is not closed" : `unexpected ${source[at]}`);
}
