import { OUTPUT_BYTES, OUTPUT_COUNT, OUTPUT_PARTS, OUTPUT_SLOTS, OUTPUT_TOP } from "../../src/core/messages/layout";
import { JOB_BYTES, ROW_SCHEMA } from "../../src/core/rows/layout";
import { rowOf, wordAt } from "../operate/lists";

/** Gives each message of some results a job in its output's stream. Returns the place of the first whose part it lacks. */
export function fillJobs(table: u32, messages: u32, outputs: u32, width: u32, at: u32, end: u32): u32 {
  let result = at / width;
  for (let index = at - result * width; at < end; at++) {
    const row = rowOf(wordAt(messages, at));
    const schema = load<u32>(row, ROW_SCHEMA);
    const output = table + (wordAt(outputs, result) + index) * OUTPUT_BYTES;
    const slot = output + (schema & (OUTPUT_SLOTS - 1)) * 8;
    if (load<u32>(slot, OUTPUT_PARTS) != schema + 1) break;
    const top = load<u32>(output, OUTPUT_TOP);
    const job = load<u32>(top);
    store<u32>(job, load<u32>(slot, OUTPUT_PARTS + 4));
    store<u32>(job, row, 4);
    store<u32>(top, job + JOB_BYTES);
    store<u32>(output, load<u32>(output, OUTPUT_COUNT) + u32(row != 0), OUTPUT_COUNT);
    const isLast = ++index == width;
    result += u32(isLast);
    index = select<u32>(0, index, isLast);
  }
  return at;
}
