import { quoted } from "../words.js";
import type { Expression } from "./parse.js";
import { compareValues, Kind, MISSING, Value } from "./value.js";

/** Gives the value for the rows in hand. The result lasts until the next call. */
export type Evaluate = () => Value;
export type Test = () => boolean;

/** A field that is read as a boolean holds something else. */
export class NotBoolean extends Error {}

const ARITHMETIC: Record<string, ((left: number, right: number) => number) | undefined> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  "%": (left, right) => left % right,
};

/** Whether each comparison holds when the left is less, equal, greater, or has no order with the right. */
const COMPARISONS: Record<string, boolean[] | undefined> = {
  "==": [false, true, false, false],
  "!=": [true, false, true, true],
  "<": [true, false, false, false],
  "<=": [true, true, false, false],
  ">": [false, false, true, false],
  ">=": [false, true, true, false],
};

/**
 * Builds closures, so an expression is never run as JavaScript. `field` gives the reader of a field, and is told if it
 * matters only whether the field is there.
 */
export function compileTest(expression: Expression, field: (name: string, isOnlySought?: boolean) => Evaluate): Test {
  function test(node: Expression): Test {
    if (node.kind === "unary" && node.operator === "!") {
      const operand = test(node.operand);
      return () => !operand();
    }
    if (node.kind === "binary" && !ARITHMETIC[node.operator]) {
      if (COMPARISONS[node.operator]) return comparison(node);
      const [left, right] = [test(node.left), test(node.right)];
      return node.operator === "&&" ? () => left() && right() : () => left() || right();
    }
    const evaluate = value(node);
    const subject = node.kind === "field" ? node.name : "a calculation";
    return () => {
      const { number, text, truth } = evaluate();
      if (truth === undefined)
        throw new NotBoolean(`${subject} is ${quoted(text || String(number))}, which is not a boolean`);
      return truth;
    };
  }

  function comparison(node: Extract<Expression, { kind: "binary" }>): Test {
    const [less, equal, greater, unordered] = COMPARISONS[node.operator] as boolean[];
    const sides = [node.left, node.right];
    const isNullTest = less === greater && sides.some((side) => side.kind === "constant" && side.value === null);
    const [left, right] = sides.map((side) => (side.kind === "field" ? field(side.name, isNullTest) : value(side)));
    if (isNullTest) return () => (left().kind === right().kind) === equal;
    return () => {
      const first = left();
      const second = right();
      if (first.kind === Kind.MISSING || second.kind === Kind.MISSING) return false;
      const order = compareValues(first, second);
      return order < 0 ? less : order > 0 ? greater : order === 0 ? equal : unordered;
    };
  }

  function value(node: Expression): Evaluate {
    if (node.kind === "field") return field(node.name);
    const constant = constantOf(node);
    if (constant) return () => constant;
    const result = new Value();
    if (node.kind === "unary" && node.operator !== "!") {
      const operand = value(node.operand);
      const { operator } = node;
      return () => {
        const { isNumeric, number } = operand();
        return isNumeric
          ? result.setNumber(operator === "abs" ? Math.abs(number) : operator === "-" ? -number : number)
          : MISSING;
      };
    }
    const calculate = node.kind === "binary" && ARITHMETIC[node.operator];
    if (calculate) {
      const [left, right] = [value(node.left), value(node.right)];
      return () => {
        const first = left();
        const second = right();
        return first.isNumeric && second.isNumeric ? result.setNumber(calculate(first.number, second.number)) : MISSING;
      };
    }
    const holds = test(node);
    return () => result.setBoolean(holds());
  }

  return test(expression);
}

function constantOf(node: Expression): Value | undefined {
  if (node.kind === "text") return Value.ofText(node.text);
  if (node.kind === "constant") return node.value === null ? MISSING : new Value().setBoolean(node.value);
  // A negative literal keeps its digits, as it would not if it were calculated.
  const isNegated = node.kind === "unary" && node.operator === "-";
  const literal = isNegated ? node.operand : node;
  if (literal.kind !== "number") return undefined;
  const digits = (isNegated ? "-" : "") + literal.text;
  return new Value().setNumber(Number(digits), /^[\d.]{1,15}$/.test(literal.text) ? "" : digits);
}
