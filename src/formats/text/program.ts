// The kernel spells records by programs, each a list of steps that write literal text or a row's cells.
import type { Arena } from "../../core/rows/arena.js";
import * as layout from "../../core/rows/layout.js";
import type { Block } from "../../core/rows/memory.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import type { ByteOutput, SinkContext } from "../sink.js";

export type Instruction = [operation: number, first: number, second: number];

/** `tokens` are literal texts and instructions. */
export function compileProgram(arena: Arena, tokens: readonly (string | Instruction)[]): Block {
  const steps: Instruction[] = [];
  let literals = "";
  let literalBytes = 0;
  let pending = "";
  const writePending = () => {
    if (pending === "") return;
    const length = Buffer.byteLength(pending);
    steps.push([layout.LITERAL, literalBytes, length]);
    literals += pending;
    literalBytes += length;
    pending = "";
  };
  for (const token of tokens) {
    const last = steps.at(-1);
    if (typeof token === "string") pending += token;
    else if (pending === "," && last && isNextCell(last, token)) {
      last[2] = token[2];
      pending = "";
    } else {
      writePending();
      steps.push([token[0], token[1], token[2]]);
    }
  }
  writePending();
  return store(arena, steps, literals, literalBytes);
}

/** Stored cells have a comma between them, so neighbours are copied in one go. */
function isNextCell([lastOperation, , lastCell]: Instruction, [operation, cell]: Instruction): boolean {
  const copies = lastOperation === layout.COPY_CELLS || lastOperation === layout.COPY_FIRST_CELLS;
  return copies && operation === layout.COPY_CELLS && cell === lastCell + 1;
}

function store(arena: Arena, steps: readonly Instruction[], literals: string, literalBytes: number): Block {
  const literalsOffset = 4 + (steps.length + 1) * layout.STEP_BYTES;
  const block = arena.allocate(literalsOffset + literalBytes);
  const { words } = arena;
  let at = block.start / 4;
  words[at++] = literalBytes + steps.length * 8;
  for (const step of steps) {
    words[at++] = step[0];
    words[at++] = step[0] === layout.LITERAL ? block.start + literalsOffset + step[1] : step[1];
    words[at++] = step[2];
  }
  words[at] = layout.STOP;
  arena.write(literals, block.start + literalsOffset);
  return block;
}

/** Writes what the jobs between two addresses spell. */
export function runPrograms(output: ByteOutput, context: SinkContext, start: number, end: number): void {
  const { arena } = context.store;
  const { kernel } = arena;
  for (let job = start, room = THRESHOLDS.outputBytes; job < end;) {
    const scratch = arena.allocate(room);
    const next = kernel.runJobs(job, end, scratch.start, scratch.end) >>> 0;
    const formulaRow = kernel.firstFormulaRow() >>> 0;
    if (next === job) room *= 2;
    else output.write(arena.bytes.subarray(scratch.start, kernel.writtenEnd() >>> 0));
    arena.free(scratch);
    if (formulaRow !== 0 && !context.guardsFormulas) context.onFormula(formulaRow / 8);
    job = next;
  }
}
