// Which fields `--fields` and `--overlay` mean. A name may be that of a field, of an object or array with all in it,
// and with its input's name in front, that of one input's.
import { UsageError } from "../../core/errors.js";
import { remembered } from "../../core/remembered.js";
import { didYouMean, list, quoted } from "../../core/words.js";
import { namesOf } from "../../inputs/ports/projection.js";
import { type InputPlan, isLabelOf } from "../../plan/plan.js";
import { rejoin } from "../../plan/values.js";
import type { OperatorContext } from "../definition.js";
import type { FieldName } from "./field.js";
import type { PlotValues } from "./options.js";

/** One name in an option. */
export interface Pick {
  option: "--fields" | "--overlay";
  name: string;
  /** Those that it is looked for in. */
  inputs: number[];
  /** The picks of one `--overlay` share it. */
  panel?: number;
  /** Whether it is meant whatever the case, as no first record has it as it is spelt. */
  ignoresCase: boolean;
}

export class Picks {
  readonly all: Pick[];
  private readonly inputs: readonly InputPlan[];

  constructor({ plan, samples }: OperatorContext<PlotValues>) {
    const { fields, overlay } = plan.options;
    this.inputs = plan.inputs;
    const known = samples.flatMap((sample, input) => (sample ? namesOf(sample).map((path) => ({ input, path })) : []));
    const spellings = known.flatMap((field) => this.spellingsOf(field));
    const picksOf = (names: readonly string[], rest: Omit<Pick, "name" | "ignoresCase">) =>
      rejoin(names, spellings).map((name) => {
        const pick = { ...rest, name, ignoresCase: false };
        return { ...pick, ignoresCase: !known.some((field) => this.reaches(pick, field)) };
      });
    const inputsByList = new Map<string[], number[]>();
    plan.inputs.forEach((input, index) => {
      const names = [...fields.own].findLast(([label]) => isLabelOf(label, input))?.[1] ?? fields.common;
      if (names) remembered(inputsByList, names, () => []).push(index);
    });
    this.all = [
      ...[...inputsByList].flatMap(([names, inputs]) => picksOf(names, { option: "--fields", inputs })),
      ...overlay.flatMap((names, panel) => picksOf(names, { option: "--overlay", inputs: [...samples.keys()], panel })),
    ];
    for (const pick of this.all) {
      if (!pick.inputs.every((input) => samples[input]?.isFixed) || known.some((field) => this.reaches(pick, field)))
        continue;
      const names = known.filter(({ input }) => pick.inputs.includes(input)).map((field) => this.labelOf(field));
      throw new UsageError(
        `there is no field ${quoted(pick.name)} for ${pick.option}`,
        `${didYouMean(pick.name, [...new Set(spellings)])}The fields are: ${list(names)}.`,
      );
    }
  }

  labelOf({ input, path }: FieldName): string {
    return this.inputs.length > 1 ? `${this.inputs[input].name}.${path}` : path;
  }

  /** Those that mean it, in the order in which they were given. */
  of(field: FieldName): Pick[] {
    return this.all.filter((pick) => this.spelt(pick, field).some(([name, own]) => isWithin(own, name)));
  }

  /** Whether it, or an element of it, is to be drawn. */
  wants(field: FieldName): boolean {
    return !this.inputs[field.input].isLimited || this.isNamed(field);
  }

  isNamed(field: FieldName): boolean {
    return this.all.some((pick) => this.reaches(pick, field));
  }

  private reaches(pick: Pick, field: FieldName): boolean {
    return this.spelt(pick, field).some(([name, own]) => isWithin(own, name) || isWithin(name, own));
  }

  /** The pick's name beside each of the field's. */
  private spelt({ ignoresCase, inputs, name }: Pick, field: FieldName): string[][] {
    if (!inputs.includes(field.input)) return [];
    return this.spellingsOf(field).map((own) => [name, own].map((text) => (ignoresCase ? text.toLowerCase() : text)));
  }

  private spellingsOf({ input, path }: FieldName): string[] {
    return [path, `${this.inputs[input].name}.${path}`];
  }
}

function isWithin(path: string, outer: string): boolean {
  return path === outer || path.startsWith(`${outer}.`) || path.startsWith(`${outer}[`);
}
