// The kernel spells records by programs, each a list of steps that write literal text and then a row's cells.
import type { Arena } from "../../core/rows/arena.js";
import * as layout from "../../core/rows/layout.js";
import type { Block } from "../../core/rows/memory.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import type { ByteOutput, SinkContext } from "../sink.js";

export type Instruction = [operation: number, first: number, second: number];

interface Step {
  literal: string;
  instruction: Instruction;
}

/** `tokens` are literal texts and instructions. */
export function compileProgram(arena: Arena, tokens: readonly (string | Instruction)[]): Block {
  const steps: Step[] = [];
  let literal = "";
  for (const token of tokens) {
    if (typeof token === "string") {
      literal += token;
      continue;
    }
    const last = steps.at(-1)?.instruction;
    if (literal === "," && last && isNextCell(last, token)) last[2] = token[2];
    else steps.push({ literal, instruction: [...token] });
    literal = "";
  }
  steps.push({ literal, instruction: [layout.STOP, 0, 0] });
  return store(arena, steps);
}

/** Stored cells have a comma between them, so neighbours are copied in one go. */
function isNextCell([lastOperation, , lastCell]: Instruction, [operation, cell]: Instruction): boolean {
  const copies = lastOperation === layout.COPY_CELLS || lastOperation === layout.COPY_FIRST_CELLS;
  return copies && operation === layout.COPY_CELLS && cell === lastCell + 1;
}

function store(arena: Arena, steps: readonly Step[]): Block {
  const literals = steps.map(({ literal }) => literal).join("");
  const literalBytes = Buffer.byteLength(literals);
  const literalsOffset = layout.PROGRAM_STEPS + steps.length * layout.STEP_BYTES;
  const block = arena.allocate(literalsOffset + literalBytes);
  const { words } = arena;
  words[(block.start + layout.PROGRAM_MOST_BYTES) / 4] = literalBytes + steps.length * 8;
  words[(block.start + layout.PROGRAM_LITERALS) / 4] = block.start + literalsOffset;
  steps.forEach(({ instruction, literal }, place) => {
    const step = block.start + layout.PROGRAM_STEPS + place * layout.STEP_BYTES;
    words[(step + layout.STEP_LITERAL_LENGTH) / 4] = Buffer.byteLength(literal);
    words[(step + layout.STEP_OPERATION) / 4] = instruction[0];
    words[(step + layout.STEP_FIRST) / 4] = instruction[1];
    words[(step + layout.STEP_SECOND) / 4] = instruction[2];
  });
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
