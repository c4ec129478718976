// Writes Parquet. A column's type depends on all its values, so the cells wait in a temporary file, one to a line.
import { lazy } from "../../../core/lazy.js";
import { uniqueNames } from "../../../core/rows/fields.js";
import type { Block } from "../../../core/rows/memory.js";
import { THRESHOLDS } from "../../../core/thresholds.js";
import { quoted } from "../../../core/words.js";
import { nextTurn } from "../../../io/notifier.js";
import { NO_PIECE } from "../../../io/spool.js";
import { tokenOfSlot } from "../../json/sink.js";
import {
  type ByteOutput,
  type RecordPart,
  type Sink,
  type SinkContext,
  type SinkFormat,
  type Slot,
  STAMP,
  type Waiting,
} from "../../sink.js";
import { compileProgram, runPrograms } from "../../text/program.js";
import { ColumnTyping, isNull, MARKS } from "./typing.js";

/** Readers refuse a file that has no column. */
const LONE_COLUMN = "time";

const NULL_BYTES = 6;

export const PARQUET_FORMAT: SinkFormat = {
  extensions: [".parquet"],
  isFlat: true,
  open: (output, context) => new ParquetSink(output, context, context.waiting as Waiting),
};

class ParquetSink implements Sink {
  readonly isFlat = true;
  private names: string[] | undefined;
  private lastPiece = NO_PIECE;

  constructor(
    private readonly output: ByteOutput,
    private readonly context: SinkContext,
    private readonly waiting: Waiting,
  ) {}

  get needsHeader(): boolean {
    return this.names === undefined;
  }

  writeHeader(names: readonly string[]): void {
    this.names = uniqueNames(names);
  }

  prepare(part: RecordPart): Block {
    const tokens = part.cells.flatMap((slot) => [markOf(slot, part), tokenOfSlot(slot, part), "\n"]);
    return compileProgram(this.context.store.arena, tokens);
  }

  write(start: number, end: number): void {
    const write = (bytes: Uint8Array) => (this.lastPiece = this.waiting.spool.add(this.lastPiece, bytes));
    runPrograms({ length: 0, write }, this.context, start, end);
  }

  async finish(): Promise<void> {
    const names = this.names?.length ? this.names : [LONE_COLUMN];
    const columns = names.map((name) => new ColumnTyping(name, this.waiting.timeSettings));
    let column = 0;
    for await (const cells of this.pieces()) for (const cell of cells) columns[column++ % columns.length].see(cell);
    for (const { firstRounded, name } of columns)
      if (firstRounded !== undefined)
        this.waiting.warn({
          cause: `${quoted(name)} is written to Parquet as doubles, which do not hold all the digits of ${quoted(firstRounded)}`,
          fix: "To keep every digit, write CSV or NDJSON.",
        });
    await this.writeFile(columns);
  }

  private async writeFile(columns: readonly ColumnTyping[]): Promise<void> {
    const file = new ParquetFile(this.output, columns);
    let column = 0;
    let groupBytes = 0;
    for await (const cells of this.pieces()) {
      for (const cell of cells) {
        file.values[column].push(columns[column].valueOf(cell));
        // Groups end at the same rows however the cells came.
        groupBytes += isNull(cell) ? NULL_BYTES : cell.length + 1;
        column = (column + 1) % columns.length;
        if (column > 0 || groupBytes < THRESHOLDS.rowGroupBytes) continue;
        await file.writeGroup();
        groupBytes = 0;
      }
    }
    if (groupBytes > 0) await file.writeGroup();
    await file.close();
  }

  /** A piece ends with a cell, but not always with a row. */
  private async *pieces(): AsyncGenerator<string[]> {
    for (const piece of this.waiting.spool.pieces(this.lastPiece)) {
      if (piece.length > 0) yield piece.toString("utf8", 0, piece.length - 1).split("\n");
      await nextTurn();
    }
  }
}

/** The record's own time is in its first part. Source times follow, and each may be spelt in another way. */
function markOf(slot: Slot, { begins, schema }: RecordPart): string {
  const isTime = slot === STAMP || (schema?.timeCells.length === 1 && schema.timeCells[0] === slot);
  if (isTime && begins) return MARKS.time;
  return typeof slot === "string" || schema?.codec.isTyped ? MARKS.typed : MARKS.untyped;
}

class ParquetFile {
  /** Of the row group that is being gathered, by column. */
  values: unknown[][];
  private readonly bytes = new (lazy("hyparquet-writer").ByteWriter)();
  private readonly writer;

  constructor(
    private readonly output: ByteOutput,
    private readonly columns: readonly ColumnTyping[],
  ) {
    const schema = [{ name: "schema", num_children: columns.length }, ...columns.map(({ element }) => element)];
    this.writer = new (lazy("hyparquet-writer").ParquetWriter)({ writer: this.bytes, schema });
    this.values = columns.map(() => []);
  }

  async writeGroup(): Promise<void> {
    const columnData = this.columns.map(({ name }, index) => ({ name, data: this.values[index], offsetIndex: false }));
    await this.writer.write({ columnData, rowGroupSize: this.values[0].length });
    this.values = this.columns.map(() => []);
    await this.send();
  }

  async close(): Promise<void> {
    await this.writer.finish();
    await this.send();
  }

  /** The library counts the file's length apart from what it holds. */
  private async send(): Promise<void> {
    this.output.write(new Uint8Array(this.bytes.buffer, 0, this.bytes.index));
    this.bytes.index = 0;
    await this.output.flush?.();
  }
}
