// Writes records as a delimited table.
import * as layout from "../../core/rows/layout.js";
import type { Block } from "../../core/rows/memory.js";
import {
  BLANK,
  type ByteOutput,
  type RecordPart,
  type Sink,
  type SinkContext,
  type SinkFormat,
  type Slot,
  STAMP,
} from "../sink.js";
import { compileProgram, type Instruction, runPrograms } from "../text/program.js";
import { asFirstCell, spellCell, spellHeader, type Syntax } from "./spelling.js";

export function tableFormat(delimiter: string, extensions: readonly string[], decimal: "." | "," = "."): SinkFormat {
  return {
    extensions,
    isFlat: true,
    reading: { format: "table", delimiter, headerRow: 1, decimal, encoding: "utf-8" },
    withMarks: (marks) => tableFormat(marks.delimiter ?? delimiter, extensions, marks.decimal),
    open: (output, context) => new TableSink(output, context, delimiter, decimal === ","),
  };
}

class TableSink implements Sink {
  readonly isFlat = true;
  private readonly syntax: Syntax;

  constructor(
    private readonly output: ByteOutput,
    private readonly context: SinkContext,
    delimiter: string,
    private readonly hasDecimalCommas: boolean,
  ) {
    this.syntax = { delimiter, guardsFormulas: context.guardsFormulas };
  }

  get needsHeader(): boolean {
    return this.output.appendage?.needsHeader ?? this.output.length === 0;
  }

  writeHeader(names: readonly string[]): void {
    const header = Buffer.from(spellHeader(names, this.syntax));
    if (this.output.appendage) this.output.appendage.expect(header);
    else this.output.write(header);
  }

  prepare({ begins, cells, ends, schema }: RecordPart): Block {
    const tokens: (string | Instruction)[] = [];
    cells.forEach((slot, index) => {
      const isFirst = begins && index === 0;
      tokens.push(isFirst ? "" : this.syntax.delimiter, this.tokenOf(slot, schema?.codec.isTyped, isFirst));
    });
    if (ends) tokens.push("\n");
    return compileProgram(this.context.store.arena, tokens);
  }

  write(start: number, end: number): void {
    runPrograms(this.output, this.context, start, end);
  }

  append(bytes: Uint8Array): void {
    this.output.write(bytes);
  }

  private tokenOf(slot: Slot, isTyped: boolean | undefined, isFirst: boolean): string | Instruction {
    const { delimiter, guardsFormulas } = this.syntax;
    if (typeof slot === "string")
      return isFirst ? asFirstCell(spellCell(slot, this.syntax)) : spellCell(slot, this.syntax);
    if (slot === BLANK) return "";
    const style =
      delimiter.charCodeAt(0) +
      (guardsFormulas ? layout.GUARD_FORMULAS : 0) +
      (this.hasDecimalCommas ? layout.DECIMAL_COMMA : 0);
    if (slot === STAMP) return [layout.TIME_TO_TABLE, 0, style];
    if (!isTyped && style === ",".charCodeAt(0))
      return [isFirst ? layout.COPY_FIRST_CELLS : layout.COPY_CELLS, slot, slot];
    return [isTyped ? layout.JSON_TO_TABLE : layout.CELL_TO_TABLE, slot, isFirst ? style | layout.BEGINS_LINE : style];
  }
}
