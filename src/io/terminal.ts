import { fstatSync } from "node:fs";
import { lazy } from "../core/lazy.js";

/** Node's own way loads its whole network layer, so that is asked only about a device. */
export function isTerminal(descriptor: number): boolean {
  try {
    return fstatSync(descriptor).isCharacterDevice() && lazy("node:tty").isatty(descriptor);
  } catch {
    return false;
  }
}
