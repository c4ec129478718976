// Puts a JSON message on one line, with its values as they are spelt. The reader of that line checks its syntax.
import type { TextWriter } from "../text-writer.js";
import { type Cursor, Malformed } from "./cursor.js";
import {
  BACKSLASH,
  CLOSE_LIST,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  keyOf,
  LOG_TIME,
  nameAtTop,
  OPEN_LIST,
  OPEN_OBJECT,
  QUOTE,
  SPACE,
} from "./json-text.js";

const PUNCTUATION = new Set([COMMA, COLON, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT]);
const BLANKS = new Set(Buffer.from(" \t\r\n"));
const VALUE_KEY = keyOf("value", false);

/** Spells its fields, each after a comma. A message that is no object is the one field `value`. */
export function spellJsonMessage(cursor: Cursor, text: TextWriter): void {
  cursor.checkRoom(text, cursor.left);
  skipBlanks(cursor);
  if (cursor.left > 0 && cursor.bytes[cursor.at] === OPEN_OBJECT) spellMembers(cursor, text);
  else {
    text.phrase(VALUE_KEY);
    copyValue(cursor, text);
  }
  skipBlanks(cursor);
  if (cursor.left > 0) throw notJson();
}

/** Which name is free for a `time` is known only once all are, so such a message is spelt twice. */
function spellMembers(cursor: Cursor, text: TextWriter, known?: string[]): void {
  const [start, length] = [cursor.take(1), text.length];
  const names: string[] = [];
  skipBlanks(cursor);
  let mark = cursor.bytes[cursor.at] === CLOSE_OBJECT ? nextMark(cursor) : COMMA;
  for (; mark === COMMA; mark = nextMark(cursor)) {
    if (nextMark(cursor) !== QUOTE) throw notJson();
    const from = cursor.at - 1;
    skipString(cursor);
    const name = nameOf(cursor.bytes.toString("utf8", from, cursor.at));
    names.push(name);
    text.byte(COMMA);
    if (known && name === LOG_TIME) text.text(JSON.stringify(nameAtTop(name, known)));
    else text.bytes(cursor.bytes, from, cursor.at);
    if (nextMark(cursor) !== COLON) throw notJson();
    text.byte(COLON);
    copyValue(cursor, text);
  }
  if (mark !== CLOSE_OBJECT) throw notJson();
  if (known || !names.includes(LOG_TIME)) return;
  [cursor.at, text.length] = [start, length];
  spellMembers(cursor, text, names);
}

function nameOf(key: string): string {
  try {
    return key.includes("\\") ? (JSON.parse(key) as string) : key.slice(1, -1);
  } catch {
    throw notJson();
  }
}

/** Up to the comma or bracket that ends it. A blank stays only between two words, which must not become one. */
function copyValue(cursor: Cursor, text: TextWriter): void {
  const { bytes } = cursor;
  for (let depth = 0, last = COLON; ; last = bytes[cursor.at - 1]) {
    const hadBlanks = skipBlanks(cursor);
    const start = cursor.at;
    const byte = bytes[start];
    const closes = byte === CLOSE_LIST || byte === CLOSE_OBJECT;
    if (depth === 0 && (cursor.left === 0 || closes || byte === COMMA)) return;
    cursor.take(1);
    if (byte === QUOTE) skipString(cursor);
    else if (closes) depth--;
    else if (byte === OPEN_LIST || byte === OPEN_OBJECT) depth++;
    if (hadBlanks && !PUNCTUATION.has(last) && !PUNCTUATION.has(byte)) text.byte(SPACE);
    text.bytes(bytes, start, cursor.at);
  }
}

/** From after its first quote. */
function skipString(cursor: Cursor): void {
  for (let isEscaped = false; ;) {
    const byte = cursor.bytes[cursor.take(1)];
    if (byte < SPACE) throw notJson();
    if (byte === QUOTE && !isEscaped) return;
    isEscaped = byte === BACKSLASH && !isEscaped;
  }
}

function skipBlanks(cursor: Cursor): boolean {
  const { at, bytes, end } = cursor;
  while (cursor.at < end && bytes[cursor.at] <= SPACE && BLANKS.has(bytes[cursor.at])) cursor.at++;
  return cursor.at > at;
}

function nextMark(cursor: Cursor): number {
  skipBlanks(cursor);
  return cursor.bytes[cursor.take(1)];
}

function notJson(): Malformed {
  return new Malformed("it is not JSON");
}
