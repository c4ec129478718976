// Where a JSON record ends, told without parsing it, since it may be malformed.

/**
 * The length of the record at the start of `text`, or nothing if more text is needed. One that spans lines ends where
 * its brackets close, or where the next record plainly begins.
 */
export function recordLength(text: Uint8Array, multiline: boolean, ended: boolean): number | undefined {
  const opens = multiline && (text[0] === 0x7b || text[0] === 0x5b);
  let depth = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const byte = text[at];
    if (byte === 0x0a || byte === 0x0d) {
      if (!opens || text[at + 1] === 0x7b) return at;
      inString = false;
    } else if (!multiline) continue;
    else if (inString) {
      if (byte === 0x5c) at++;
      inString = byte !== 0x22;
    } else if (byte === 0x22) inString = true;
    else if (byte === 0x7b || byte === 0x5b) depth++;
    else if (byte === 0x7d || byte === 0x5d) {
      if (--depth <= 0) return opens ? at + 1 : Math.max(at, 1);
    } else if (byte === 0x2c && depth === 0) return Math.max(at, 1);
  }
  return ended ? text.length : undefined;
}
