// Encodes one column of a row group: a page of data, and before it a dictionary if that pays.
import { lazy } from "../../../../core/lazy.js";
import type { Block } from "../../../../core/rows/memory.js";
import type { Work } from "../../../../core/second-thread/interleave.js";
import type { Column } from "./column.js";
import type { RowGroup } from "./groups.js";
import { BOOLEAN, DOUBLE, EMPTY, SNAPPY_TABLE_BYTES, STRING } from "./layout.js";
import type { Encoding, PageHeader, Statistics } from "./thrift.js";

/** More than is ever needed for lengths and tags. */
const SPARE_BYTES = 64;
const MOST_SNAPPY_GROWTH = 7 / 6;

export interface Page {
  header: PageHeader;
  /** In the kernel's memory. */
  parts: Block[];
}

export interface Chunk {
  column: Column;
  pages: Page[];
  statistics: Statistics;
  /** Once its pages have been written. */
  free(): void;
}

export function encodeChunk(group: RowGroup, column: Column): Work<Chunk> {
  return new ChunkEncoder(group, column).run();
}

class ChunkEncoder {
  private readonly pages: Page[] = [];
  private readonly blocks: Block[] = [];

  constructor(
    private readonly group: RowGroup,
    private readonly column: Column,
  ) {}

  *run(): Work<Chunk> {
    const { blocks, column, group, pages } = this;
    const { arena, rows } = group;
    const [values, levels] = [this.allocate(rows * 8), this.allocate(rows * 4)];
    yield* column.read(group, { values, levels });
    const count = arena.kernel.dropNulls(values, levels, rows);
    const statistics = this.statisticsOf(values, count);
    const runs = this.written(rows, (out) => arena.kernel.writeRuns(levels, rows, 1, out));
    const [encoding, data] = yield* this.encode(values, count);
    yield* this.addPage(data, [runs], {
      type: "DATA_PAGE_V2",
      data_page_header_v2: {
        num_values: rows,
        num_nulls: rows - count,
        num_rows: rows,
        encoding,
        definition_levels_byte_length: lengthOf(runs),
        repetition_levels_byte_length: 0,
        is_compressed: true,
      },
    });
    const free = () => {
      for (const block of blocks) arena.free(block);
    };
    return { column, pages, statistics, free };
  }

  private *encode(values: number, count: number): Work<[Encoding, Block]> {
    const { arena } = this.group;
    const { kernel } = arena;
    const { type } = this.column;
    // Runs would do too, but fastparquet cannot read those among nulls.
    if (type === BOOLEAN || type === EMPTY)
      return ["PLAIN", this.written(count, (out) => kernel.writeBooleans(values, count, out))];
    const [entries, picks] = [this.allocate(count * 4), this.allocate(count * 4)];
    const size = yield ["makeDictionary", values, count, type, this.allocate(count * 8), entries, picks];
    if (size === 0) return ["PLAIN", this.plain(values, count)];
    const dictionary = { num_values: size, encoding: "PLAIN" } as const;
    yield* this.addPage(this.plain(entries, size), [], { type: "DICTIONARY_PAGE", dictionary_page_header: dictionary });
    const width = 32 - Math.clz32((size - 1) | 1);
    const data = this.written(count * 4, (out) => kernel.writeRuns(picks, count, width, out + 1));
    arena.bytes[data.start] = width;
    return ["RLE_DICTIONARY", data];
  }

  private plain(values: number, count: number): Block {
    const { arena, bytes } = this.group;
    if (this.column.type !== STRING) return { start: values, end: values + count * 8 };
    return this.written(bytes + count * 4, (out) => arena.kernel.writeTexts(values, count, out));
  }

  /** Levels go before the data, and are not compressed. */
  private *addPage(data: Block, levels: Block[], header: Omit<PageHeader, `${string}_size`>): Work<void> {
    const table = this.allocate(SNAPPY_TABLE_BYTES);
    const room = lengthOf(data) * MOST_SNAPPY_GROWTH;
    const out = this.allocate(room);
    const packed = blockWithin(out, room, yield ["compressSnappy", data.start, data.end, table, out]);
    const sizeWith = (block: Block) => levels.reduce((sum, runs) => sum + lengthOf(runs), lengthOf(block));
    this.pages.push({
      header: { ...header, uncompressed_page_size: sizeWith(data), compressed_page_size: sizeWith(packed) },
      parts: [...levels, packed],
    });
  }

  private statisticsOf(values: number, count: number): Statistics {
    const { arena, rows } = this.group;
    const { type } = this.column;
    const range = this.allocate(16);
    const nans = arena.kernel.findRange(values, count, type, range);
    const counts = { null_count: BigInt(rows - count), ...(type === DOUBLE && { nan_count: BigInt(nans) }) };
    // DuckDB takes NaN for the greatest number, and would pass over a group whose bounds leave it out.
    return count === 0 || nans > 0 ? counts : { ...counts, ...this.boundsAt(range) };
  }

  private boundsAt(range: number): Statistics {
    const { bytes, view, words } = this.group.arena;
    const { element, type } = this.column;
    // Readers take a bound of zero for either zero, so the least must be -0 and the greatest +0.
    if (type === DOUBLE)
      return { min_value: view.getFloat64(range, true) || -0, max_value: view.getFloat64(range + 8, true) || 0 };
    if (type === BOOLEAN) return { min_value: bytes[range] === 1, max_value: bytes[range + 8] === 1 };
    if (type !== STRING)
      return { min_value: view.getBigInt64(range, true), max_value: view.getBigInt64(range + 8, true) };
    // Bounds are kept until the footer is written, so long texts are cut here.
    const [[least, isLeastExact], [greatest, isGreatestExact]] = [range / 4, range / 4 + 2].map((at, index) => {
      const text = Buffer.from(bytes.subarray(words[at], words[at] + words[at + 1]));
      const bound = lazy("hyparquet-writer/src/unconvert.js").unconvertMinMax(text, element, index === 1) as Uint8Array;
      return [new Uint8Array(bound), text.equals(bound)] as const;
    });
    return {
      min_value: least,
      max_value: greatest,
      is_min_value_exact: isLeastExact,
      is_max_value_exact: isGreatestExact,
    };
  }

  /** An address that lasts until `free`. */
  private allocate(bytes: number): number {
    const block = this.group.arena.allocate(bytes + SPARE_BYTES);
    this.blocks.push(block);
    return block.start;
  }

  /** `write` is given room for so many bytes, and returns its end. */
  private written(bytes: number, write: (out: number) => number): Block {
    const start = this.allocate(bytes);
    return blockWithin(start, bytes, write(start));
  }
}

/** `end` is as the kernel returns it. */
function blockWithin(start: number, bytes: number, end: number): Block {
  const block = { start, end: end >>> 0 };
  if (lengthOf(block) > bytes + SPARE_BYTES) throw new Error("a page of Parquet has outgrown its room");
  return block;
}

function lengthOf({ start, end }: Block): number {
  return end - start;
}
