import { SCRATCH_BYTES } from "../src/core/rows/layout";
import { DOUBLE_TEXT_BYTES, DOUBLES_AT_ONCE } from "../src/core/rows/making";

/** Room for one thread's own use. The kernel's static data is shared between threads, so it is never written. */
export class Scratch {
  /** 1,024 bytes. */
  static joinedTime: u32 = 0;
  /** 64 bytes each. */
  static digits: u32 = 0;
  static beforeSeconds: u32 = 0;
  static afterSeconds: u32 = 0;
  static minuteMasks: u32 = 0;
  /** For `DOUBLES_AT_ONCE` each. */
  static doubles: u32 = 0;
  static texts: u32 = 0;
  /** For `MOST_LITERALS` stretches of a skeleton. */
  static literals: u32 = 0;
}

export function useScratch(address: u32): void {
  Scratch.joinedTime = address;
  Scratch.beforeSeconds = address + 1024;
  Scratch.afterSeconds = address + 1088;
  Scratch.minuteMasks = address + 1152;
  Scratch.digits = address + 1216;
  Scratch.doubles = address + 1280;
  Scratch.texts = Scratch.doubles + DOUBLES_AT_ONCE * 8;
  Scratch.literals = Scratch.texts + SCRATCH_TEXT_BYTES;
  if (Scratch.literals + MOST_LITERALS * LITERAL_BYTES > address + SCRATCH_BYTES) unreachable();
}

export const SCRATCH_TEXT_BYTES: u32 = DOUBLES_AT_ONCE * DOUBLE_TEXT_BYTES;
export const MOST_LITERALS: u32 = 256;
export const LITERAL_BYTES: u32 = 12;
