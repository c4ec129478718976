import type { BulkParts } from "../bulk/parts.js";
import { SlottedStep } from "./one-step.js";
import { SlottedQueue } from "./queued.js";
import type { SlottedWindows } from "./slotted.js";

export function slottedWindowsOf(parts: BulkParts): SlottedWindows | undefined {
  const { aggregator, finder, kind } = parts;
  if (aggregator.carries) return new SlottedQueue(parts);
  if (!finder.isKeyed) return undefined;
  return kind.takesUntilDue ? new SlottedStep(parts) : new SlottedQueue(parts);
}
