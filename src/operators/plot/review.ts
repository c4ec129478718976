// Says what a figure leaves out, and refuses one that would have nothing in it.
import { StreamopError } from "../../core/errors.js";
import { count, list, quoted, shellWord } from "../../core/words.js";
import type { OperatorContext } from "../definition.js";
import type { Column, Columns } from "./columns.js";
import { type Field, MOST_STATES } from "./field.js";
import type { Picks } from "./picks.js";

export function reviewFields({ diagnostics, plan }: OperatorContext, met: Columns, picks: Picks): void {
  const isBounded = (plan.options.since ?? plan.options.until) !== undefined;
  const rangeFix = isBounded
    ? "Widen --since and --until; streamop inspect gives the first and last times."
    : undefined;
  if (met.inputsSeen.size === 0) throw new StreamopError("there are no rows to draw", rangeFix);
  const columns = met.inOrder();
  const isDrawn = (column: Column): boolean =>
    [...column.elements.values()].some(isDrawn) ||
    [...column.byKey.values()].map((field) => field.verdict()).some((one) => one.numbers ?? one.booleans ?? one.states);
  const texts: Column[] = [];
  const empty: string[] = [];
  for (const column of columns) {
    const label = picks.labelOf(column);
    const lossy = [...column.byKey.values()].filter((field) => field.verdict().lost > 0);
    const lost = lossy.reduce((sum, field) => sum + field.verdict().lost, 0);
    if (lost === 0) {
      if (column.isWanted && column.elements.size === 0 && !isDrawn(column)) empty.push(label);
    } else if (isDrawn(column)) {
      const first = lossy[0].verdict().booleans ? lossy[0].firstText : lossy[0].firstWord;
      diagnostics.warn(`${label} is drawn without ${count(lost, "value")} of another kind; the first is ${first}`);
    } else if (column.isPicked)
      diagnostics.warn(`${label} is not drawn, as it has no numbers and more than ${MOST_STATES} texts`);
    else texts.push(column);
  }
  for (const { name } of plan.inputs.filter((_, input) => !met.inputsSeen.has(input)))
    diagnostics.warn(`${name} has no rows to draw`, rangeFix);
  for (const pick of picks.all.filter((one) => !columns.some((column) => picks.of(column).includes(one))))
    diagnostics.warn(`no row had a field ${quoted(pick.name)} for ${pick.option}, other than as its time or key`);
  const advice = texts.length > 0 ? adviceFor(texts) : undefined;
  const labels = list(texts.map((column) => picks.labelOf(column)));
  if (!columns.some(isDrawn))
    throw new StreamopError(
      "no field has a number or a boolean to draw",
      advice ? `These have other values: ${labels}. ${advice}` : "streamop inspect lists the fields.",
    );
  if (advice) diagnostics.note(`not drawn, as they hold texts or long arrays: ${labels}`, advice);
  if (empty.length > 0) diagnostics.note(`not drawn, as they are empty: ${list(empty)}`);
}

function adviceFor(texts: readonly Column[]): string {
  const hasUnit = ({ firstText = "" }: Field) => /^"-?[\d.]+ ?[^\d\s"/:.-]+"/.test(firstText);
  const measured = texts.find(({ byKey }) => [...byKey.values()].some(hasUnit));
  if (!measured) return "Name one in --fields to draw a state as bands, or a long array as lines.";
  const addition = shellWord(`\`${measured.path}\`=number(\`${measured.path}\`)`);
  return `For a number with a unit, begin the chain with: select FILE --add ${addition} then`;
}
