import { remembers } from "../../core/expressions/check.js";
import { OR } from "../../core/expressions/layout.js";
import { Selector } from "../../core/expressions/selector.js";
import type { Evaluate, Selection, Vector } from "../../core/expressions/vector.js";
import type { Retained } from "../../core/messages/operator.js";
import type { Problem } from "../../core/problem.js";
import { RowScope } from "../../inputs/fields/row-scope.js";
import type { OperatorContext } from "../definition.js";
import type { Chooser } from "./chooser.js";
import type { DemuxValues } from "./options.js";
import { parseRoutes } from "./routes.js";

/** A row goes to each output whose expression is true of it and its controls. */
export class ByExpressions implements Chooser {
  readonly retained: Retained | undefined;
  readonly streamsOf: Chooser["streamsOf"];
  private readonly scope: RowScope;
  private readonly tests: Evaluate[];
  private truths: Vector[] = [];
  private readonly any: Vector;
  private readonly selector: Selector;
  private width = 1;

  constructor(private readonly context: OperatorContext<DemuxValues>) {
    const expressions = parseRoutes(context.plan.options.route).map(({ expression }) => expression);
    const scope = (this.scope = new RowScope(context, { hidesShift: true }));
    this.tests = expressions.map((expression) => {
      scope.compiler.pool.rewind();
      const test = scope.compiler.test(expression);
      if (expressions.length === 1) return test;
      const kept = scope.compiler.vector();
      return (rows) => {
        const truths = test(rows);
        return kept.calculate(OR, truths, truths, rows);
      };
    });
    this.any = scope.compiler.vector();
    this.selector = new Selector(scope.memory);
    if (expressions.some(remembers)) this.retained = scope.memories;
    else this.streamsOf = (row) => this.outputsOf(row);
  }

  prepare(sets: Int32Array, width: number): void {
    this.scope.hold(sets, (this.width = width));
    this.truths = this.tests.map((test) => test(this.scope.all));
  }

  candidates(): Selection | undefined {
    const { all, compiler } = this.scope;
    if (compiler.faults.size > 0) return undefined;
    const any = this.truths.reduce((some, next) => this.any.calculate(OR, some, next, all));
    return this.selector.where(any, true, all);
  }

  soleRoute(): Int32Array | undefined {
    const rows = this.tests.length === 1 ? this.candidates() : undefined;
    if (rows) this.scope.memory.kernel.pickMessages(rows.byteOffset, rows.length, this.scope.list.address);
    return rows;
  }

  choose(_sets: Int32Array, base: number, chosen: Int32Array): number | Problem {
    const { truths } = this;
    const index = this.width === 1 ? base : (base / this.width) | 0;
    const problem = this.scope.problemAt(index);
    if (problem) return problem;
    let count = 0;
    for (let output = 0; output < truths.length; output++)
      if (truths[output].numbers[index] === 1) chosen[count++] = output;
    return count;
  }

  review(): void {
    this.scope.review();
  }

  private outputsOf(row: number): string[] {
    const [set, chosen] = [Int32Array.of(row), new Int32Array(this.tests.length)];
    this.prepare(set, 1);
    const count = this.choose(set, 0, chosen);
    // The row will be refused when it is routed.
    if (typeof count !== "number") return [];
    if (count === 0 && this.context.plan.options.otherwise !== undefined) return ["otherwise"];
    return Array.from(chosen.subarray(0, count), String);
  }
}
