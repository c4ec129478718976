import { existsSync, statSync } from "node:fs";
import { UsageError } from "../../core/errors.js";
import type { Input } from "../../inputs/input.js";
import { isReplaceable, type Location, outputLocation, realPathOf } from "../../io/location.js";
import { temporaryOf } from "./state-file.js";

/** The places that no output may take, each with the words for what it is. */
export function reservedLocations(inputs: readonly Input[], state: string | undefined): [Location, string][] {
  const reserved = inputs.flatMap(({ locations }) =>
    locations.map((location): [Location, string] => [location, `the input ${location.label}`]),
  );
  if (state === undefined) return reserved;
  const file = outputLocation(state);
  if (!isReplaceable(file)) {
    throw new UsageError(`--state needs a regular file, and ${file.label} is not one`, "Name a file.");
  }
  const own: [Location, string][] = [[file, "the state file"]];
  const temporary = temporaryOf(realPathOf(state));
  if (!existsSync(temporary) || statSync(temporary).isFile())
    own.push([outputLocation(temporary), "the state file's temporary copy"]);
  for (const [location, what] of own) {
    const input = reserved.find(([{ identity }]) => identity === location.identity)?.[0];
    if (input) throw new UsageError(`the input ${input.label} is also ${what}`, "Give the state a file of its own.");
  }
  return [...reserved, ...own];
}
