import { isAscii, isUtf8 } from "node:buffer";
import { INVALID_BYTE } from "../../core/rows/layout.js";
import type { Notice } from "../source.js";
import { decodeText, ISO_2022_JP, markLacking, toUtf8 } from "./encodings.js";

export interface SavedTranscoder {
  encoding: string;
  started: boolean;
  held: string;
  highBytes?: number;
}

/** Until its first other byte, ASCII text may still turn out to be UTF-8 or Windows-1252. */
const UNDECIDED = "ascii";
/** Western words have accents singly or in pairs. Other scripts have little else. */
const FOREIGN_RUN = 3;
const FOREIGN = new RegExp(`[^\\0-\\x7f]{${FOREIGN_RUN}}`);
const FOREIGN_NOTE: Notice = {
  topic: "encoding",
  cause: "guessing that the text is Windows-1252, though it has runs of bytes that are rare in that",
  fix: "If it looks garbled, state --encoding, such as shift_jis, gbk, cp949 or windows-1251.",
};
/** After copytruncate, a writer that keeps its place leaves a hole of zeros, which may be far longer than a record. */
const LEAST_HOLE_BYTES = 64;
const NOTHING = Buffer.alloc(0);
const MARKS: [string, Buffer][] = [
  ["utf-8", Buffer.from([0xef, 0xbb, 0xbf])],
  ["utf-16le", Buffer.from([0xff, 0xfe])],
  ["utf-16be", Buffer.from([0xfe, 0xff])],
];

/** Brings text to UTF-8. Bytes that are no character become INVALID_BYTE, for the scanner to refuse their row. */
export class Transcoder {
  encoding: string;
  private started = false;
  /** The start of a character whose rest is yet to come. */
  private held: Buffer = NOTHING;
  /** How many bytes above ASCII the text ends in, or FOREIGN_RUN once it has had so many in a row. */
  private highBytes = 0;

  constructor(
    private readonly stated: string | undefined,
    private readonly notify: (notice: Notice) => void,
  ) {
    this.encoding = stated ?? UNDECIDED;
  }

  /** May change `chunk`, and the result may share its memory. */
  convert(chunk: Buffer, final = false): Buffer {
    let bytes = this.held.length > 0 ? Buffer.concat([this.held, chunk]) : chunk;
    if (!this.started) {
      const first = bytes.findIndex((byte) => byte !== 0);
      if (first < 0 && !final) return this.hold(bytes.subarray(-LEAST_HOLE_BYTES), 0);
      if (first >= LEAST_HOLE_BYTES) bytes = bytes.subarray(first);
      if (bytes.length < 3 && !final && !/^[^\0\xfe\xff\xef]{2}$/.test(bytes.toString("latin1")))
        return this.hold(bytes, 0);
      bytes = this.skipMark(bytes);
    }
    if (this.encoding.startsWith("utf-16")) return this.fromUtf16(bytes, final);
    this.held = NOTHING;
    if (this.highBytes < FOREIGN_RUN && bytes[0] < 0x80) this.highBytes = 0;
    if (isAscii(bytes) && this.encoding !== ISO_2022_JP) return bytes;
    if (this.encoding === UNDECIDED) {
      const first = bytes.findIndex((byte) => byte >= 0x80);
      if (!final && first === wholeUtf8Length(bytes)) return this.hold(bytes, first);
      this.encoding = sequenceLength(bytes, first) > 0 ? "utf-8" : "windows-1252";
    }
    if (this.encoding === "utf-8") return markInvalid(this.hold(bytes, final ? bytes.length : wholeUtf8Length(bytes)));
    return this.stated ? this.fromOther(bytes, final) : this.fromGuessed(bytes);
  }

  finish(): Buffer {
    return this.convert(NOTHING, true);
  }

  save(): SavedTranscoder {
    const { encoding, started, highBytes } = this;
    return { encoding, started, held: this.held.toString("base64"), highBytes };
  }

  load(saved: SavedTranscoder): void {
    this.encoding = saved.encoding;
    this.started = saved.started;
    this.highBytes = saved.highBytes ?? 0;
    this.held = Buffer.from(saved.held, "base64");
  }

  private hold(bytes: Buffer, whole: number): Buffer {
    this.held = Buffer.from(bytes.subarray(whole));
    return bytes.subarray(0, whole);
  }

  private skipMark(bytes: Buffer): Buffer {
    this.started = true;
    const marked = MARKS.find(([, mark]) => mark.equals(bytes.subarray(0, mark.length)));
    if (marked && this.stated && !marked[0].startsWith(this.stated.replace(/(?<=16)le$/, ""))) {
      const cause = `the byte order mark says ${marked[0]}, so --encoding ${this.stated} is not applied to this file`;
      this.notify({ topic: "byte order mark", isWarning: true, cause });
    }
    if (marked) this.encoding = marked[0];
    else if (this.encoding === UNDECIDED && bytes.length >= 2 && (bytes[0] === 0) !== (bytes[1] === 0)) {
      this.encoding = bytes[0] === 0 ? "utf-16be" : "utf-16le";
    }
    return bytes.subarray(marked?.[1].length ?? 0);
  }

  private fromUtf16(bytes: Buffer, final: boolean): Buffer {
    const isBigEndian = this.encoding === "utf-16be";
    let whole = bytes.length & ~1;
    if (!final && whole > 0 && bytes[whole - (isBigEndian ? 2 : 1)] >> 2 === 0xd8 >> 2) whole -= 2;
    const units = this.hold(bytes, whole);
    const text = (isBigEndian ? units.swap16() : units).toString("utf16le");
    const isCut = final && this.held[0] > 0x20;
    return markLacking(isCut ? `${text}\ud800` : text, /\p{Surrogate}/u);
  }

  /** In the older encodings no byte below 0x30 is part of a longer character, so text can be cut after one. */
  private fromOther(bytes: Buffer, final: boolean): Buffer {
    const isLast = (byte: number) => (this.encoding === ISO_2022_JP ? byte === 0x0a || byte === 0x0d : byte < 0x30);
    const whole = final || this.encoding === "windows-1252" ? bytes.length : bytes.findLastIndex(isLast) + 1;
    return toUtf8(this.hold(bytes, whole), this.encoding);
  }

  /** Windows-1252 is only what is left when text is not UTF-8. */
  private fromGuessed(bytes: Buffer): Buffer {
    const text = decodeText(bytes, this.encoding);
    if (this.highBytes < FOREIGN_RUN) {
      // Each byte is one character, which is ASCII only if the byte is.
      const carried = "\x80".repeat(this.highBytes);
      const hasRun = FOREIGN.test(carried + text.slice(0, FOREIGN_RUN)) || FOREIGN.test(text);
      this.highBytes = hasRun ? FOREIGN_RUN : (carried + text.slice(-FOREIGN_RUN)).replace(/^.*[\0-\x7f]/s, "").length;
      if (hasRun) this.notify(FOREIGN_NOTE);
    }
    return Buffer.from(text);
  }
}

function announcedLength(first: number): number {
  return first < 0xc0 ? 1 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
}

/** The length of the valid character at this place, or 0. */
function sequenceLength(bytes: Buffer, at: number): number {
  const length = announcedLength(bytes[at]);
  return isUtf8(bytes.subarray(at, at + length)) ? length : 0;
}

/** The length without a last character that has only begun. */
function wholeUtf8Length(bytes: Buffer): number {
  let start = bytes.length - 1;
  while (start > 0 && start > bytes.length - 4 && bytes[start] >> 6 === 2) start--;
  return start + announcedLength(bytes[start]) > bytes.length ? start : bytes.length;
}

function markInvalid(bytes: Buffer): Buffer {
  if (isUtf8(bytes)) return bytes;
  for (let at = 0; at < bytes.length;) {
    const length = bytes[at] < 0x80 ? 1 : sequenceLength(bytes, at);
    if (length === 0) bytes[at] = INVALID_BYTE;
    at += length || 1;
  }
  return bytes;
}
