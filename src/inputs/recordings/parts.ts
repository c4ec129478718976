// Has an input read the parts of recordings among its files as text.
import { UsageError } from "../../core/errors.js";
import { quoted } from "../../core/words.js";
import type { Part, RecordingFormat } from "../../formats/recordings/recording.js";
import type { Location } from "../../io/location.js";
import { flagOf, type PerInput } from "../../plan/declare.js";
import { type InputPlan, isLabelOf, type Plan } from "../../plan/plan.js";
import type { Input } from "../input.js";
import { partOf, type Recordings } from "./recordings.js";

/** The options that say how a text is written, with what each sets. */
const TEXT_OPTIONS = {
  inputFormat: "format",
  delimiter: "delimiter",
  decimal: "decimal",
  encoding: "encoding",
  headerRow: "headerRow",
  quote: "ignoresQuotes",
} as const;
/** A time, its end or a tag can be found by such a name, without any option that says so. */
const FOUND_BY_NAME = /time|date|^_?@?ts?\b|^(start|end|stop|port|year|month|day|hour|min|minute|sec|second)\b/i;

export async function openParts(plan: Plan, inputs: readonly Input[], recordings: Recordings): Promise<void> {
  for (const input of inputs) await openPartsOf(plan, input, recordings);
  checkTextOptions(plan, inputs);
}

export async function openPartsOf(plan: Plan, input: Input, recordings: Recordings): Promise<void> {
  for (const [index, location] of input.locations.entries()) {
    const open = await recordings.open(location);
    if (!open) checkNoPart(location);
    else if (plan.options.follow && index === input.locations.length - 1)
      throw new UsageError(
        `--follow cannot apply to ${location.label}, which is ${open.format.title}`,
        "Leave it out. With --state, each run goes on where the last one stopped.",
      );
    else usePart(plan, input, index, open.format, await partOf(open, location));
  }
}

function checkNoPart({ kind, label, part }: Location): void {
  if (part === undefined) return;
  throw new UsageError(
    `${label} ${kind === "regular" ? "is no recording" : "is not a regular file"}, so it has no part ${quoted(part)}`,
    kind === "regular"
      ? `Leave out :${part}.`
      : "A recording is not read from start to end, so save it to a file first.",
  );
}

function usePart(plan: Plan, input: Input, index: number, format: RecordingFormat, part: Part): void {
  const location = input.locations[index];
  const { line, stamps } = input.plan.read;
  if (part.reading?.format && (line || stamps))
    throw new UsageError(
      `${line ? "--line" : "--stamp"} cannot apply to ${location.label}, which is ${format.title}`,
      "Leave it out.",
    );
  const { time = part.time } = input.plan.read;
  const timeUnit = Object.entries(part.units ?? {}).find(([name]) => name.toLowerCase() === time?.toLowerCase())?.[1];
  const isWanted = wantedIn(plan, input.plan);
  input.readings[index] = part.reading && { ...part.reading, ...(time !== undefined && { time, timeUnit }) };
  input.recorded = part.format ?? format;
  input.locations[index] = {
    ...location,
    label: location.part ? `${location.label}:${location.part}` : location.label,
    decode: () => part.read(isWanted),
  };
}

/** With `--fields`, a field that no option so much as mentions is not needed. It errs on the side of wanting. */
function wantedIn(plan: Plan, { fields, read }: InputPlan): (name: string) => boolean {
  const feedsPortsByColumns = plan.inputs.length === 1 && plan.command.awaitsPorts?.(plan);
  if (!fields || read.names || read.keepsText || feedsPortsByColumns || /^[\d,]+$/.test(read.time ?? ""))
    return () => true;
  const mentioned = Object.entries(plan.raw)
    .flatMap(([name, texts]) => (plan.command.options[name].perRun ? [] : texts))
    .join(" ")
    .toLowerCase();
  return (name) => FOUND_BY_NAME.test(name) || mentioned.includes(name.split(/[.[(]/)[0].trim().toLowerCase());
}

/** Refuses an option for text that fits none of the inputs it is given for. */
function checkTextOptions({ options }: Plan, inputs: readonly Input[]): void {
  for (const [name, setting] of Object.entries(TEXT_OPTIONS)) {
    const { common, own } = options[name as keyof typeof TEXT_OPTIONS] as PerInput<unknown>;
    const groups = [...own.keys()].map((label) => inputs.filter(({ plan }) => isLabelOf(label, plan)));
    const isFixed = ({ locations, readings }: Input) =>
      locations.length > 0 && locations.every((_, index) => readings.at(index)?.[setting] !== undefined);
    const misfit = (common === undefined ? groups : [...groups, inputs]).find((group) => group.every(isFixed))?.[0];
    if (misfit)
      throw new UsageError(
        `${flagOf(name)} cannot apply to ${misfit.plan.name}, which is from ${misfit.recorded?.title}`,
        "Leave it out.",
      );
  }
}
