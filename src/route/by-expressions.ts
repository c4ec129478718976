import { UsageError } from "../errors.js";
import { compileTest, type Evaluate, type Scope, type Test } from "../expressions/compile.js";
import { parseRoutes } from "../expressions/routes.js";
import { type DateReader, leadingNumber, MISSING } from "../expressions/value.js";
import { namesOf } from "../ports/message.js";
import type { WiringContext } from "../ports/wiring.js";
import { NO_CELL } from "../rows/fields.js";
import { shapeIdOf } from "../rows/row.js";
import { ShapeCache, type Shapes } from "../rows/shapes.js";
import { didYouMean, list, quoted } from "../words.js";
import type { Chooser } from "./chooser.js";
import { Operand, type Place, placeOf } from "./operand.js";
import type { DateOrder } from "../decode/dialect.js";
import type { InputAccounts } from "../report/input-accounts.js";
import { dateReaderFor } from "./dates.js";

/** An input in which a name may be found, and what it is called there. Each input is the port of its number. */
interface Source {
  input: number;
  path: string;
}

export interface ExpressionContext extends WiringContext {
  inputs: InputAccounts[];
  /** As found in each input's times. */
  dateOrders: (DateOrder | undefined)[];
}

/** A row goes to each output whose expression is true of it and its controls. */
export class ByExpressions implements Chooser {
  private readonly tests: Test[];
  private readonly notSeen = new Set<string>();
  private readonly asObjects = new Set<string>();
  private readonly asText = new Set<string>();
  private readonly sources = new Map<string, Source[]>();
  private set: Int32Array = new Int32Array(0);
  private base = 0;

  constructor(
    private readonly context: ExpressionContext,
    private readonly shapes: Shapes,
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
    return dateReaderFor(this.context.plan.inputs[input], this.context.dateOrders[input]);
  }

  private readonly warnOfText = (name: string, text: string): void => {
    if (this.asText.has(name) || this.asObjects.has(name)) return;
    this.asText.add(name);
    const [{ input }] = this.sources.get(name) as Source[];
    const spelt = /^[\p{L}_][\p{L}\p{N}_.]*$/u.test(name) ? name : `\`${name}\``;
    this.context.inputs[input].warn(`text in ${name}`, this.shapes.originOf(this.set[this.base + input]), {
      cause: `${name} is ${quoted(text)}, which is not a number, so it is neither below nor above one`,
      fix: leadingNumber(text) === undefined ? undefined : `number(${spelt}) reads it as ${leadingNumber(text)}.`,
    });
  };

  private readerOf(name: string, isOnlySought = false): Evaluate {
    const { shapes } = this;
    const sources = this.sourcesOf(name);
    this.sources.set(name, sources);
    const operand = new Operand(this.dateReaderOf(sources[0].input));
    const places = new ShapeCache<Place | false>(shapes, (id) => {
      const shape = shapes.get(id);
      const place = placeOf(shape, sources.find(({ input }) => input === shape.spec.input)?.path ?? name);
      if (place) this.notSeen.delete(name);
      if (place?.cell === NO_CELL && !isOnlySought) this.asObjects.add(name);
      return place ?? false;
    });
    return () => {
      for (let index = 0; index < sources.length; index++) {
        const row = this.set[this.base + sources[index].input];
        const place = places.get(shapeIdOf(row));
        if (place) return operand.read(row, place);
      }
      return MISSING;
    };
  }

  private sourcesOf(name: string): Source[] {
    const { plan, samples } = this.context;
    const literal = plan.inputs.map((_, input) => ({ input, path: name }));
    const prefixed = plan.inputs.flatMap((own, input) =>
      [own.name, own.port].flatMap((label) =>
        name.startsWith(`${label}.`) ? [{ input, path: name.slice(label.length + 1) }] : [],
      ),
    );
    const isInSample = ({ input, path }: Source) => samples[input] && placeOf(samples[input], path);
    const found = [literal, prefixed]
      .map((sources) => sources.filter(isInSample))
      .find((sources) => sources.length > 0);
    if (found && found.length > 1 && found[0].input !== found[1].input) {
      // Every input has a time and a key, so those names alone mean the data's.
      const data = samples[0];
      const isShared =
        data && [...data.timeCells, data.cellNamed(plan.options.by ?? "")].includes(data.cellNamed(name));
      if (isShared && found[0].input === 0) return [found[0]];
      const names = found.map(({ input }) => plan.inputs[input].name);
      throw new UsageError(
        `the field ${quoted(name)} is in ${names.join(" and in ")}`,
        `Say which, as in ${names[0]}.${name}.`,
      );
    }
    if (found) return [found[0]];
    // Later JSON records may have a field that the first lacks.
    const possible = (prefixed.length > 0 ? prefixed : literal).filter(({ input }) => samples[input]?.isJson !== false);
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
