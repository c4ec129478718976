// The topics of a file of messages, as JSON records. How the file holds its messages is up to a container.
import { remembered } from "../../../core/remembered.js";
import type { Decoded, RowFault } from "../../../io/location.js";
import { Blocks, type Foreseen, type MessageBlock, placesOf } from "../blocks.js";
import { AS_RECORDS, type Part, type Recording, type RecordingContext } from "../recording.js";
import { Phrase, TextWriter } from "../text-writer.js";
import { Cursor, Malformed, type Spell } from "./cursor.js";
import { type Channel, decoderOf } from "./decoders.js";
import { LOG_TIME } from "./json-text.js";

export interface Container {
  /** Where the first block is. */
  readonly first: number;
  /** It has each one by the time that a block has a message of it. */
  readonly channels: ReadonlyMap<number, Channel>;
  /** By position, the chunks that the file's index tells of. */
  readonly indexed: ReadonlyMap<number, Foreseen>;
  blockAt(position: number): MessageBlock;
  /** Spells the log time of the message at the cursor, narrows the cursor to its content, and gives its channel. */
  openMessage(cursor: Cursor, text: TextWriter): number;
}

const RECORD_START = new Phrase(`{"${LOG_TIME}":`);
const RECORD_END = new Phrase("}\n");

export class Topics implements Recording {
  private readonly blocks: Blocks;

  constructor(
    private readonly container: Container,
    private readonly context: RecordingContext,
  ) {
    const load = (position: number) => container.blockAt(position);
    this.blocks = new Blocks(container.first, load, context.closed, container.indexed);
  }

  async list(): Promise<string[]> {
    const ids = await this.blocks.topics();
    return [...new Set(ids.sort((one, other) => one - other).map((id) => this.channelOf(id).topic))];
  }

  async find(name: string): Promise<Part | undefined> {
    for (const topic of [name, `/${name}`]) {
      const isOwn = (id: number) => this.channelOf(id).topic === topic;
      if ((await this.blocks.topics(isOwn)).some(isOwn))
        return {
          reading: AS_RECORDS,
          time: LOG_TIME,
          units: { [LOG_TIME]: "ns" },
          read: (isWanted) => this.read(isOwn, isWanted),
        };
    }
    return undefined;
  }

  private channelOf(id: number): Channel {
    return this.container.channels.get(id) as Channel;
  }

  private async *read(isOwn: (id: number) => boolean, isWanted: (name: string) => boolean): AsyncGenerator<Decoded> {
    const decoders = new Map<number, Spell>();
    const decoderFor = (id: number) =>
      decoders.get(id) ?? remembered(decoders, id, () => decoderOf(this.channelOf(id), isWanted));
    const text = new TextWriter(this.context.arena);
    let row = 0;
    try {
      for await (const block of this.blocks.having(isOwn)) {
        const cursor = new Cursor(block.bytes);
        for (const at of placesOf(block, isOwn)) {
          cursor.at = at;
          cursor.end = block.bytes.length;
          const fault = this.spellRecord(cursor, text, decoderFor, ++row);
          if (text.isFull || fault) yield text.take();
          if (fault) yield fault;
        }
        yield text.take();
      }
    } finally {
      text.close();
    }
  }

  private spellRecord(
    cursor: Cursor,
    text: TextWriter,
    decoderFor: (id: number) => Spell,
    row: number,
  ): RowFault | undefined {
    const start = text.length;
    cursor.textLimit = start + this.context.mostRecordBytes;
    try {
      text.phrase(RECORD_START);
      decoderFor(this.container.openMessage(cursor, text))(cursor, text);
      text.phrase(RECORD_END);
      return undefined;
    } catch (error) {
      if (!(error instanceof Malformed)) throw error;
      text.length = start;
      return { row, cause: `the message cannot be decoded: ${error.message}`, ...(error.fix && { fix: error.fix }) };
    }
  }
}
