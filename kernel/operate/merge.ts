import { MERGE_AT, MERGE_BYTES, MERGE_END, MERGE_HIGH, MERGE_LOW, MERGE_PORT } from "../../src/core/messages/layout";
import { highOf, lowOf, signOf } from "./lists";

/** Takes the earliest message, the first port's on a tie, until a port has no more. Returns how many it took. */
export function mergeLists(ports: u32, end: u32, most: u32, messages: u32, outputs: u32): u32 {
  for (let port = ports; port < end; port += MERGE_BYTES) look(port, load<u32>(port, MERGE_AT));
  for (let count: u32 = 0; count < most;) {
    let earliest = ports;
    for (let port = ports + MERGE_BYTES; port < end; port += MERGE_BYTES) {
      const high = load<f64>(port, MERGE_HIGH) - load<f64>(earliest, MERGE_HIGH);
      if (signOf(high, load<f64>(port, MERGE_LOW) - load<f64>(earliest, MERGE_LOW)) < 0) earliest = port;
    }
    const at = load<u32>(earliest, MERGE_AT);
    store<u32>(messages + count * 4, load<u32>(at));
    store<u32>(outputs + count++ * 4, load<u32>(earliest, MERGE_PORT));
    store<u32>(earliest, at + 4, MERGE_AT);
    if (at + 4 == load<u32>(earliest, MERGE_END)) return count;
    look(earliest, at + 4);
  }
  return most;
}

function look(port: u32, at: u32): void {
  store<f64>(port, highOf(load<u32>(at)), MERGE_HIGH);
  store<f64>(port, lowOf(load<u32>(at)), MERGE_LOW);
}
