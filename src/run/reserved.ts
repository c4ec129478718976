import { existsSync, statSync } from "node:fs";
import { UsageError } from "../errors.js";
import { outputPlace, type Place, realPathOf } from "../io/place.js";
import { temporaryOf } from "../state/state-file.js";
import type { Session } from "./session.js";

/** The places that no output may take, each with the words for what it is. */
export function reservedPlaces({ inputs, plan }: Session): [Place, string][] {
  const reserved = inputs.flatMap(({ places }) =>
    places.map((place): [Place, string] => [place, `the input ${place.label}`]),
  );
  const { state } = plan.options;
  if (state === undefined) return reserved;
  const file = outputPlace(state);
  if (file.descriptor !== undefined || (file.kind !== "regular" && file.kind !== "absent")) {
    throw new UsageError(`--state needs a regular file, and ${file.label} is not one`, "Name a file.");
  }
  const own: [Place, string][] = [[file, "the state file"]];
  const temporary = temporaryOf(realPathOf(state));
  if (!existsSync(temporary) || statSync(temporary).isFile())
    own.push([outputPlace(temporary), "the state file's temporary copy"]);
  for (const [place, what] of own) {
    const input = reserved.find(([{ identity }]) => identity === place.identity)?.[0];
    if (input) throw new UsageError(`the input ${input.label} is also ${what}`, "Give the state a file of its own.");
  }
  return [...reserved, ...own];
}
