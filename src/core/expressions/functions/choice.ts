// Each evaluates an argument only in the rows that need it, so the others can earn no warning.
import type { Compiler } from "../compile.js";
import type { Expression } from "../parse.js";
import { DATES } from "../scope.js";
import { Selector } from "../selector.js";
import type { Evaluate } from "../vector.js";
import type { FunctionTable } from "./definition.js";

function compileIf([condition, ...choices]: Expression[], compiler: Compiler): Evaluate {
  const test = compiler.test(condition);
  const evaluators = choices.map((choice) => compiler.value(choice, DATES));
  const out = compiler.vector();
  const selector = new Selector(out.memory);
  return (rows) => {
    const truths = test(rows);
    evaluators.forEach((evaluate, place) => {
      const chosen = selector.where(truths, place === 0, rows);
      const found = evaluate(chosen);
      for (let at = 0; at < chosen.length; at++) out.copy(chosen[at], found);
    });
    return out;
  };
}

function compileCoalesce(operands: Expression[], compiler: Compiler): Evaluate {
  const evaluators = operands.map((operand) => compiler.value(operand, DATES));
  const out = compiler.vector();
  return (rows) => {
    for (const evaluate of evaluators) {
      const found = evaluate(rows);
      for (let at = 0; at < rows.length; at++) out.copy(rows[at], found);
      rows = rows.filter((index) => found.isEmptyAt(index));
    }
    return out;
  };
}

export const CHOICE_FUNCTIONS: FunctionTable = {
  if: {
    parameters: ["condition", "a", "b"],
    help: "a where the condition is true, and otherwise b",
    passesOn: true,
    compile: compileIf,
  },
  coalesce: {
    parameters: ["a", "b", "…"],
    help: "the first that is not missing",
    passesOn: true,
    compile: compileCoalesce,
  },
};
