// The patterns of --line: reading one, and proposing one for a line.
import { UsageError } from "../core/errors.js";
import { quoted, shellWord } from "../core/words.js";
import { timeByName } from "./time/field.js";
import { isDate, isShapedLikeTime } from "./time/text.js";

export interface LinePattern {
  text: string;
  /** What comes before the first field. Here and in followers, a space stands for any run of them. */
  lead: string;
  /** The name of `{}` is empty. */
  fields: { name: string; follower: string }[];
}

const EXAMPLE = "Write it like '{topic} {}', with {{ and }} for braces that are in the line.";
const TOKEN = /\{\{|\}\}|\{([^{}]*)\}|[{}]|[^{}]+/g;

export function parseLinePattern(text: string): LinePattern {
  const pattern: LinePattern = { text, lead: "", fields: [] };
  const refusal = (why: string) => new UsageError(`--line ${quoted(text)} ${why}`, EXAMPLE);
  for (const [token, name] of text.matchAll(TOKEN) as Iterable<[string, string?]>) {
    const last = pattern.fields.at(-1);
    if (name === undefined) {
      if (token === "{" || token === "}") throw refusal(`has a lone ${token}`);
      const literal = token === "{{" || token === "}}" ? token[0] : token.replace(/ +/g, " ");
      if (last) last.follower += literal;
      else pattern.lead += literal;
    } else if (last?.follower === "") throw refusal("has two fields with no text between them");
    else if (pattern.fields.some((field) => field.name === name)) throw refusal(`has {${name}} twice`);
    else pattern.fields.push({ name, follower: "" });
  }
  const names = pattern.fields.map(({ name }) => name);
  if (names.length === 0) throw refusal("has no field");
  if (names.includes("") && names.includes("value")) throw refusal("has {value}, which is also what {} may be called");
  if (/[\r\n]/.test(text)) throw refusal("has a line break");
  return pattern;
}

/** The advice for a line that is a JSON object with words before it. */
export function lineAdviceFor(line: string): string | undefined {
  const [, prefix, json] = /^([^{"]*[^\s{"][^{"]*)(\{.*\})\s*$/.exec(line) ?? [];
  const keys = prefix ? keysIn(json) : undefined;
  if (!keys) return undefined;
  const names: string[] = [];
  const words = prefix.match(/[^\s|[\]<>=,;]*[^\s|[\]<>=,;:-]/g) ?? [];
  let at = 0;
  const pattern = prefix.replace(/\}/g, "}}").replace(/[^\s|[\]<>=,;]*[^\s|[\]<>=,;:-]/g, (word) => {
    names.push(nameOf(word, words.at(++at), names));
    return `{${names[names.length - 1]}}`;
  });
  const hasTime = names.includes("time") || timeByName(keys, undefined) !== undefined;
  const options = `--line ${shellWord(`${pattern.replace(/ +/g, " ")}{}`)}${hasTime ? "" : " --stamp"}`;
  return `The lines look like JSON with a prefix. If they are, ${options} reads them.`;
}

function keysIn(json: string): string[] | undefined {
  try {
    return Object.keys(JSON.parse(json) as object);
  } catch {
    return undefined;
  }
}

function nameOf(word: string, next: string | undefined, taken: readonly string[]): string {
  const isTime = /^\d{9,}(\.\d+)?$/.test(word) || (/^\d+[-:/.]\d+[-:/.]\d/.test(word) && isShapedLikeTime(word));
  if (isTime && !taken.includes("time"))
    return !taken.includes("date") && next && isDate(`${word} ${next}`) ? "date" : "time";
  const usual = word.includes("/") ? "topic" : "source";
  return taken.includes(usual) ? `${usual}${taken.length + 1}` : usual;
}
