// Walks the messages of a ULog, each of which is its length, a letter for its kind, and its content.
import { FileError } from "../../../core/errors.js";
import { remembered } from "../../../core/remembered.js";
import { THRESHOLDS } from "../../../core/thresholds.js";
import { grouped, quoted } from "../../../core/words.js";
import type { MessageBlock } from "../blocks.js";
import type { RecordedFile } from "../file.js";
import { cutOff, damaged, type RecordingContext } from "../recording.js";

export interface Subscription {
  /** With the number of any instance but the first. */
  part: string;
  format: string;
}

export const FILE_HEADER_BYTES = 16;
export const HEADER_BYTES = 3;
const LONGEST_MESSAGE = HEADER_BYTES + 0xffff;
const SYNC = Buffer.from([8, 0, 0x53, 0x2f, 0x73, 0x13, 0x20, 0x25, 0x0c, 0xbb, 0x12]);
const [ADD, FLAGS, DATA, FORMAT] = Buffer.from("ABDF");

export class UlogMessages {
  /** By name, the fields of each. */
  readonly formats = new Map<string, string>();
  /** By the id that data has. */
  readonly subscriptions = new Map<number, Subscription>();
  /** Where messages were added after the log had ended, perhaps in the middle of one. */
  private appended: number[] = [];

  constructor(
    private readonly file: RecordedFile,
    private readonly context: RecordingContext,
  ) {}

  readonly blockAt = (position: number, isNew: boolean): MessageBlock => {
    const { file } = this;
    const bytes = file.read(position, THRESHOLDS.blockBytes + LONGEST_MESSAGE);
    const places = new Map<number, number[]>();
    const endOf = () => (this.appended.find((offset) => offset > position) ?? file.size) - position;
    let at = 0;
    for (let end = endOf(); at < THRESHOLDS.blockBytes && at < end;) {
      const next = at + HEADER_BYTES > end ? Infinity : at + HEADER_BYTES + bytes.readUInt16LE(at);
      const kind = bytes[at + 2];
      if (at + HEADER_BYTES <= end && (kind < 0x41 || kind > 0x5a))
        return { bytes, places, ...this.recover(position + at, position + end) };
      if (next > end) {
        if (position + end === file.size) this.context.warn(cutOff(file));
        at = end;
        break;
      }
      if (kind === DATA && next - at >= HEADER_BYTES + 2) {
        const id = bytes.readUInt16LE(at + HEADER_BYTES);
        (places.get(id) ?? remembered(places, id, () => [])).push(at);
      } else if (isNew) {
        this.define(kind, bytes.subarray(at + HEADER_BYTES, next), position + at);
        end = endOf();
      }
      at = next;
    }
    return { bytes, places, next: position + at < file.size ? position + at : undefined };
  };

  private define(kind: number, content: Buffer, position: number): void {
    if (kind === FORMAT) {
      const [name, fields = ""] = content.toString("latin1").split(":");
      if (!this.formats.has(name)) this.formats.set(name, fields);
      if (this.formats.size > 0xffff) throw damaged(this.file, "it defines more formats than it could use");
    } else if (kind === ADD && content.length > 3) {
      const format = content.toString("latin1", 3);
      const [id, part] = [content.readUInt16LE(1), content[0] === 0 ? format : `${format}.${content[0]}`];
      const { part: known } = remembered(this.subscriptions, id, () => ({ part, format }));
      if (known !== part) throw damaged(this.file, `${quoted(known)} and ${quoted(part)} have the same id`);
    } else if (kind === FLAGS && position === FILE_HEADER_BYTES && content.length >= 40) this.takeFlags(content);
  }

  private takeFlags(content: Buffer): void {
    const { label, size } = this.file;
    if (content.readBigUInt64LE(8) > 1n)
      throw new FileError(
        `${label} needs a newer reader of ULog than streamop has`,
        "Export its topics with ulog2csv.",
      );
    const offsets = [16, 24, 32].map((at) => Number(content.readBigUInt64LE(at)));
    if (content[8] === 1)
      this.appended = offsets
        .filter((offset) => offset > FILE_HEADER_BYTES + HEADER_BYTES + content.length && offset < size)
        .sort((one, other) => one - other);
  }

  /** Goes on at the next mark that the logger has left for this. Zeros up to the end are what a crash leaves. */
  private recover(from: number, end: number): Pick<MessageBlock, "fault" | "next"> {
    const { file } = this;
    const step = Math.max(THRESHOLDS.blockBytes >> 4, SYNC.length);
    let isBlank = true;
    let next = end;
    for (let at = from; at < next; at += step) {
      const bytes = file.read(at, Math.min(step + SYNC.length, end - at));
      isBlank &&= bytes.every((byte) => byte === 0);
      if (bytes.includes(SYNC)) next = at + bytes.indexOf(SYNC);
    }
    if (isBlank && end === file.size) this.context.warn(cutOff(file));
    const cause = `the log is damaged from byte ${grouped(from)} to ${next < file.size ? `byte ${grouped(next)}` : "its end"}, so any messages there are lost`;
    return { next: next < file.size ? next : undefined, fault: isBlank ? undefined : { cause } };
  }
}
