// What a function gives the table of functions.
import type { Signature } from "../check.js";
import type { Compiler } from "../compile.js";
import type { Expression } from "../parse.js";
import { type Evaluate, Tag, type Vector } from "../vector.js";

export interface FunctionDefinition extends Signature {
  /** Whether its value is one of its arguments', so that a time stays a time. */
  passesOn?: boolean;
  compile(operands: Expression[], compiler: Compiler, name: string): Evaluate;
}

export type FunctionTable = Readonly<Record<string, FunctionDefinition>>;

/** A function that is worked out a row at a time, and is missing wherever an argument is. */
export function byRow(
  compiler: Compiler,
  evaluators: Evaluate[],
  compute: (args: Vector[], index: number, out: Vector) => void,
): Evaluate {
  const out = compiler.vector();
  return (rows) => {
    const args = evaluators.map((evaluate) => evaluate(rows));
    for (let at = 0; at < rows.length; at++) {
      const index = rows[at];
      let present = 0;
      while (present < args.length && args[present].tags[index] !== Tag.MISSING) present++;
      out.tags[index] = Tag.MISSING;
      if (present === args.length) compute(args, index, out);
    }
    return out;
  };
}
