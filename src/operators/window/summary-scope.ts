// Gives the expressions of `--agg` the aggregates of a batch of finished windows.
import { UsageError } from "../../core/errors.js";
import { type Application, fieldsIn } from "../../core/expressions/parse.js";
import type { Misuse, Scope, TimeScale } from "../../core/expressions/scope.js";
import { spellName } from "../../core/expressions/tokens.js";
import type { Evaluate, Vector } from "../../core/expressions/vector.js";
import type { Problem } from "../../core/problem.js";
import { quoted } from "../../core/words.js";
import type { Memory } from "../../core/rows/memory.js";
import type { AddedField, RowScope } from "../../inputs/fields/row-scope.js";
import type { InputWarnings } from "../../inputs/warnings.js";
import { AGGREGATES } from "./aggregates/index.js";
import { placeOfAggregate } from "./summaries.js";

export class SummaryScope implements Scope {
  readonly memory: Memory;
  readonly scale: TimeScale;
  /** One for each aggregate that is called. */
  readonly aggregates: Vector[];
  /** The fields of the record so far, by name. */
  readonly fields = new Map<string, AddedField>();
  /** Those that an expression reads. */
  readonly used = new Set<string>();

  constructor(
    private readonly rows: RowScope,
    private readonly calls: readonly Application[],
    private readonly warnings: InputWarnings,
  ) {
    this.memory = rows.memory;
    this.scale = rows.scale;
    this.aggregates = calls.map(() => rows.compiler.vector());
  }

  field(name: string): Evaluate {
    const place = placeOfAggregate(name);
    const vector = place === undefined ? this.fields.get(name)?.vector : this.aggregates[place];
    this.used.add(name);
    if (vector) return () => vector;
    throw new UsageError(
      `in --agg, ${quoted(name)} stands outside any aggregate, and is no earlier field of the window`,
      `Say which of its values is meant, as in last(${spellName(name)}) or mean(${spellName(name)}).`,
    );
  }

  isTime(name: string): boolean {
    const place = placeOfAggregate(name);
    if (place === undefined) return this.fields.get(name)?.isTime === true;
    const call = this.calls[place];
    return AGGREGATES[call.name].passesOn === true && this.rows.compiler.isTime(call.operands[0]);
  }

  warn(name: string, _index: number, describe: () => Problem, about: Misuse): boolean {
    const topic = about === "text" ? `${name} in --agg` : `${about} in ${name} in --agg`;
    if (!this.warnings.has(topic))
      this.warnings.add({ topic, cause: `in --agg, ${this.explain(describe().cause)}`, details: [] });
    return true;
  }

  /** Puts the aggregates back in place of the fields that stand for them. */
  explain(text: string): string {
    return text.replace(/\0\d+/g, (name) => {
      const call = this.calls[placeOfAggregate(name) as number];
      return `${call.name}(${fieldsIn(call).join(", ")})`;
    });
  }
}
