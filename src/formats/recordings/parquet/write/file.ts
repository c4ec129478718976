// Lays out a Parquet file: the pages of each row group, and a footer that lists them. The library spells what is Thrift.
import { lazy } from "../../../../core/lazy.js";
import { interleave } from "../../../../core/second-thread/interleave.js";
import type { ByteOutput } from "../../../sink.js";
import { type Chunk, encodeChunk } from "./chunk.js";
import type { Column } from "./column.js";
import type { RowGroup } from "./groups.js";
import type { ChunkEntry, GroupEntry } from "./thrift.js";

const MAGIC = Buffer.from("PAR1");

export class ParquetFile {
  private readonly groups: GroupEntry[] = [];
  private readonly thrift = new (lazy("hyparquet-writer/src/bytewriter.js").ByteWriter)();
  private length = 0;

  constructor(
    private readonly output: ByteOutput,
    private readonly columns: readonly Column[],
  ) {
    this.write(MAGIC);
  }

  async writeGroup(group: RowGroup): Promise<void> {
    const start = this.length;
    const works = this.columns.map((column) => encodeChunk(group, column));
    const chunks = interleave(works, group.arena.kernel, group.thread);
    const columns = Array.from(chunks, (chunk) => this.writeChunk(group, chunk));
    this.groups.push({
      columns,
      num_rows: BigInt(group.rows),
      file_offset: BigInt(start),
      total_byte_size: columns.reduce((sum, { meta_data: meta }) => sum + meta.total_uncompressed_size, 0n),
      total_compressed_size: BigInt(this.length - start),
    });
    await this.output.flush?.();
  }

  async close(): Promise<void> {
    const { columns, groups } = this;
    lazy("hyparquet-writer/src/metadata.js").writeMetadata(this.thrift, {
      version: 2,
      created_by: "streamop",
      schema: [{ name: "schema", num_children: columns.length }, ...columns.map(({ element }) => element)],
      num_rows: groups.reduce((sum, group) => sum + group.num_rows, 0n),
      row_groups: groups,
      metadata_length: 0,
    });
    this.writeThrift();
    this.write(MAGIC);
    await this.output.flush?.();
  }

  private writeChunk(group: RowGroup, chunk: Chunk): { file_offset: bigint; meta_data: ChunkEntry } {
    const { column, pages, statistics } = chunk;
    const hasDictionary = pages.length > 1;
    const start = this.length;
    let dataStart = start;
    let saved = 0;
    for (const { header, parts } of pages) {
      dataStart = this.length;
      lazy("hyparquet-writer/src/datapage.js").writePageHeader(this.thrift, header);
      this.writeThrift();
      for (const part of parts) this.write(group.arena.bytes.subarray(part.start, part.end));
      saved += header.uncompressed_page_size - header.compressed_page_size;
    }
    chunk.free();
    return {
      file_offset: BigInt(start),
      meta_data: {
        type: column.element.type,
        encodings: hasDictionary ? ["RLE", "PLAIN", "RLE_DICTIONARY"] : ["RLE", "PLAIN"],
        path_in_schema: [column.name],
        codec: "SNAPPY",
        num_values: BigInt(group.rows),
        total_uncompressed_size: BigInt(this.length - start + saved),
        total_compressed_size: BigInt(this.length - start),
        data_page_offset: BigInt(dataStart),
        ...(hasDictionary && { dictionary_page_offset: BigInt(start) }),
        statistics,
      },
    };
  }

  private writeThrift(): void {
    this.write(this.thrift.getBytes());
    this.thrift.index = 0;
  }

  private write(bytes: Uint8Array): void {
    this.output.write(bytes);
    this.length += bytes.length;
  }
}
