import { fstatSync } from "node:fs";
import { platform } from "node:os";
import { lazy } from "../core/lazy.js";

const LINUX_NULL_DEVICE = 0x103;

/** Node's own way loads its whole network layer, so that is asked only about a device that may be one. */
export function isTerminal(descriptor: number): boolean {
  try {
    const stats = fstatSync(descriptor);
    const isNull = platform() === "linux" && stats.rdev === LINUX_NULL_DEVICE;
    return stats.isCharacterDevice() && !isNull && lazy("node:tty").isatty(descriptor);
  } catch {
    return false;
  }
}
