import { UsageError } from "../../core/errors.js";
import { compileTest, type Evaluate, type Scope, type Test } from "../../core/expressions/compile.js";
import { type DateReader, leadingNumber, MISSING } from "../../core/expressions/value.js";
import { NO_CELL } from "../../core/rows/fields.js";
import { SchemaCache, type Schemas } from "../../core/rows/schemas.js";
import { didYouMean, list, quoted } from "../../core/words.js";
import { dateReaderFor } from "../../inputs/fields/dates.js";
import { type FieldPath, fieldPathOf, Operand } from "../../inputs/fields/operand.js";
import { keyCellsOf, namesOf } from "../../inputs/ports/projection.js";
import type { OperatorContext } from "../definition.js";
import type { Chooser } from "./chooser.js";
import type { DemuxValues } from "./options.js";
import { parseRoutes } from "./routes.js";

/** An input in which a name may be found, and what it is called there. Each input is the port of its number. */
interface FieldSource {
  input: number;
  path: string;
}

/** A row goes to each output whose expression is true of it and its controls. */
export class ByExpressions implements Chooser {
  private readonly tests: Test[];
  private readonly notSeen = new Set<string>();
  private readonly asObjects = new Set<string>();
  private readonly asText = new Set<string>();
  private readonly sources = new Map<string, FieldSource[]>();
  private set: Int32Array = new Int32Array(0);
  private base = 0;

  constructor(
    private readonly context: OperatorContext<DemuxValues>,
    private readonly schemas: Schemas,
  ) {
    const routes = parseRoutes(context.plan.options.route);
    const scope: Scope = {
      field: (name, isOnlySought) => this.readerOf(name, isOnlySought),
      readDate: this.dateReaderOf(0),
      notNumber: this.warnOfText,
    };
    this.tests = routes.map(({ expression }) => compileTest(expression, scope));
  }

  readonly streamsOf = (row: number): string[] => {
    const chosen = new Int32Array(this.tests.length);
    try {
      const count = this.choose(Int32Array.of(row), 0, chosen);
      if (count === 0 && this.context.plan.options.otherwise !== undefined) return ["otherwise"];
      return Array.from(chosen.subarray(0, count), String);
    } catch {
      // The row will be refused when it is routed.
      return [];
    }
  };

  choose(set: Int32Array, base: number, chosen: Int32Array): number {
    const { tests } = this;
    this.set = set;
    this.base = base;
    let count = 0;
    for (let output = 0; output < tests.length; output++) if (tests[output]()) chosen[count++] = output;
    return count;
  }

  unseen(): string[] {
    return [...this.notSeen];
  }

  objects(): string[] {
    return [...this.asObjects];
  }

  private dateReaderOf(input: number): DateReader {
    return dateReaderFor(this.context.plan.inputs[input], this.context.profiles[input].dateOrder);
  }

  private readonly warnOfText = (name: string, text: string): void => {
    if (this.asText.has(name) || this.asObjects.has(name)) return;
    this.asText.add(name);
    const [{ input }] = this.sources.get(name) as FieldSource[];
    const spelt = /^[\p{L}_][\p{L}\p{N}_.]*$/u.test(name) ? name : `\`${name}\``;
    this.context.accounts[input].warn(`text in ${name}`, this.schemas.originOf(this.set[this.base + input]), {
      cause: `${name} is ${quoted(text)}, which is not a number, so it is neither below nor above one`,
      fix: leadingNumber(text) === undefined ? undefined : `number(${spelt}) reads it as ${leadingNumber(text)}.`,
    });
  };

  private readerOf(name: string, isOnlySought = false): Evaluate {
    const { schemas } = this;
    const sources = this.sourcesOf(name);
    this.sources.set(name, sources);
    const operand = new Operand(schemas.arena, this.dateReaderOf(sources[0].input));
    const paths = new SchemaCache<FieldPath | false>(schemas, (id) => {
      const schema = schemas.get(id);
      const found = fieldPathOf(schema, sources.find(({ input }) => input === schema.spec.input)?.path ?? name);
      if (found) this.notSeen.delete(name);
      if (found?.cell === NO_CELL && !isOnlySought) this.asObjects.add(name);
      return found ?? false;
    });
    return () => {
      for (let index = 0; index < sources.length; index++) {
        const row = this.set[this.base + sources[index].input];
        const found = paths.get(schemas.arena.schemaIdOf(row));
        if (found) return operand.read(row, found);
      }
      return MISSING;
    };
  }

  private sourcesOf(name: string): FieldSource[] {
    const { plan, samples } = this.context;
    const literal = plan.inputs.map((_, input) => ({ input, path: name }));
    const prefixed = plan.inputs.flatMap((own, input) =>
      [own.name, own.port].flatMap((label) =>
        name.startsWith(`${label}.`) ? [{ input, path: name.slice(label.length + 1) }] : [],
      ),
    );
    const isInSample = ({ input, path }: FieldSource) => samples[input] && fieldPathOf(samples[input], path);
    const found = [literal, prefixed]
      .map((sources) => sources.filter(isInSample))
      .find((sources) => sources.length > 0);
    if (found && found.length > 1 && found[0].input !== found[1].input) {
      // Every input has a time and a key, so those names alone mean the data's.
      const data = samples[0];
      const isShared = data && [...data.timeCells, ...keyCellsOf(plan, data)].includes(data.cellNamed(name));
      if (isShared && found[0].input === 0) return [found[0]];
      const names = found.map(({ input }) => plan.inputs[input].name);
      throw new UsageError(
        `the field ${quoted(name)} is in ${names.join(" and in ")}`,
        `Say which, as in ${names[0]}.${name}.`,
      );
    }
    if (found) return [found[0]];
    // Later JSON records may have a field that the first lacks.
    const possible = (prefixed.length > 0 ? prefixed : literal).filter(({ input }) => !samples[input]?.isFixed);
    if (possible.length > 0) {
      this.notSeen.add(name);
      return possible;
    }
    const names = samples.flatMap((sample) => (sample ? namesOf(sample) : []));
    throw new UsageError(
      `no input has the field ${quoted(name)} that --route names`,
      `${didYouMean(name, names)}Put text in 'quotes'. The fields are: ${list(names)}.`,
    );
  }
}
