import { exactOf, roundDecimal, spellExact } from "../../numbers/exact.js";
import { numberIn } from "../../rows/values.js";
import { quoted } from "../../words.js";
import { compileUnary, mapNumbers } from "../arithmetic.js";
import type { Compiler } from "../compile.js";
import { ABSOLUTE, CEILING, FLOOR, ROOT } from "../layout.js";
import { leadingNumber } from "../leading-number.js";
import type { Expression } from "../parse.js";
import { rankOf, Scalar } from "../scalar.js";
import { DATES, DOUBLES, TEXTS } from "../scope.js";
import { type Evaluate, Tag } from "../vector.js";
import { byRow, type FunctionDefinition, type FunctionTable } from "./definition.js";

function ofKernel(help: string, operation: number): FunctionDefinition {
  return { parameters: ["x"], help, compile: ([x], compiler) => compileUnary(operation, x, compiler) };
}

function ofDoubles(parameters: string[], help: string, change: (a: number, b: number) => number): FunctionDefinition {
  return { parameters, help, compile: (operands, compiler) => mapNumbers(operands, compiler, change) };
}

function compileHypot(operands: Expression[], compiler: Compiler): Evaluate {
  const numbers = operands.map(() => NaN);
  const evaluators = operands.map((operand) => compiler.number(operand, DOUBLES));
  return byRow(compiler, evaluators, (args, index, out) => {
    for (let place = 0; place < args.length; place++) numbers[place] = args[place].numbers[index];
    out.setNumber(index, Math.hypot(...numbers));
  });
}

function compileRound(operands: Expression[], compiler: Compiler): Evaluate {
  if (operands.length === 1) return mapNumbers(operands, compiler, (x) => roundDecimal(x, 0));
  return mapNumbers(operands, compiler, (x, digits) => (Number.isInteger(digits) ? roundDecimal(x, digits) : NaN));
}

/** `sign` is 1 for the greatest. Dates will do, if all are dates. */
function extreme(help: string, sign: number): FunctionDefinition {
  const compile = (operands: Expression[], compiler: Compiler) => {
    const rival = new Scalar();
    return byRow(
      compiler,
      operands.map((operand) => compiler.value(operand, DATES)),
      (args, index, out) => {
        if (!args.every((arg) => arg.isNumericAt(index)) && !args.every((arg) => arg.dateAt(index))) {
          args.forEach((arg, place) => {
            compiler.warnOfText(operands[place], arg, index);
          });
          return;
        }
        if (args.some((arg) => arg.isSkippedAt(index))) return;
        let best = args[0];
        for (let place = 1; place < args.length; place++)
          if (rankOf(args[place], index, rival.standFor(best, index)) * sign > 0) best = args[place];
        out.copy(index, best);
      },
    );
  };
  return { parameters: ["a", "b", "…"], help, passesOn: true, compile };
}

function compileNumber([x]: Expression[], compiler: Compiler): Evaluate {
  return byRow(compiler, [compiler.value(x, TEXTS)], ([found], index, out) => {
    if (out.memory.kernel.readLeading(found.address, index, out.address)) return;
    const text = found.tags[index] === Tag.BOOLEAN ? String(found.numbers[index]) : found.textAt(index);
    const start = found.isNumericAt(index) ? { digits: text, isCutShort: false } : leadingNumber(text);
    if (!start) return;
    const { digits } = start;
    if (start.isCutShort)
      compiler.warn(x, index, (subject) => ({
        cause: `${subject} is ${quoted(text)}, of which number() reads only ${digits}`,
      }));
    const number = numberIn(digits) as number;
    // The exact decimal is needed where a double would lose digits, and it makes a sum exact.
    if (found.tags[index] === Tag.COMPUTED || !Number.isFinite(number)) out.setNumber(index, number);
    else out.put(index, Scalar.ofDigits(spellExact(exactOf(digits))));
  });
}

export const NUMBER_FUNCTIONS: FunctionTable = {
  abs: ofKernel("x without its sign", ABSOLUTE),
  sqrt: ofKernel("the square root", ROOT),
  hypot: { parameters: ["a", "b", "…"], help: "the root of the sum of the squares", compile: compileHypot },
  pow: ofDoubles(["x", "y"], "x to the power of y", Math.pow),
  exp: ofDoubles(["x"], "e to the power of x", Math.exp),
  log: ofDoubles(["x"], "the natural logarithm", Math.log),
  sin: ofDoubles(["x"], "the sine of an angle in radians", Math.sin),
  cos: ofDoubles(["x"], "the cosine of an angle in radians", Math.cos),
  atan2: ofDoubles(["y", "x"], "the angle of a point, in radians", Math.atan2),
  floor: ofKernel("the whole number at or below x", FLOOR),
  ceil: ofKernel("the whole number at or above x", CEILING),
  round: {
    parameters: ["x", "digits?"],
    help: "x to this many decimals, or none, with halves away from zero",
    compile: compileRound,
  },
  min: extreme("the least of its arguments", -1),
  max: extreme("the greatest of its arguments", 1),
  number: {
    parameters: ["x"],
    help: "the number that a text starts with, thousands commas aside",
    compile: compileNumber,
  },
};
