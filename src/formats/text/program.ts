// A layout says how a record is spelt as a list of tokens. Here they become a program for the kernel.
import { PortType } from "../../core/messages/port-type.js";
import { type Block, memory } from "../../core/rows/arena.js";
import * as layout from "../../core/rows/layout.js";
import type { Schema } from "../../core/rows/schema.js";
import { asFirstCell } from "../table/spelling.js";

/** In place of a cell: the time that comes with the job, where the row's own will not do. */
export const STAMP = -2;

/** Literal text, or a cell. */
export type Token = string | number;

export interface Syntax {
  /** Nothing for JSON. */
  delimiter: string | undefined;
  guardsFormulas: boolean;
}

/** Gives the operation that writes a table's cell as JSON. */
export type JsonConversion = (cell: number) => number;

type Step = [operation: number, first: number, second: number];

/** `isValue` tells the cells that a declared type is about. */
export function conversionFor(type: PortType, isValue: (cell: number) => boolean): JsonConversion {
  const ofNumbers = type === PortType.NUMBER || type === PortType.VECTOR_NUMBER;
  const typed = ofNumbers ? layout.CELL_TO_NUMBER : layout.CELL_TO_BOOLEAN;
  return (cell) => (type !== PortType.ANY && isValue(cell) ? typed : layout.CELL_TO_JSON);
}

export function compileProgram(
  tokens: readonly Token[],
  schema: Schema | undefined,
  syntax: Syntax,
  toJson: JsonConversion,
): Block {
  const steps: Step[] = [];
  const literals: Buffer[] = [];
  let literalBytes = 0;
  let pending = "";
  const writePending = () => {
    if (pending === "") return;
    literals.push(Buffer.from(pending));
    steps.push([layout.LITERAL, literalBytes, Buffer.byteLength(pending)]);
    literalBytes += Buffer.byteLength(pending);
    pending = "";
  };
  // In a table, tokens that do not begin with a delimiter begin a line.
  const isTable = syntax.delimiter !== undefined;
  for (const [index, token] of tokens.entries()) {
    if (typeof token === "string") {
      pending += isTable && index === 0 ? asFirstCell(token) : token;
      continue;
    }
    const step = stepFor(token, schema, syntax, toJson);
    const last = steps.at(-1);
    // Stored cells have a comma between them, so neighbours are copied in one go.
    if (pending === "," && step[0] === layout.COPY_CELLS && last?.[0] === layout.COPY_CELLS && last[2] + 1 === token) {
      last[2] = token;
      pending = "";
    } else {
      writePending();
      steps.push(step);
    }
  }
  writePending();
  if (isTable && typeof tokens[0] === "number" && tokens[0] !== STAMP) steps[0] = asFirstStep(steps[0]);
  return store(steps, Buffer.concat(literals));
}

function stepFor(
  cell: number,
  schema: Schema | undefined,
  { delimiter, guardsFormulas }: Syntax,
  toJson: JsonConversion,
): Step {
  if (delimiter === undefined) {
    if (cell === STAMP) return [layout.TIME_TO_JSON, 0, 0];
    return schema?.isJson ? [layout.COPY_CELLS, cell, cell] : [toJson(cell), cell, 0];
  }
  const style = delimiter.charCodeAt(0) + (guardsFormulas ? layout.GUARD_FORMULAS : 0);
  if (cell === STAMP) return [layout.TIME_TO_TABLE, 0, style];
  if (schema?.isJson) return [layout.JSON_TO_TABLE, cell, style];
  return delimiter === "," && !guardsFormulas ? [layout.COPY_CELLS, cell, cell] : [layout.CELL_TO_TABLE, cell, style];
}

function asFirstStep([operation, first, second]: Step): Step {
  return operation === layout.COPY_CELLS
    ? [layout.COPY_FIRST_CELLS, first, second]
    : [operation, first, second | layout.BEGINS_LINE];
}

function store(steps: readonly Step[], literals: Buffer): Block {
  const literalsOffset = 4 + (steps.length + 1) * layout.STEP_BYTES;
  const block = memory.allocate(literalsOffset + literals.length);
  const placed = steps.flatMap(([operation, first, second]) =>
    operation === layout.LITERAL
      ? [operation, block.start + literalsOffset + first, second]
      : [operation, first, second],
  );
  memory.words.set([literals.length + steps.length * 8, ...placed, layout.STOP], block.start / 4);
  memory.bytes.set(literals, block.start + literalsOffset);
  return block;
}
