import { UsageError } from "../core/errors.js";
import type { TimeSource } from "../core/time/source.js";
import { flagOf, type PerInput } from "../plan/declare.js";
import type { OptionName } from "../plan/options.js";
import { isLabelOf, type Plan } from "../plan/plan.js";
import type { Profile } from "./probe.js";

type Misfit = (profile: Profile, source: TimeSource) => boolean;

const hasNoColumns: Misfit = ({ dialect }) => dialect?.format === "json";
const hasNumbers: Misfit = (_, { first }) => first?.kind === "number";
const hasDates: Misfit = (_, { first }) => first !== undefined && first.kind !== "number";

/** Refuses an option for reading that fits none of the inputs it is given for. */
export function checkApplicability(plan: Plan, profiles: readonly Profile[], sources: readonly TimeSource[]): void {
  const { command, inputs, options } = plan;
  const readsDates = options.since !== undefined || options.until !== undefined || command.readsDates?.(plan);
  const needsZone =
    readsDates === true || options.outName?.seconds !== undefined || command.stepOf?.(plan)?.calendar !== undefined;
  const rules: [OptionName[], Misfit, string][] = [
    [["delimiter", "decimal", "headerRow", "null", "names", "quote"], hasNoColumns, "which is JSON"],
    [["timeUnit"], hasDates, "whose times are dates"],
    [readsDates ? [] : ["dateOrder"], hasNumbers, "whose times are numbers"],
    [needsZone ? [] : ["zone"], hasNumbers, "whose times are numbers, or times of day with no --date"],
    [
      ["wrap"],
      (profile, source) => hasDates(profile, source) || source.first?.lacks !== undefined,
      "whose times are no counter",
    ],
    [["date"], (_, { date, first }) => first !== undefined && !date, "whose times lack neither a date nor a year"],
  ];
  for (const [names, misfits, why] of rules) {
    for (const name of names) {
      const { common, own } = options[name] as PerInput<unknown>;
      const groups = [...own.keys()].map((label) => inputs.filter((input) => isLabelOf(label, input)));
      const misfit = (common === undefined ? groups : [...groups, inputs]).find((group) =>
        group.every((input) => misfits(profiles[inputs.indexOf(input)], sources[inputs.indexOf(input)])),
      );
      if (misfit) throw new UsageError(`${flagOf(name)} cannot apply to ${misfit[0].name}, ${why}`, "Leave it out.");
    }
  }
}
