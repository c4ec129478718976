// Works out an input's signal for each of its rows, as `inspect` reads them.
import { UsageError } from "../../../core/errors.js";
import { checkExpression } from "../../../core/expressions/check.js";
import { VECTOR_ROWS } from "../../../core/expressions/layout.js";
import { parseExpression } from "../../../core/expressions/parse.js";
import type { Evaluate } from "../../../core/expressions/vector.js";
import { Drift } from "../../../core/time/drift.js";
import { Instant } from "../../../core/time/instant.js";
import { shellWord } from "../../../core/words.js";
import { RowScope, type ScopeContext } from "../../../inputs/fields/row-scope.js";
import type { Consumer } from "../../../inputs/ingester.js";
import { namesOf } from "../../../inputs/ports/projection.js";
import { Samples } from "./samples.js";

export class Recorder {
  readonly samples = new Samples();
  /** It changes no time, but notes the one from which `--drift` would count. */
  readonly drift = new Drift(0n, undefined);
  /** Whether the signal has had two different values. */
  varies = false;
  private readonly scope: RowScope;
  private readonly evaluate: Evaluate;
  private readonly rows = new Int32Array(VECTOR_ROWS);
  private count = 0;
  private firstValue: number | undefined;

  /** The context is that of this input alone. */
  constructor(
    private readonly context: ScopeContext,
    text: string,
  ) {
    const [sample] = context.samples;
    const { name } = context.plan.inputs[0];
    this.scope = new RowScope(context);
    try {
      // A name like `x [m]` needs no backticks when it stands alone.
      const source = sample && namesOf(sample).includes(text) && !text.includes("`") ? `\`${text}\`` : text;
      this.evaluate = this.scope.compiler.number(checkExpression(parseExpression(source)));
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      throw new UsageError(
        `the signal of ${name}: ${error.message.replace(/^no input has the/, "there is no")}`,
        `${error.fix ?? ""} --signal ${shellWord(`${name}=EXPRESSION`)} is for that input alone.`.trim(),
      );
    }
  }

  /** Sees each row on its way to a consumer. */
  before(consumer: Consumer): Consumer {
    return {
      accept: (row) => {
        this.rows[this.count++] = row;
        if (this.count === VECTOR_ROWS) this.endBatch();
        return consumer.accept(row);
      },
      isUnwanted: (row) => consumer.isUnwanted(row),
    };
  }

  /** To be called before the rows are freed. */
  endBatch(): void {
    const { count, rows, scope } = this;
    if (count === 0) return;
    scope.hold(rows.subarray(0, count));
    const found = this.evaluate(scope.all);
    const origin = Instant.of(this.drift.origin ?? 0n);
    const { times } = this.context.store.arena;
    for (let index = 0; index < count; index++) {
      const problem = scope.problemAt(index);
      if (problem) scope.warn("--signal", index, () => problem, "text");
      const value = found.numbers[index];
      if (problem || found.isEmptyAt(index) || !Number.isFinite(value)) continue;
      this.varies ||= value !== (this.firstValue ??= value);
      this.samples.add(-origin.compareAt(times, rows[index]), value);
    }
    this.count = 0;
  }

  end(): void {
    this.samples.end();
    this.scope.review();
  }
}
