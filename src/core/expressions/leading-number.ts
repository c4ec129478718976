// Numbers at the start of a text, as in `1,200 W`.
import { spellName } from "./tokens.js";

const LEADING = /^\s*([+-]?(?:(?:[1-9]\d{0,2}(?:,\d{3})+(?![\d,]\d|\d)|\d+)(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?)/i;

/** Commas may stand between thousands. It is cut short if the digits go on in another way, as in `12,5` or `0x1F`. */
export function leadingNumber(text: string): { digits: string; isCutShort: boolean } | undefined {
  const start = LEADING.exec(text);
  if (!start) return undefined;
  const isCutShort = /^[.,'_]\d/.test(text.slice(start[0].length)) || /^\s*0x[\da-f]/i.test(text);
  return { digits: start[1].replaceAll(",", ""), isCutShort };
}

/** An expression that gets a number out of a field with this text, and that number. */
export function wayToNumber(name: string, text: string): { expression: string; digits: string } | undefined {
  const element = /^\[\s*(-?\d[\d.eE+-]*)\s*[,\]]/.exec(text);
  if (element) return { expression: `${spellName(name)}[0]`, digits: element[1] };
  const number = leadingNumber(text);
  return number?.isCutShort === false ? { expression: `number(${spellName(name)})`, digits: number.digits } : undefined;
}
