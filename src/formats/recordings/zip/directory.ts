// The list of members at the end of a zip archive. It is read here, since a workbook must be told by it with no package loaded.
import { isUtf8 } from "node:buffer";
import { FileError } from "../../../core/errors.js";
import type { RecordedFile } from "../file.js";
import { damaged } from "../recording.js";

export interface Member {
  name: string;
  isFile: boolean;
  isEncrypted: boolean;
  method: number;
  crc: number;
  size: number;
  packedSize: number;
  /** Where its own header is. */
  position: number;
}

export const MEMBER_MAGIC = "PK\x03\x04";
const ENTRY_MAGIC = "PK\x01\x02";
const END_MAGIC = "PK\x05\x06";
const END_64_MAGIC = "PK\x06\x06";
const LOCATOR_MAGIC = "PK\x06\x07";
const ENTRY_BYTES = 46;
const END_BYTES = 22;
const END_64_BYTES = 56;
const LOCATOR_BYTES = 20;
const MOST_COMMENT_BYTES = 0xffff;
const ZIP_64_FIELD = 1;
const IN_ZIP_64_FIELD = 0xffffffff;
const UNIX_LINK = 0xa;
/** The upper half of code page 437, in which names were written before UTF-8. */
const OLD_LETTERS =
  "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\xa0";

export function hasMagic(bytes: Buffer, magic: string, at = 0): boolean {
  return bytes.toString("latin1", at, at + magic.length) === magic;
}

export function isZip(head: Buffer): boolean {
  return hasMagic(head, MEMBER_MAGIC) || hasMagic(head, END_MAGIC);
}

/** `checkSize` may refuse the list before it is read. */
export function readDirectory(file: RecordedFile, checkSize: (bytes: number) => void): Member[] {
  const { count, position, size } = findDirectory(file);
  if (position + size > file.size) throw damaged(file, "its list of members lies past its end");
  checkSize(size);
  const bytes = file.read(position, size);
  const members: Member[] = [];
  for (let at = 0; at < size;) {
    if (at + ENTRY_BYTES > size || !hasMagic(bytes, ENTRY_MAGIC, at)) throw brokenList(file);
    const end = [28, 30, 32].reduce((sum, field) => sum + bytes.readUInt16LE(at + field), at + ENTRY_BYTES);
    if (end > size) throw brokenList(file);
    members.push(memberOf(file, bytes.subarray(at, end)));
    at = end;
  }
  // Some writers let the count wrap, in place of using zip64.
  if (members.length % 0x10000 !== count % 0x10000) throw brokenList(file);
  return members;
}

function findDirectory(file: RecordedFile): { count: number; position: number; size: number } {
  const tailBytes = Math.min(file.size, LOCATOR_BYTES + END_BYTES + MOST_COMMENT_BYTES);
  const tail = file.read(file.size - tailBytes, tailBytes);
  const at = tail.length < END_BYTES ? -1 : tail.lastIndexOf(END_MAGIC, tail.length - END_BYTES, "latin1");
  if (at < 0) throw damaged(file, "it is cut short, for the list of members at its end is missing");
  if (at >= LOCATOR_BYTES && hasMagic(tail, LOCATOR_MAGIC, at - LOCATOR_BYTES)) {
    const end = file.read(longAt(tail, at - LOCATOR_BYTES + 8), END_64_BYTES);
    if (end.length < END_64_BYTES || !hasMagic(end, END_64_MAGIC)) throw brokenList(file);
    return { count: longAt(end, 32), size: longAt(end, 40), position: longAt(end, 48) };
  }
  if (tail.readUInt16LE(at + 4) !== 0)
    throw new FileError(
      `${file.label} is one piece of a split archive`,
      "Join the pieces, and give that instead: zip -s 0 FILE --out WHOLE.zip",
    );
  return { count: tail.readUInt16LE(at + 10), size: tail.readUInt32LE(at + 12), position: tail.readUInt32LE(at + 16) };
}

function memberOf(file: RecordedFile, entry: Buffer): Member {
  const nameEnd = ENTRY_BYTES + entry.readUInt16LE(28);
  const name = nameOf(entry.subarray(ENTRY_BYTES, nameEnd));
  const longs = fieldIn(entry.subarray(nameEnd, nameEnd + entry.readUInt16LE(30)), ZIP_64_FIELD);
  let taken = 0;
  const [size, packedSize, position] = [24, 20, 42].map((field) => {
    const short = entry.readUInt32LE(field);
    if (short !== IN_ZIP_64_FIELD || !longs) return short;
    if ((taken += 8) > longs.length) throw brokenList(file);
    return longAt(longs, taken - 8);
  });
  return {
    name,
    isFile: !name.endsWith("/") && entry.readUInt32LE(38) >>> 28 !== UNIX_LINK,
    isEncrypted: (entry.readUInt16LE(8) & 1) !== 0,
    method: entry.readUInt16LE(10),
    crc: entry.readUInt32LE(16),
    size,
    packedSize,
    position,
  };
}

/** Many writers use UTF-8 without saying so, and some use backslashes. */
function nameOf(bytes: Buffer): string {
  const name = isUtf8(bytes)
    ? bytes.toString()
    : bytes.toString("latin1").replace(/[\x80-\xff]/g, (letter) => OLD_LETTERS[letter.charCodeAt(0) - 0x80]);
  return name.replaceAll("\\", "/");
}

function fieldIn(fields: Buffer, id: number): Buffer | undefined {
  for (let at = 0; at + 4 <= fields.length;) {
    const end = at + 4 + fields.readUInt16LE(at + 2);
    if (fields.readUInt16LE(at) === id) return fields.subarray(at + 4, end);
    at = end;
  }
  return undefined;
}

function longAt(bytes: Buffer, at: number): number {
  return Number(bytes.readBigUInt64LE(at));
}

function brokenList(file: RecordedFile): FileError {
  return damaged(file, "its list of members cannot be read");
}
