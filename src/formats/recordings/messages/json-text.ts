// The pieces of JSON that every encoding of messages is spelt with.
import { Phrase, type TextWriter } from "../text-writer.js";
import type { Cursor } from "./cursor.js";

export const [QUOTE, BACKSLASH, COMMA, COLON, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] =
  Buffer.from('"\\,:[]{}');
export const SPACE = 0x20;
export const LOG_TIME = "time";
const [TRUE, FALSE] = [Buffer.from("true"), Buffer.from("false")];

/** What a field at the top of a message is called beside the log time. */
export function nameAtTop(name: string, names: readonly string[]): string {
  if (name !== LOG_TIME) return name;
  let other = "message_time";
  while (names.includes(other)) other += "_";
  return other;
}

export function keyOf(name: string, isFirst: boolean): Phrase {
  return new Phrase(`${isFirst ? "" : ","}${JSON.stringify(name)}:`);
}

export function spellBoolean(text: TextWriter, isTrue: boolean): void {
  text.bytes(isTrue ? TRUE : FALSE);
}

export function spellString(cursor: Cursor, text: TextWriter, start: number, end: number): void {
  const { bytes } = cursor;
  cursor.checkRoom(text, end - start);
  text.byte(QUOTE);
  let from = start;
  for (let at = start; at < end; at++) {
    const byte = bytes[at];
    if (byte >= SPACE && byte !== QUOTE && byte !== BACKSLASH) continue;
    text.bytes(bytes, from, at);
    text.text(JSON.stringify(String.fromCharCode(byte)).slice(1, -1));
    from = at + 1;
  }
  text.bytes(bytes, from, end);
  text.byte(QUOTE);
}

export function spellBase64(cursor: Cursor, text: TextWriter, start: number, end: number): void {
  cursor.checkRoom(text, ((end - start) * 4) / 3);
  text.byte(QUOTE);
  text.text(cursor.bytes.toString("base64", start, end));
  text.byte(QUOTE);
}
