// Warns of a field of `*` that has both numbers and text.
import { leadingNumber, wayToNumber } from "../../core/expressions/leading-number.js";
import type { Value } from "../../core/expressions/value.js";
import type { Vector } from "../../core/expressions/vector.js";
import type { Origin } from "../../core/rows/schemas.js";
import { Instant } from "../../core/time/instant.js";
import { quoted } from "../../core/words.js";
import type { OperatorContext } from "../definition.js";
import type { WindowValues } from "./options.js";
import type { StarField } from "./stars.js";

/** What a field has had so far. */
export interface Sight {
  readonly field: StarField;
  hasNumber: boolean;
  /** Its first text. */
  text?: { time: Instant; origin: Origin; value: Value };
}

export class Sights {
  private readonly byField = new Map<StarField, Sight>();
  /** Those that have changed since the last review. */
  private readonly changed = new Set<Sight>();
  /** Those whose text is new. Rows come window by window, so an earlier one may yet turn up. */
  private readonly unsettled = new Set<Sight>();
  private readonly due: { window: number; name: string; origin: Origin; text: string }[] = [];

  constructor(
    private readonly context: OperatorContext<WindowValues>,
    /** The first aggregate of `*` that skips text. */
    private readonly star: string | undefined,
  ) {}

  of(field: StarField): Sight {
    let sight = this.byField.get(field);
    if (!sight) this.byField.set(field, (sight = { field, hasNumber: false }));
    return sight;
  }

  seeNumber(sight: Sight): void {
    if (!sight.hasNumber) this.changed.add(sight);
    sight.hasNumber = true;
  }

  seeText(sight: Sight, row: number, values: Vector, index: number): void {
    if (sight.text && (this.unsettled.size === 0 || !this.unsettled.has(sight))) return;
    const { arena, schemas } = this.context.store;
    const order = sight.text?.time.compareAt(arena.times, row);
    if (order !== undefined && order < 0) return;
    const origin = schemas.originOf(row);
    const rival = order === 0 ? sight.text?.origin : undefined;
    if (rival && (origin.file !== rival.file || origin.line > rival.line)) return;
    sight.text = { time: new Instant().load(arena.times, row), origin, value: values.valueAt(index) };
    this.changed.add(sight);
    this.unsettled.add(sight);
  }

  /** Gives the warnings that are due, in the order of their windows. */
  review(): void {
    this.endWindow(Number.MAX_SAFE_INTEGER);
    if (this.due.length === 0) return;
    for (const { name, origin, text } of this.due.splice(0).sort((one, other) => one.window - other.window))
      this.warn(name, origin, text);
  }

  /** For several windows that are shown a field at a time. `window` is a place among those. */
  endWindow(window: number): void {
    if (this.changed.size === 0) return;
    const { findings } = this.context;
    for (const sight of this.changed) {
      const { field, text } = sight;
      if (text) sight.hasNumber ||= holdsQuantities(text.value);
      if (sight.hasNumber) findings.about("numbers for *").add(JSON.stringify(field));
      if (text) findings.about("texts for *").add(JSON.stringify(field));
      if (sight.hasNumber && text)
        this.due.push({ window, name: field.join("."), origin: text.origin, text: text.value.text });
    }
    this.changed.clear();
    this.unsettled.clear();
  }

  private warn(name: string, origin: Origin, text: string): void {
    const [accounts] = this.context.accounts;
    const { star } = this;
    if (star === undefined) return;
    const way = wayToNumber(name, text);
    accounts.warn(`text in ${name}`, origin, {
      cause: `${name} is ${quoted(text)}, which is not a number, so ${star}(*) skips it, and gives the last value where there is none`,
      fix: way && `In --agg, ${star}(${way.expression}) reads it as ${way.digits}.`,
    });
  }
}

/** A quantity with its unit, or a vector. The last of those could be taken for an aggregate. */
function holdsQuantities({ date, isJson, isNumeric, text }: Value): boolean {
  if (/^\[\s*-?\d[\d\s,.eE+-]*\]$/.test(text)) return true;
  return !isJson && !isNumeric && /^\S*\d\s*\D*$/.test(text) && leadingNumber(text) !== undefined && !date?.();
}
