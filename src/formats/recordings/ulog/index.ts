// PX4's ULog: formats that the file itself defines, and messages that are their fields end to end.
import { count, grouped, quoted } from "../../../core/words.js";
import type { Decoded } from "../../../io/location.js";
import { Blocks, placesOf } from "../blocks.js";
import type { RecordedFile } from "../file.js";
import {
  AS_TABLE,
  damaged,
  type Part,
  type Recording,
  type RecordingContext,
  type RecordingFormat,
} from "../recording.js";
import { headerOf, TextWriter } from "../text-writer.js";
import { layoutOf, type UlogColumn, type UlogLayout } from "./columns.js";
import { FILE_HEADER_BYTES, HEADER_BYTES, type Subscription, UlogMessages } from "./messages.js";

const MAGIC = "ULog\x01\x12\x35";
const COMMA = 0x2c;
const LINE_FEED = 0x0a;
const ID_BYTES = 2;

export const ULOG: RecordingFormat = {
  id: "ulog",
  title: "a ULog",
  partTitle: "topic",
  claims: (head) => head.toString("latin1", 0, MAGIC.length) === MAGIC,
  open: (file, context) => new Ulog(file, context),
};

class Ulog implements Recording {
  private readonly messages: UlogMessages;
  private readonly blocks: Blocks;

  constructor(
    private readonly file: RecordedFile,
    private readonly context: RecordingContext,
  ) {
    this.messages = new UlogMessages(file, context);
    this.blocks = new Blocks(FILE_HEADER_BYTES, this.messages.blockAt, context.closed);
  }

  async list(): Promise<string[]> {
    const ids = await this.blocks.topics();
    return [
      ...new Set(
        ids.sort((one, other) => one - other).flatMap((id) => this.messages.subscriptions.get(id)?.part ?? []),
      ),
    ];
  }

  async find(name: string): Promise<Part | undefined> {
    const { formats, subscriptions } = this.messages;
    const part = name.replace(/\.0$/, "");
    const isOwn = (id: number) => subscriptions.get(id)?.part === part;
    const id = (await this.blocks.topics(isOwn)).find(isOwn);
    if (id === undefined) return undefined;
    const layout = layoutOf(formats, (subscriptions.get(id) as Subscription).format);
    if (typeof layout === "string") throw damaged(this.file, `in the format of ${quoted(part)}, ${layout}`);
    const times = layout.columns.filter(({ name }) => /(^|[._])timestamp(_sample)?$/.test(name));
    return {
      reading: AS_TABLE,
      time: "timestamp",
      units: Object.fromEntries(times.map(({ name }) => [name, "us"])),
      read: (isWanted) => this.read(isOwn, layout, isWanted),
    };
  }

  private async *read(
    isOwn: (id: number) => boolean,
    layout: UlogLayout,
    isWanted: (name: string) => boolean,
  ): AsyncGenerator<Decoded> {
    const { leastBytes, mostBytes } = layout;
    const columns = layout.columns.map((column) => (isWanted(column.name) ? column : undefined));
    const text = new TextWriter(this.context.arena);
    let row = 0;
    try {
      text.text(headerOf(layout.columns.map(({ name }) => name)));
      for await (const block of this.blocks.having(isOwn)) {
        const view = new DataView(block.bytes.buffer, block.bytes.byteOffset, block.bytes.length);
        for (const at of placesOf(block, isOwn)) {
          const size = view.getUint16(at, true) - ID_BYTES;
          const fits = size >= leastBytes && size <= mostBytes;
          row++;
          if (fits) spellRow(text, columns, view, at + HEADER_BYTES + ID_BYTES);
          if (text.isFull || !fits) yield text.take();
          if (!fits)
            yield { row, cause: `the message has ${count(size, "byte")}, and its format ${grouped(mostBytes)}` };
        }
        yield text.take();
        if (block.fault) yield { row: ++row, ...block.fault };
      }
    } finally {
      text.close();
    }
  }
}

function spellRow(text: TextWriter, columns: readonly (UlogColumn | undefined)[], view: DataView, start: number): void {
  const { length } = text;
  for (let index = 0; index < columns.length; index++) {
    const column = columns[index];
    if (index > 0) text.byte(COMMA);
    column?.spell(text, view, start + column.offset, true);
  }
  // A line with nothing on it is no row.
  if (text.length === length) text.text('""');
  text.byte(LINE_FEED);
}
