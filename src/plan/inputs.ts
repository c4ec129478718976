// From `[NAME=]FILE` arguments to named inputs.
import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { UsageError } from "../core/errors.js";
import { splitPart, STANDARD_STREAM } from "../io/location.js";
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

const MEMBER_EXTENSION = /(?<=[^/])(\.[a-z][a-z\d]{0,6})+(?=:|$)/gi;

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
    ({ files: [file], name }: NamedInput) => {
      const [path, part] = splitPart(file);
      return part ? `${nameOfFile(path)}_${name}` : basename(dirname(resolve(file)));
    },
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

/** `NAME=FILE`, if that is what it is. */
export function splitArgument(argument: string): [name: string | undefined, file: string] {
  const parts = existsSync(splitPart(argument)[0]) ? null : /^([^=/]+)=(.+)$/s.exec(argument);
  return parts ? [parts[1], parts[2]] : [undefined, argument];
}

function gather(args: readonly string[], isControl: boolean): (NamedInput & { isNamed: boolean })[] {
  const inputs: (NamedInput & { isNamed: boolean })[] = [];
  for (const argument of args) {
    const [given, file] = splitArgument(argument);
    const same = inputs.find(({ name, isNamed }) => isNamed && name === given);
    const port = `${isControl ? "c" : "i"}${inputs.length + 1}`;
    if (same) same.files.push(file);
    else inputs.push({ name: given ?? nameOf(file), files: [file], isControl, port, isNamed: given !== undefined });
  }
  return inputs;
}

/** A part is called as it would be in an expression. Only a member of an archive has an extension. */
export function nameOf(file: string): string {
  const [path, part] = splitPart(file);
  if (!part) return nameOfFile(path);
  return (
    part
      .replace(/^\/+/, "")
      .replace(MEMBER_EXTENSION, "")
      .replace(/[^\p{L}\p{N}]/gu, "_") || nameOfFile(path)
  );
}

/** Less `.csv.gz` or `.log.1`, but a date or a version, as in `run-1.5.csv`, stays. */
function nameOfFile(file: string): string {
  if (file === STANDARD_STREAM) return "stdin";
  return basename(file).replace(/(?<=.)(\.[a-z][a-z\d]*(\.\d+)?)+$/i, "");
}
