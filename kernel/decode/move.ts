import { SCAN_LIST, SCAN_LISTED, SCAN_OUT } from "../../src/rows/layout";

/** Copies the scanner's last batch from `from` to `to`, and makes its list and its end point to the copy. */
export function moveBatch(scanner: u32, from: u32, to: u32): void {
  const length = load<u32>(scanner, SCAN_OUT) - from;
  for (let done: u32 = 0; done < length; done += 64) {
    v128.store(to + done, v128.load(from + done, 0), 0);
    v128.store(to + done, v128.load(from + done, 16), 16);
    v128.store(to + done, v128.load(from + done, 32), 32);
    v128.store(to + done, v128.load(from + done, 48), 48);
  }
  const list = load<u32>(scanner, SCAN_LIST);
  const listEnd = list + load<u32>(scanner, SCAN_LISTED) * 4;
  const distance = (to >> 3) - (from >> 3);
  for (let at = list; at < listEnd; at += 4) store<u32>(at, load<u32>(at) + distance);
  store<u32>(scanner, to + length, SCAN_OUT);
}
