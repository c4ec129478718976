import { UsageError } from "../errors.js";
import type { ValueReader } from "./values.js";

export const asEncoding: ValueReader<string> = (text, flag) => {
  try {
    return new TextDecoder(text.replace(/^utf16/i, "utf-16").replace(/^latin-1$/i, "latin1")).encoding;
  } catch {
    throw new UsageError(
      `${flag} cannot be "${text}"`,
      "It takes names like utf-8, utf-16le, windows-1252 or shift_jis.",
    );
  }
};
