// How a run listens and speaks to the program around it.
import { StandardError } from "../../cli/terminal.js";
import type { Reporter } from "../../core/diagnostics.js";
import { UsageError } from "../../core/errors.js";
import { isPlainObject } from "../../operators/align/rules/linear.js";
import type { RunOptions } from "./terms.js";

export function checkIsObject(options: unknown): void {
  if (!isPlainObject(options)) throw new UsageError("the options must be an object", "Give them like { signal }.");
}

export function checkRunOptions(options: RunOptions): RunOptions {
  checkIsObject(options);
  const { onWarning, signal, ...rest } = options;
  const stray = Object.keys(rest).at(0);
  if (stray)
    throw new UsageError(`a run has no option ${stray}`, "It has signal and onWarning. Others go with a step.");
  if (signal && !(signal instanceof AbortSignal)) throw new UsageError("signal must be an AbortSignal");
  if (onWarning && typeof onWarning !== "function") throw new UsageError("onWarning must be a function");
  return { onWarning, signal };
}

export function reporterOf(onWarning: RunOptions["onWarning"]): Reporter {
  if (!onWarning) return new StandardError();
  return {
    report(severity, message, details) {
      onWarning({ severity: severity === "note" ? severity : "warning", message, details });
    },
  };
}

/** Runs that share a signal share a listener, since Node warns of a leak from the eleventh on. */
const stopsBySignal = new WeakMap<EventTarget, Set<() => void>>();

function stopAll(this: EventTarget): void {
  for (const stop of stopsBySignal.get(this) ?? []) stop();
}

/** Returns the way to stop listening. */
export function onAbort(signal: AbortSignal | undefined, stop: () => void): () => void {
  if (!signal) return () => undefined;
  const stops = stopsBySignal.get(signal) ?? new Set();
  stopsBySignal.set(signal, stops.add(stop));
  signal.addEventListener("abort", stopAll);
  return () => {
    stops.delete(stop);
    if (stops.size === 0) signal.removeEventListener("abort", stopAll);
  };
}
