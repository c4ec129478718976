// From `[NAME=]FILE` arguments to named inputs.
import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { filesMatching, hasWildcard } from "../io/glob.js";
import { FileError, UsageError } from "../core/errors.js";
import { splitPart, STANDARD_STREAM } from "../io/location.js";
import type { Command } from "./command.js";
import type { RawOptions } from "./read-options.js";

export interface NamedInput {
  name: string;
  /** Read one after another. */
  files: string[];
  /** Those of its arguments that were patterns, each with the places among `files` of what it matched. */
  patterns: { text: string; from: number; to: number }[];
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

/** Whether it is `-`, with or without a `NAME=`. */
export function isStandardStream(argument: string): boolean {
  return /^([^=/]+=)?-$/.test(argument);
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
    const matches = matchesOf(file);
    const name = given ?? (matches ? nameOfPattern(file, matches[0]) || port : nameOf(file));
    const input = same ?? { name, files: [], patterns: [], isControl, port, isNamed: given !== undefined };
    if (matches) input.patterns.push({ text: file, from: input.files.length, to: input.files.length + matches.length });
    input.files = input.files.concat(matches ?? file);
    if (!same) inputs.push(input);
  }
  return inputs;
}

/** Nothing, unless it is a pattern. A part may follow one, as in `logs/*.ulg:gps`. */
function matchesOf(file: string): string[] | undefined {
  if (!hasWildcard(file) || existsSync(splitPart(file)[0])) return undefined;
  for (let end = file.length; end > 0; end = file.lastIndexOf(":", end - 1)) {
    const paths = filesMatching(file.slice(0, end));
    if (paths.length > 0) return paths.map((path) => path + file.slice(end));
  }
  throw new FileError(
    `cannot read ${file}: there is no such file or folder, and none matches it as a pattern`,
    "Check the path.",
  );
}

/** What is fixed in its files' names, or else in their folder's. */
function nameOfPattern(pattern: string, first: string): string {
  if (splitPart(first)[1]) return nameOf(first);
  const fixedPart = (text: string) => nameOfFile(text.replace(/[*?[].*/s, "")).replace(/[-_. ]+$/, "");
  return fixedPart(basename(pattern)) || fixedPart(basename(dirname(resolve(pattern))));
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
