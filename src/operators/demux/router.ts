import { MOST_PORTS } from "../../core/messages/messages.js";
import type { Problem } from "../../core/problem.js";
import type { Chooser } from "./chooser.js";
import { REFUSED, type RouteAll, type Router } from "./routing.js";

export interface RouterParts {
  chooser: Chooser;
  /** The output for what no other takes. */
  otherwise: number | undefined;
  /** Why an output cannot take a row, if there are any that might not. */
  outputProblem: ((output: number, row: number) => Problem | undefined) | undefined;
  /** Throws, unless bad rows are skipped. */
  refuse(row: number, problem: Problem): void;
}

export class RowRouter implements Router {
  readonly chosen = new Int32Array(MOST_PORTS + 1);
  readonly routeAll: RouteAll | undefined;

  constructor(private readonly parts: RouterParts) {
    const { chooser, otherwise, outputProblem } = parts;
    this.routeAll = otherwise === undefined && !outputProblem ? chooser.chooseAll : undefined;
  }

  prepare(sets: Int32Array, width: number): void {
    this.parts.chooser.prepare?.(sets, width);
  }

  candidates(): Int32Array | undefined {
    return this.parts.otherwise === undefined ? this.parts.chooser.candidates?.() : undefined;
  }

  soleRoute(): Int32Array | undefined {
    const { chooser, otherwise, outputProblem } = this.parts;
    return otherwise === undefined && !outputProblem ? chooser.soleRoute?.() : undefined;
  }

  route(set: Int32Array, base: number): number {
    const { chosen } = this;
    const { chooser, otherwise, outputProblem } = this.parts;
    let count = chooser.choose(set, base, chosen);
    if (typeof count !== "number") return this.refuse(set[base], count);
    if (count === 0 && otherwise !== undefined) chosen[count++] = otherwise;
    for (let index = 0; outputProblem && index < count; index++) {
      const problem = outputProblem(chosen[index], set[base]);
      if (problem) return this.refuse(set[base], problem);
    }
    return count;
  }

  private refuse(row: number, problem: Problem): number {
    this.parts.refuse(row, problem);
    return REFUSED;
  }
}
