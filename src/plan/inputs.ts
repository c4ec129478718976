// From `[NAME=]FILE` arguments to named inputs.
import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { UsageError } from "../core/errors.js";
import { STANDARD_STREAM } from "../io/location.js";
import type { Command } from "./command.js";
import type { RawOptions } from "./read-options.js";

export interface NamedInput {
  name: string;
  /** Read one after another. */
  files: string[];
  isControl: boolean;
  /** `i2` or `c1`. */
  port: string;
}

/** The arguments that name inputs through an option. */
export function controlFilesOf({ controlOption = "", intervalOption = "" }: Command, raw: RawOptions): string[] {
  return [...(raw[controlOption] ?? []), ...(raw[intervalOption] ?? [])];
}

export function nameInputs(data: readonly string[], controls: readonly string[]): NamedInput[] {
  const inputs = [...gather(data.length > 0 ? data : [STANDARD_STREAM], false), ...gather(controls, true)];
  if (inputs.flatMap(({ files }) => files).filter((file) => file === STANDARD_STREAM).length > 1) {
    throw new UsageError("standard input can be only one of the inputs", "Give the others as files or FIFOs.");
  }
  const fallbacks = [
    ({ files: [file] }: NamedInput) => basename(dirname(resolve(file))),
    ({ port }: NamedInput) => port,
  ];
  for (const fallback of fallbacks) {
    const clashing = inputs.filter(
      (input) => !input.isNamed && inputs.some((other) => other !== input && other.name === input.name),
    );
    for (const input of clashing) input.name = fallback(input) || input.port;
  }
  const repeated = inputs.find((input, index) => inputs.findIndex(({ name }) => name === input.name) < index);
  if (repeated) throw new UsageError(`two inputs are called ${repeated.name}`, "Give one of them another NAME=.");
  return inputs;
}

function gather(args: readonly string[], isControl: boolean): (NamedInput & { isNamed: boolean })[] {
  const inputs: (NamedInput & { isNamed: boolean })[] = [];
  for (const argument of args) {
    const parts = existsSync(argument) ? null : /^([^=/]+)=(.+)$/s.exec(argument);
    const file = parts?.[2] ?? argument;
    const same = parts && inputs.find(({ name, isNamed }) => isNamed && name === parts[1]);
    const port = `${isControl ? "c" : "i"}${inputs.length + 1}`;
    if (same) same.files.push(file);
    else inputs.push({ name: parts?.[1] ?? nameOfFile(file), files: [file], isControl, port, isNamed: parts !== null });
  }
  return inputs;
}

/** Less `.csv.gz` or `.log.1`, but a date or a version, as in `run-1.5.csv`, stays. */
function nameOfFile(file: string): string {
  if (file === STANDARD_STREAM) return "stdin";
  return basename(file).replace(/(?<=.)(\.[a-z][a-z\d]*(\.\d+)?)+$/i, "");
}
