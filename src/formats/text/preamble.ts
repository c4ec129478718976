// The top of a file, which is held whole until its dialect is known, and may be far longer than a record.

/** How much longer than a record the text may be that has not been told apart into lines and records. */
const LEEWAY_BYTES = 1 << 16;
const MOST_PREAMBLE_BYTES = 1 << 28;

/** Whether a record that has begun is already too long, or the top of the file shows no end. */
export function isPastLimit(top: Buffer, mostRecordBytes: number): boolean {
  if (top.length <= mostRecordBytes + LEEWAY_BYTES) return false;
  const open = top.length - openRecordStart(top.toString("latin1"));
  return open > mostRecordBytes + LEEWAY_BYTES || top.length - open > MOST_PREAMBLE_BYTES;
}

/** Whether all the lines that the last `added` bytes have ended are comments, which cannot show a dialect. */
export function isOnlyComments(top: Buffer, added: number): boolean {
  let start = top.length - added;
  while (start > 0 && top[start - 1] !== 0x0a && top[start - 1] !== 0x0d) start--;
  return !/^[^#%\r\n][^\r\n]*[\r\n]/m.test(top.toString("latin1", start));
}

/** The start of JSON, or of the line whose quote is still open, or else of the last line. */
function openRecordStart(text: string): number {
  let start = 0;
  let isInQuotes = false;
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    if (!isInQuotes) start = index;
    if (!isInQuotes && /^[#%]/.test(line)) continue;
    if (!isInQuotes && /^\s*(\{|\[\s*(\{|$))/.test(line)) break;
    if (line.split('"').length % 2 === 0) isInQuotes = !isInQuotes;
  }
  return start;
}
