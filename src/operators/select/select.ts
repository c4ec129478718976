import type { Expression } from "../../core/expressions/parse.js";
import { DATES } from "../../core/expressions/scope.js";
import type { Evaluate, Vector } from "../../core/expressions/vector.js";
import { SinglePortOperator, type SinglePortParts } from "../../core/messages/single-port.js";
import type { Problem } from "../../core/problem.js";
import { SchemaCache } from "../../core/rows/schemas.js";
import type { RowStore } from "../../core/rows/store.js";
import type { AddedField, RowScope } from "../../inputs/fields/row-scope.js";
import type { OutputPorts } from "../../outputs/output-ports.js";
import { Extender } from "./extender.js";
import type { Addition } from "./options.js";
import type { Shapes } from "./shapes.js";

export interface SelectParts {
  store: RowStore;
  scope: RowScope;
  shapes: Shapes;
  additions: readonly Addition[];
  condition: Expression | undefined;
  /** If they might not take a row. */
  outputs: Pick<OutputPorts, "checksFor" | "problemOf"> | undefined;
  /** Throws, unless bad rows are skipped. */
  refuse(row: number, problem: Problem): void;
}

/** Adds fields to each row, and emits it if the condition holds. */
export class SelectOperator extends SinglePortOperator {
  private readonly computations: { evaluate: Evaluate; field: AddedField }[] = [];
  private readonly test: Evaluate | undefined;
  /** The last of each name, in the order of the first. */
  private readonly added: AddedField[];
  private readonly spellings: string[] = [];
  private readonly extender: Extender;
  /** Whether nothing can refuse the rows of a schema. It is asked only of one that has a row to emit. */
  private readonly isAlwaysTaken: SchemaCache<boolean>;

  constructor(
    port: SinglePortParts,
    private readonly parts: SelectParts,
  ) {
    super(port);
    const { added, compiler } = parts.scope;
    for (const { expression, name } of parts.additions) {
      const field = { vector: compiler.vector(), isTime: compiler.isTime(expression) };
      this.computations.push({ evaluate: compiler.value(expression, DATES), field });
      added.set(name, field);
    }
    this.added = [...added.values()];
    this.test = parts.condition && compiler.test(parts.condition);
    const vectors = this.added.map(({ vector }) => vector);
    this.extender = new Extender(parts.store, vectors, this.results, this.ledger);
    this.isAlwaysTaken = new SchemaCache(parts.store.schemas, (id) => {
      const { problem, schema } = parts.shapes.of(id);
      return !problem && !parts.outputs?.checksFor(0, schema).length;
    });
  }

  protected process(rows: Int32Array): void {
    const { scope } = this.parts;
    scope.hold(rows);
    for (const { evaluate, field } of this.computations) field.vector.copyAsWritten(evaluate(scope.all), rows.length);
    const truths = this.test?.(scope.all);
    const { range, seesAll } = this.port;
    const needsCare = scope.compiler.faults.size > 0 || (seesAll && range.isBounded);
    if (needsCare) this.processEach(rows, 0, rows.length, truths);
    else this.processPlain(rows, truths);
  }

  /** Where the kernel leaves rows running, it would leave most others, so ever more are taken singly before it is tried again. */
  private processPlain(rows: Int32Array, truths: Vector | undefined): void {
    const { extender } = this;
    const { shapes, store } = this.parts;
    extender.hold(rows, truths);
    for (let [from, singly] = [0, 0]; from < rows.length;) {
      const index = extender.run(from);
      if (index === rows.length) return;
      const own = store.schemas.of(rows[index]);
      if (!extender.takes(own) && this.isAlwaysTaken.get(own.id)) {
        extender.learn(own, shapes.of(own.id).schema);
        from = index;
      } else {
        singly = index === from ? singly * 2 + 1 : 1;
        this.processEach(rows, index, (from = Math.min(index + singly, rows.length)), truths);
      }
    }
  }

  private processEach(rows: Int32Array, from: number, to: number, truths: Vector | undefined): void {
    for (let index = from; index < to; index++) {
      const row = rows[index];
      if (!this.isWanted(row)) continue;
      const problem = this.parts.scope.problemAt(index);
      if (problem) this.refuse(row, problem);
      else if (truths?.numbers[index] === 0) this.ledger.drop(row, "filtered");
      else this.emit(row, index);
    }
  }

  private emit(row: number, index: number): void {
    const { added, parts, spellings } = this;
    const { problem, schema } = parts.shapes.of(parts.store.arena.schemaIdOf(row));
    for (let place = 0; place < added.length; place++)
      spellings[place] = added[place].vector.spell(index, schema.codec);
    const result = added.length > 0 ? parts.store.extend(row, schema, spellings) : row;
    const obstacle = problem ?? parts.outputs?.problemOf(0, result);
    if (obstacle) this.refuse(row, obstacle);
    else {
      this.results.add(0, result);
      this.ledger.used++;
    }
  }

  private refuse(row: number, problem: Problem): void {
    this.ledger.refuse();
    this.parts.refuse(row, problem);
  }
}
