import { UsageError } from "../errors.js";
import { remembered } from "../remembered.js";

export interface Lexeme {
  kind: "number" | "length" | "pattern" | "text" | "name" | "quotedName" | "symbol" | "end";
  text: string;
  at: number;
}

const NAME = String.raw`[\p{L}_@$][\p{L}\p{M}\p{N}_$]*`;
const STEP = String.raw`\.[\p{L}\p{M}\p{N}_@$]+|\[\d+\]|\.\x60[^\x60]+\x60`;
const SOURCES: [Lexeme["kind"], string][] = [
  ["number", String.raw`(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?(?![\p{L}\d_.])`],
  ["length", String.raw`(\d+\.?\d*|\.\d+)(ns|us|\xb5s|ms|s|min|m|h|d|w)(?![\p{L}\d_.])`],
  ["name", `${NAME}(${STEP})*`],
  ["quotedName", String.raw`\x60[^\x60]+\x60(${STEP})*`],
  ["text", String.raw`"([^"\\]|\\.)*"|'([^'\\]|\\.)*'`],
  ["symbol", String.raw`[=!<>]=|=~|&&|\|\||[-+*/%<>!(),[\]]`],
];
/** To compile the classes of all scripts takes longer than a small run, so an expression in ASCII does without. */
const IN_ASCII: Record<string, string> = { L: "A-Za-z", M: "", N: "0-9" };
const patterns = new Map<boolean, [Lexeme["kind"], RegExp][]>();
const REGULAR_EXPRESSION = /\/(?:[^/\\[]|\\.|\[(?:[^\]\\]|\\.)*\])+\/[a-z]*/y;
const NESTING: Record<string, number | undefined> = { "(": 1, "[": 1, ")": -1, "]": -1 };
const WORDS: Record<string, string | undefined> = { and: "&&", or: "||", not: "not" };

/** For what other languages have, by the text from the place of the error on. */
const FIXES: [RegExp, string][] = [
  [/^=/, "Compare with ==."],
  [/^(\^|\*\*)/, "For a power, use pow(x, y)."],
  [/^<>/, "For not equal, use !=."],
  [/^(&|\||(AND|OR|NOT)\b)/, "The words are and, or and not, in small letters."],
  [/^not\s+in\b/, "Put not in front, as in: not x in [1, 2]."],
  [/^\?/, "To choose, use if(condition, a, b)."],
];

export function syntaxError(source: string, at: number, problem: string, fix = fixAt(source, at)): UsageError {
  return new UsageError(`cannot read the expression ${JSON.stringify(source)}: ${problem} at character ${at + 1}`, fix);
}

function fixAt(source: string, at: number): string {
  // In ** and <>, it is the second sign that cannot be read.
  const rest = source.slice(/^(\*\*|<>)/.test(source.slice(at - 1)) ? at - 1 : at);
  const usual = "Put text in 'quotes', and a name with spaces or signs in `backticks`.";
  return FIXES.find(([pattern]) => pattern.test(rest))?.[1] ?? usual;
}

/** With `isInList`, they end at a comma that is in no brackets. */
export function tokensOf(source: string, isInList = false): Lexeme[] {
  const tokens: Lexeme[] = [];
  let at = 0;
  for (let depth = 0; at < source.length && !(isInList && depth === 0 && source[at] === ",");) {
    if (/\s/.test(source[at])) {
      at++;
      continue;
    }
    const token = tokenAfter(tokens.at(-1), source, at);
    at += token.text.length;
    if (token.kind === "symbol") depth += NESTING[token.text] ?? 0;
    const symbol = token.kind === "name" && Object.hasOwn(WORDS, token.text) && WORDS[token.text];
    tokens.push(symbol ? { ...token, kind: "symbol", text: symbol } : token);
  }
  return [...tokens, { kind: "end", text: "", at }];
}

/** A slash begins a pattern only after `=~`, and `in` is a name wherever one can stand. */
function tokenAfter(last: Lexeme | undefined, source: string, at: number): Lexeme {
  if (last?.text === "=~") {
    REGULAR_EXPRESSION.lastIndex = at;
    const [text] = REGULAR_EXPRESSION.exec(source) ?? [];
    if (text) return { kind: "pattern", text, at };
    throw new UsageError(
      `cannot read the expression ${JSON.stringify(source)}: no pattern follows =~ at character ${at + 1}`,
      "Put it between slashes, as in name =~ /^left/i.",
    );
  }
  const followsOperand = last && (last.kind !== "symbol" || NESTING[last.text] === -1);
  return followsOperand && /^in\b/.test(source.slice(at)) ? { kind: "symbol", text: "in", at } : tokenAt(source, at);
}

function patternsFor(source: string): [Lexeme["kind"], RegExp][] {
  const isAscii = /^[\0-\x7f]*$/.test(source);
  const narrowed = (pattern: string) =>
    isAscii ? pattern.replace(/\\p\{(.)\}/g, (_, name: string) => IN_ASCII[name]) : pattern;
  return remembered(patterns, isAscii, () =>
    SOURCES.map(([kind, pattern]): [Lexeme["kind"], RegExp] => [kind, new RegExp(narrowed(pattern), "suy")]),
  );
}

function tokenAt(source: string, at: number): Lexeme {
  for (const [kind, pattern] of patternsFor(source)) {
    pattern.lastIndex = at;
    const match = pattern.exec(source);
    if (match) return { kind, text: match[0], at };
  }
  throw syntaxError(source, at, "'\"`".includes(source[at]) ? "a quote is not closed" : `unexpected ${source[at]}`);
}

/** A field's name, as an expression must have it. */
export function spellName(name: string): string {
  return /^[\p{L}_][\p{L}\p{N}_.]*$/u.test(name) ? name : `\`${name}\``;
}
