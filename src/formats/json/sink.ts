// Writes records as JSON objects, one a line.
import { PortType } from "../../core/messages/port-type.js";
import * as layout from "../../core/rows/layout.js";
import { BLANK, type Member, type RecordPart, type SinkFormat, type Slot, STAMP } from "../sink.js";
import { compileProgram, type Instruction, runPrograms } from "../text/program.js";

export const JSON_FORMAT: SinkFormat = {
  extensions: [".ndjson", ".jsonl", ".json"],
  isFlat: false,
  reading: { format: "json", encoding: "utf-8" },
  open: (output, context) => ({
    isFlat: false,
    needsHeader: false,
    writeHeader: () => undefined,
    prepare(part) {
      const tokens = [part.begins ? "{" : part.members.length > 0 ? "," : ""];
      addMembers(tokens, part.members, part);
      tokens.push(part.ends ? "}\n" : "");
      return compileProgram(context.store.arena, tokens);
    },
    write(start, end) {
      runPrograms(output, context, start, end);
    },
    append(bytes) {
      output.write(bytes);
    },
  }),
};

function addMembers(tokens: (string | Instruction)[], members: readonly Member[], part: RecordPart): void {
  members.forEach(({ key, value }, index) => {
    tokens.push(index > 0 ? "," : "", typeof key === "string" ? key : [layout.COPY_CELLS, key, key], ":");
    tokens.push(Array.isArray(value) ? "{" : tokenOfSlot(value, part));
    if (!Array.isArray(value)) return;
    addMembers(tokens, value, part);
    tokens.push("}");
  });
}

export function tokenOfSlot(slot: Slot, part: RecordPart): string | Instruction {
  if (typeof slot === "string") return JSON.stringify(slot);
  if (slot === BLANK) return "null";
  if (slot === STAMP) return [layout.TIME_TO_JSON, 0, 0];
  if (part.schema?.codec.isTyped) return [layout.COPY_CELLS, slot, slot];
  const type = part.typeOf(slot);
  if (type === PortType.ANY) return [layout.CELL_TO_JSON, slot, 0];
  return [
    type === PortType.NUMBER || type === PortType.VECTOR_NUMBER ? layout.CELL_TO_NUMBER : layout.CELL_TO_BOOLEAN,
    slot,
    0,
  ];
}
