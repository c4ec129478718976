// Says what a figure leaves out, and refuses one that would have nothing in it.
import { StreamopError } from "../../core/errors.js";
import { count, list, quoted } from "../../core/words.js";
import type { OperatorContext } from "../definition.js";
import { type Field, MOST_STATES } from "./field.js";
import type { Picks } from "./picks.js";
import type { Sampler } from "./sampler.js";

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
  const [texts, empty]: string[][] = [[], []];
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
    else if (lost > 0) texts.push(label);
    else if (column.isWanted && column.elements.length === 0) empty.push(label);
  }
  for (const pick of picks.all.filter((one) => !columns.some((column) => picks.of(column).includes(one))))
    diagnostics.warn(`no row had a value ${quoted(pick.name)} for ${pick.option}`);
  const advice =
    texts.length > 0 ? "--fields draws a text that it names as bands, and a long array as lines." : undefined;
  if (!isAnyDrawn)
    throw new StreamopError(
      "no field has a number or a boolean to draw",
      advice ? `These have other values: ${list(texts)}. ${advice}` : "streamop inspect lists the fields.",
    );
  if (advice) diagnostics.note(`not drawn, as they are not numbers: ${list(texts)}`, advice);
  if (empty.length > 0) diagnostics.note(`not drawn, as they are empty: ${list(empty)}`);
}
