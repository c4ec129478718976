// Says what a figure leaves out, and refuses one that would have nothing in it.
import { StreamopError } from "../../core/errors.js";
import { count, list, quoted, shellWord } from "../../core/words.js";
import type { OperatorContext } from "../definition.js";
import { type Field, MOST_STATES } from "./field.js";
import type { Picks } from "./picks.js";
import type { Column, Sampler } from "./sampler.js";

export function reviewFields({ diagnostics, plan }: OperatorContext, sampler: Sampler, picks: Picks): void {
  const { extent } = sampler.scale;
  if (extent.from > extent.to) {
    const isBounded = (plan.options.since ?? plan.options.until) !== undefined;
    throw new StreamopError(
      "there are no rows to draw",
      isBounded ? "Widen --since and --until; streamop inspect gives the first and last times." : undefined,
    );
  }
  const columns = [...sampler.columns.values()];
  const isDrawn = ({ hasLine, states }: Field) => hasLine || (states?.size ?? 0) > 0;
  const texts: Column[] = [];
  const empty: string[] = [];
  let isAnyDrawn = false;
  for (const column of columns) {
    const [fields, label] = [[...column.byKey.values()], picks.labelOf(column)];
    const lossy = fields.filter(({ others, states }) => others > 0 && !states);
    const lost = lossy.reduce((sum, { others }) => sum + others, 0);
    if (fields.some(isDrawn)) {
      isAnyDrawn = true;
      if (lost > 0)
        diagnostics.warn(
          `${label} is drawn without ${count(lost, "value")} that cannot be: the first is ${lossy[0].firstOther}`,
        );
    } else if (lost > 0 && column.isPicked)
      diagnostics.warn(`${label} is not drawn, as it has no numbers and more than ${MOST_STATES} texts`);
    else if (lost > 0) texts.push(column);
    else if (column.isWanted && column.elements.size === 0) empty.push(label);
  }
  for (const pick of picks.all.filter((one) => !columns.some((column) => picks.of(column).includes(one))))
    diagnostics.warn(`no row had a value ${quoted(pick.name)} for ${pick.option}`);
  const advice = texts.length > 0 ? adviceFor(texts) : undefined;
  const labels = list(texts.map((column) => picks.labelOf(column)));
  if (!isAnyDrawn)
    throw new StreamopError(
      "no field has a number or a boolean to draw",
      advice ? `These have other values: ${labels}. ${advice}` : "streamop inspect lists the fields.",
    );
  if (advice) diagnostics.note(`not drawn, as they are not numbers: ${labels}`, advice);
  if (empty.length > 0) diagnostics.note(`not drawn, as they are empty: ${list(empty)}`);
}

function adviceFor(texts: readonly Column[]): string {
  const hasUnit = ({ firstOther = "" }: Field) => /^"-?[\d.]+ ?[^\d\s"/:.-]+"/.test(firstOther);
  const measured = texts.find(({ byKey }) => [...byKey.values()].some(hasUnit));
  if (!measured) return "Name one in --fields to draw a state as bands, or a long array as lines.";
  const addition = shellWord(`value=number(\`${measured.path}\`)`);
  return `For a number with a unit, begin the chain with: select FILE --add ${addition} then`;
}
