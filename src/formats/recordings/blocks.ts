// Lets the readers of several topics share one pass over a file in which those are mixed. Each walks the file by itself, but
// finds the blocks that another has just read, and skips those that are known to have nothing for it.
import type { Problem } from "../../core/problem.js";
import { remembered } from "../../core/remembered.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import { nextTurn } from "../../io/notifier.js";

/** A stretch of a file, read, inflated and sorted by topic. */
export interface MessageBlock {
  bytes: Buffer;
  /** For each topic that it has messages of, where those are in the bytes. */
  places: Map<number, number[]>;
  /** Where the next block begins. Nothing after the last. */
  next: number | undefined;
  /** Why what follows these messages could not be read, though the next block can be. */
  fault?: Problem | undefined;
}

/** What an index says of a block, which then is read only for those topics. */
export interface Foreseen {
  topics: readonly number[];
  next: number;
}

interface Outline {
  topics: ReadonlySet<number>;
  hasFault: boolean;
  next: number | undefined;
}

export class Blocks {
  /** Of the blocks that have been seen, in order. */
  private readonly outlines: Outline[] = [];
  /** Most blocks have the same topics as some other. */
  private readonly topicSets = new Map<string, ReadonlySet<number>>();
  /** By number, from the one that was used longest ago. */
  private readonly kept = new Map<number, MessageBlock>();
  private readonly loading = new Map<number, Promise<MessageBlock>>();
  private keptBytes = 0;

  constructor(
    private readonly first: number,
    /** It gets each block for the first time in the file's order, and is told so, to take note of definitions. */
    private readonly load: (position: number, isNew: boolean) => Promise<MessageBlock> | MessageBlock,
    private readonly closed: AbortSignal,
    private readonly indexed?: ReadonlyMap<number, Foreseen>,
  ) {}

  /** Those with a fault, or a topic that is wanted. That is asked only once a block's definitions have been seen. */
  async *having(isWanted: (topic: number) => boolean): AsyncGenerator<MessageBlock> {
    for (let number = 0; number === 0 || this.outlines[number - 1].next !== undefined; number++) {
      const block = this.isOutlined(number) ? undefined : await this.blockAt(number);
      const { hasFault, topics } = this.outlines[number];
      if (hasFault || [...topics].some(isWanted)) yield block ?? (await this.blockAt(number));
    }
  }

  /** Reads until a topic that is wanted has shown a message, or else to the end. Gives the topics that have so far. */
  async topics(isWanted: (topic: number) => boolean = () => false): Promise<number[]> {
    const found = new Set<number>();
    for (let number = 0; number === 0 || this.outlines[number - 1].next !== undefined; number++) {
      if (!this.isOutlined(number)) await this.blockAt(number);
      const topics = [...this.outlines[number].topics];
      for (const topic of topics) found.add(topic);
      if (topics.some(isWanted)) break;
    }
    return [...found];
  }

  private isOutlined(number: number): boolean {
    const { indexed, outlines } = this;
    const foreseen = number === outlines.length && indexed?.get(this.positionOf(number));
    if (foreseen) outlines.push({ topics: this.setOf(foreseen.topics), hasFault: false, next: foreseen.next });
    return number < outlines.length;
  }

  private positionOf(number: number): number {
    return number === 0 ? this.first : (this.outlines[number - 1].next as number);
  }

  private setOf(topics: Iterable<number>): ReadonlySet<number> {
    const sorted = [...topics].sort((one, other) => one - other);
    return remembered(this.topicSets, sorted.join(), () => new Set(sorted));
  }

  private async blockAt(number: number): Promise<MessageBlock> {
    const { kept } = this;
    const block = kept.get(number);
    if (!block)
      return remembered(this.loading, number, () => this.read(number).finally(() => this.loading.delete(number)));
    kept.delete(number);
    kept.set(number, block);
    return block;
  }

  private async read(number: number): Promise<MessageBlock> {
    const { kept, outlines } = this;
    await nextTurn();
    this.closed.throwIfAborted();
    const block = await this.load(this.positionOf(number), number === outlines.length);
    outlines[number] ??= {
      topics: this.setOf(block.places.keys()),
      hasFault: block.fault !== undefined,
      next: block.next,
    };
    this.keptBytes += block.bytes.length;
    for (const [oldest, { bytes }] of kept) {
      if (this.keptBytes <= THRESHOLDS.keptBlockBytes) break;
      kept.delete(oldest);
      this.keptBytes -= bytes.length;
    }
    kept.set(number, block);
    return block;
  }
}

/** The places of the messages of these topics, in the file's order. */
export function placesOf({ places }: MessageBlock, isWanted: (topic: number) => boolean): number[] {
  const lists = [...places].flatMap(([topic, list]) => (isWanted(topic) ? [list] : []));
  return lists.length === 1 ? lists[0] : lists.flat().sort((one, other) => one - other);
}
