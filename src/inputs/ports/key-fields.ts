// Which fields `--by` means in each input. Only the data can tell whether a comma or an = is part of a name.
import { UsageError } from "../../core/errors.js";
import { NO_CELL } from "../../core/rows/fields.js";
import type { Schema } from "../../core/rows/schema.js";
import { count, didYouMean, list, quoted } from "../../core/words.js";
import { isKeyed, type Plan } from "../../plan/plan.js";
import { rejoin } from "../../plan/values.js";
import { namesOf, noSuchField } from "./projection.js";

/** The plan, with `keyFields` as the first records bear them out. It refuses keys that cannot be compared. */
export function withKeyFields(plan: Plan, samples: readonly (Schema | undefined)[]): Plan {
  if (!isKeyed(plan)) return plan;
  const known = samples.filter((sample) => sample !== undefined);
  const typed = plan.raw.by?.at(-1) ?? "";
  const isLiteral = typed.includes("=") && known.some((sample) => sample.cellNamed(typed) !== NO_CELL);
  const inputs = plan.inputs.map((input, index) => {
    const names = samples[index]?.isFixed ? namesOf(samples[index]) : known.flatMap(namesOf);
    return { ...input, keyFields: isLiteral ? [typed] : rejoin(input.keyFields, names) };
  });
  const settled = { ...plan, inputs };
  for (const sample of known) if (sample.isFixed) checkHeader(settled, sample);
  checkCounts(settled);
  return settled;
}

function checkHeader({ inputs }: Plan, header: Schema): void {
  const { keyFields, name } = inputs[header.spec.input];
  const missing = keyFields.find((field) => header.cellNamed(field) === NO_CELL);
  if (missing === undefined) return;
  const { fix = "", message } = noSuchField(header, missing, "--by");
  if (inputs.length === 1) throw new UsageError(message, fix);
  const label = /^([^=]+)=/.exec(missing)?.[1];
  const names = inputs.map((input) => input.name);
  throw new UsageError(
    message,
    label === undefined
      ? `${fix} If the key has another name there, add --by ${name}=FIELDS.`
      : `Nor is an input called ${quoted(label)}. ${didYouMean(label, names)}The inputs are: ${list(names)}.`,
  );
}

function checkCounts({ inputs }: Plan): void {
  const keyless = inputs.find(({ keyFields }) => keyFields.length === 0);
  if (keyless) {
    throw new UsageError(
      `--by names no key for ${keyless.name}`,
      `Add --by ${keyless.name}=FIELDS, or --by FIELDS for all inputs that have none of their own.`,
    );
  }
  const [first] = inputs;
  const odd = inputs.find(({ keyFields }) => keyFields.length !== first.keyFields.length);
  if (!odd) return;
  throw new UsageError(
    `--by names ${count(first.keyFields.length, "field")} for ${first.name}, but ${odd.keyFields.length} for ${odd.name}`,
    "They are compared in order, so give each input as many.",
  );
}
