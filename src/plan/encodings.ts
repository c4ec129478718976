import { UsageError } from "../core/errors.js";
import { ASCII } from "../formats/text/encodings.js";
import type { ValueReader } from "./values.js";

/** Names that Python, Windows and iconv use, and that Node does not know or takes otherwise. */
const ALIASES: [RegExp, string][] = [
  [/^utf[-_]?8[-_]?(sig|bom)$/, "utf-8"],
  [/^utf[-_]?16[-_]?(le|be)?$/, "utf-16$1"],
  [/^latin[-_]1$/, "latin1"],
  [/^(cp|windows-)932$/, "shift_jis"],
  [/^(cp949|ms949|uhc)$/, "euc-kr"],
  [/^cp936$/, "gbk"],
];

export const asEncoding: ValueReader<string> = (text, flag) => {
  const name = ALIASES.reduce((label, [alias, known]) => label.replace(alias, known), text.toLowerCase());
  if (name === "ascii" || name === ASCII) return ASCII;
  try {
    return new TextDecoder(name).encoding;
  } catch {
    throw new UsageError(
      `${flag} cannot be "${text}"`,
      "It takes names like utf-8, utf-16le, windows-1252 or shift_jis.",
    );
  }
};
