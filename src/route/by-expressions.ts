import { UsageError } from "../errors.js";
import { compileTest, type Evaluate, type Test } from "../expressions/compile.js";
import { parseRoutes } from "../expressions/routes.js";
import { MISSING } from "../expressions/value.js";
import { namesOf } from "../ports/message.js";
import type { WiringContext } from "../ports/wiring.js";
import { NO_CELL } from "../rows/fields.js";
import { shapeIdOf } from "../rows/row.js";
import { ShapeCache, type Shapes } from "../rows/shapes.js";
import { didYouMean, list, quoted } from "../words.js";
import type { Chooser } from "./chooser.js";
import { Operand, type Place, placeOf } from "./operand.js";

/** An input in which a name may be found, and what it is called there. Each input is the port of its number. */
interface Source {
  input: number;
  path: string;
}

/** A row goes to each output whose expression is true of it and its controls. */
export class ByExpressions implements Chooser {
  private readonly tests: Test[];
  private readonly notSeen = new Set<string>();
  private readonly asObjects = new Set<string>();
  private set: Int32Array = new Int32Array(0);
  private base = 0;

  constructor(
    private readonly context: WiringContext,
    private readonly shapes: Shapes,
  ) {
    const routes = parseRoutes(context.plan.options.route);
    this.tests = routes.map(({ expression }) =>
      compileTest(expression, (name, isOnlySought) => this.readerOf(name, isOnlySought)),
    );
  }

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

  private readerOf(name: string, isOnlySought = false): Evaluate {
    const { shapes } = this;
    const sources = this.sourcesOf(name);
    const operand = new Operand();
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
