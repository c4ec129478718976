// Writes Parquet. A column's type depends on all its values, so the cells wait in a temporary file, one to a line.
import { uniqueNames } from "../../../../core/rows/fields.js";
import { CELL_TO_JSON, COPY_CELLS, COPY_VALUE, KEEPS_BLANKS } from "../../../../core/rows/layout.js";
import type { Block } from "../../../../core/rows/memory.js";
import { quoted } from "../../../../core/words.js";
import { NO_PIECE } from "../../../../io/spool.js";
import { tokenOfSlot } from "../../../json/sink.js";
import {
  BLANK,
  type ByteOutput,
  type RecordPart,
  type Sink,
  type SinkContext,
  type SinkFormat,
  type Slot,
  STAMP,
  type Waiting,
} from "../../../sink.js";
import { compileProgram, type Instruction, runPrograms } from "../../../text/program.js";
import { Column, seeGroup } from "./column.js";
import { ParquetFile } from "./file.js";
import { rowGroupsOf } from "./groups.js";
import { TIME_MARK, TYPED_MARK, UNTYPED_MARK } from "./layout.js";

/** Readers refuse a file that has no column. */
const LONE_COLUMN = "time";

export const PARQUET_FORMAT: SinkFormat = {
  extensions: [".parquet"],
  isFlat: true,
  open: (output, context) => new ParquetSink(output, context),
};

class ParquetSink implements Sink {
  readonly isFlat = true;
  private names: string[] | undefined;
  private lastPiece = NO_PIECE;

  constructor(
    private readonly output: ByteOutput,
    private readonly context: SinkContext,
  ) {}

  get needsHeader(): boolean {
    return this.names === undefined;
  }

  writeHeader(names: readonly string[]): void {
    this.names = uniqueNames(names);
  }

  prepare(part: RecordPart): Block {
    const tokens = part.cells.flatMap((slot) => [
      String.fromCharCode(markOf(slot, part)),
      tokenOfCell(slot, part),
      "\n",
    ]);
    return compileProgram(this.context.store.arena, tokens);
  }

  write(start: number, end: number): void {
    runPrograms({ length: 0, write: this.append }, this.context, start, end);
  }

  readonly append = (cells: Uint8Array): void => {
    const { waiting } = this.context;
    if (waiting) this.lastPiece = waiting.spool.add(this.lastPiece, cells);
    else this.output.write(cells);
  };

  async finish(): Promise<void> {
    const { arena } = this.context.store;
    const waiting = this.context.waiting as Waiting;
    const names = this.names?.length ? this.names : [LONE_COLUMN];
    const columns = names.map((name, index) => new Column(name, index, waiting.timeSettings));
    const { secondThread, spool } = waiting;
    const groups = () => rowGroupsOf(arena, spool.readerOf(this.lastPiece), columns.length, secondThread);
    for await (const group of groups()) seeGroup(group, columns);
    for (const { firstRounded, name } of columns)
      if (firstRounded !== undefined)
        waiting.warn({
          cause: `${quoted(name)} is written to Parquet as doubles, which do not hold all the digits of ${quoted(firstRounded)}`,
          fix: "To keep every digit, write CSV or NDJSON.",
        });
    const file = new ParquetFile(this.output, columns);
    for await (const group of groups()) await file.writeGroup(group);
    await file.close();
  }
}

/** Nulls wait as blanks. In a sparse table they would be most of the bytes, and how they were spelt must not move a group's end. */
function tokenOfCell(slot: Slot, part: RecordPart): string | Instruction {
  const token = slot === BLANK ? "" : tokenOfSlot(slot, part);
  if (typeof token === "string") return token;
  const [operation, cell] = token;
  if (operation === COPY_CELLS) return [COPY_VALUE, cell, 0];
  return operation === CELL_TO_JSON ? [CELL_TO_JSON, cell, KEEPS_BLANKS] : token;
}

/** The record's own time is in its first part. Source times follow, and each may be spelt in another way. */
function markOf(slot: Slot, { begins, schema }: RecordPart): number {
  const isTime = slot === STAMP || (schema?.timeCells.length === 1 && schema.timeCells[0] === slot);
  if (isTime && begins) return TIME_MARK;
  return typeof slot === "string" || schema?.codec.isTyped ? TYPED_MARK : UNTYPED_MARK;
}
