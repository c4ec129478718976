// For a command that takes every part of a recording, the arguments that name each of them.

import { closeSync, openSync, statSync } from "node:fs";
import { RecordedFile } from "../formats/recordings/file.js";
import { formatOfRecording } from "../formats/recordings/formats.js";
import { inputLocation } from "../io/location.js";
import { planChain } from "../plan/chain.js";
import { splitArgument } from "../plan/inputs.js";
import { type Options, SHARED } from "../plan/options.js";
import { limitsOf, type Plan, type StepRequest } from "../plan/plan.js";
import { type RawOptions, readOptions } from "../plan/read-options.js";
import { Resources } from "./resources.js";

export async function withAllParts(request: StepRequest): Promise<StepRequest> {
  const { command, files } = request;
  if (!command.takesAllParts) return request;
  const all = [];
  for (const argument of files) {
    const [name, file] = splitArgument(argument);
    const parts = name === undefined ? await partsIn(file, request.raw) : [];
    all.push(...(parts.length > 1 ? parts.map((part) => `${file}:${part}`) : [argument]));
  }
  return { ...request, files: all };
}

/** None for a file that is no recording. Whatever there is to warn of will be met again when a part is read. */
export async function partsIn(path: string, { maxBuffer, maxRecord }: RawOptions = {}): Promise<string[]> {
  if (!mayBeRecording(path)) return [];
  const resources = new Resources(1);
  try {
    const limits = limitsOf(readOptions(SHARED, { maxBuffer, maxRecord }, []).options as Options);
    return (
      (await (await resources.recordingsWithin(limits, () => undefined).open(inputLocation(path)))?.recording.list()) ??
      []
    );
  } finally {
    await resources.close();
  }
}

/** A text file is not worth the resources, and what cannot be read is for the run to report. */
function mayBeRecording(path: string): boolean {
  try {
    if (!statSync(path).isFile()) return false;
    const descriptor = openSync(path, "r");
    try {
      return formatOfRecording(new RecordedFile(path, descriptor)) !== undefined;
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return false;
  }
}

export async function planSteps(requests: readonly StepRequest[]): Promise<Plan[]> {
  const whole = [];
  for (const request of requests) whole.push(await withAllParts(request));
  return planChain(whole);
}
