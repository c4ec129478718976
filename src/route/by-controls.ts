import type { Spout, Taps } from "../ports/taps.js";
import type { Chooser } from "./chooser.js";

/** A row goes to each output whose control is true. */
export class ByControls implements Chooser {
  private readonly controls: number;

  constructor(private readonly taps: Taps) {
    this.controls = taps.wiring.ports.length - 1;
  }

  choose(set: Int32Array, base: number, chosen: Int32Array): number {
    const { controls, taps } = this;
    let count = 0;
    for (let port = 1; port <= controls; port++) {
      const row = set[base + port];
      const tap = taps.of(row);
      // The truth is 0 or 1. Adding it saves a branch that the processor could only guess.
      chosen[count] = port - 1;
      count += taps.truthOf(row, tap.byPort[port] as Spout, tap.isJson);
    }
    return count;
  }
}
