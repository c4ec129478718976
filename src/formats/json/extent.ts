// Where a JSON record ends, told without parsing it, since it may be malformed.

const RECORD_SEPARATOR = 0x1e;
const OPEN_BRACE = 0x7b;
const OPEN_BRACKET = 0x5b;

/**
 * The length of the record at the start of `text`, or nothing if more text is needed. One that spans lines ends where
 * its brackets close, or where the next record plainly begins: at a line that starts with a record separator, or
 * with a brace where no value is due.
 */
export function recordLength(text: Uint8Array, multiline: boolean, ended: boolean): number | undefined {
  const opens = multiline && (text[0] === OPEN_BRACE || text[0] === OPEN_BRACKET);
  const open: number[] = [];
  let inString = false;
  let isValueDue = false;
  for (let at = 0; at < text.length; at++) {
    const byte = text[at];
    if (byte === 0x0a || byte === 0x0d) {
      if (!opens || text[at + 1] === RECORD_SEPARATOR || (text[at + 1] === OPEN_BRACE && !isValueDue)) return at;
      inString = false;
    } else if (!multiline || byte <= 0x20) continue;
    else if (inString) {
      if (byte === 0x5c) at++;
      inString = byte !== 0x22;
    } else {
      isValueDue = byte === 0x3a || byte === OPEN_BRACKET || (byte === 0x2c && open.at(-1) === OPEN_BRACKET);
      if (byte === 0x22) inString = true;
      else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) open.push(byte);
      else if (byte === 0x7d || byte === 0x5d) {
        open.pop();
        if (open.length === 0) return opens ? at + 1 : Math.max(at, 1);
      } else if (byte === 0x2c && open.length === 0) return Math.max(at, 1);
    }
  }
  return ended ? text.length : undefined;
}
