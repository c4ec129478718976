// Pairs the names in two lists: the paths of two rows, or the keys of two objects.
import { NO_PARTNER } from "../../src/core/rows/making";
import { hashOfBytes, isSame } from "../bytes";

// An entry of a list. Its partner is the value of the entry with the same name in the other list, or NO_PARTNER.
export const NAME_START = 0;
export const NAME_LENGTH = 4;
export const NAME_VALUE = 8;
export const NAME_PARTNER = 12;
export const NAME_BYTES: u32 = 16;

/** The hash table of the last call of `pairNames`. Its slots hold the addresses of entries. */
let slots: u32 = 0;
let mask: u32 = 0;

export function putName(entry: u32, start: u32, length: u32, value: u32): u32 {
  v128.store(entry, i32x4(start, length, value, NO_PARTNER));
  return entry + NAME_BYTES;
}

/** Gives partners to the first list, which the second follows. It fails if either has a name twice, or if room is short. */
export function pairNames(first: u32, second: u32, end: u32, roomEnd: u32): bool {
  slots = end;
  mask = u32.MAX_VALUE >> clz(((end - first) / NAME_BYTES) * 2 + 3);
  if (end + (mask + 1) * 4 > roomEnd) return false;
  for (let slot: u32 = 0; slot <= mask; slot += 4) v128.store(slots + slot * 4, i32x4.splat(0));
  for (let entry = first; entry < end; entry += NAME_BYTES) {
    const slot = slotOf(load<u32>(entry, NAME_START), load<u32>(entry, NAME_LENGTH));
    const same = load<u32>(slot);
    if (!same) store<u32>(slot, entry);
    else if (entry < second || same >= second || load<i32>(same, NAME_PARTNER) != NO_PARTNER) return false;
    else store<u32>(same, load<u32>(entry, NAME_VALUE), NAME_PARTNER);
  }
  return true;
}

/** Whether either of the lists that were paired last has it. */
export function hasName(start: u32, length: u32): bool {
  return load<u32>(slotOf(start, length)) != 0;
}

function slotOf(start: u32, length: u32): u32 {
  let slot = u32(hashOfBytes(start, length) >> 40) & mask;
  for (let entry: u32; (entry = load<u32>(slots + slot * 4)); slot = (slot + 1) & mask)
    if (load<u32>(entry, NAME_LENGTH) == length && isSame(load<u32>(entry, NAME_START), start, length)) break;
  return slots + slot * 4;
}
