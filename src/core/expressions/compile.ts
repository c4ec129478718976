import { quoted } from "../words.js";
import type { Expression } from "./parse.js";
import { compareValues, type DateReader, Kind, leadingNumber, MISSING, Value } from "./value.js";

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

/** What an expression can ask of the rows in hand. */
export interface Scope {
  /** The reader of a field. It is told if it matters only whether the field is there. */
  field(name: string, isOnlySought?: boolean): Evaluate;
  readDate: DateReader;
  /** Hears of a field that held this text where a number was wanted. */
  notNumber(name: string, text: string): void;
}

/** Builds closures, so an expression is never run as JavaScript. */
export function compileTest(expression: Expression, scope: Scope): Test {
  function isNumeric(found: Value, node: Expression): boolean {
    if (found.kind === Kind.TEXT && !found.isNumeric && node.kind === "field") scope.notNumber(node.name, found.text);
    return found.isNumeric;
  }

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
    const [left, right] = sides.map((side) =>
      side.kind === "field" ? scope.field(side.name, isNullTest) : value(side),
    );
    if (isNullTest) return () => (left().kind === right().kind) === equal;
    return () => {
      const first = left();
      const second = right();
      if (first.kind === Kind.MISSING || second.kind === Kind.MISSING) return false;
      const order = compareValues(first, second);
      if (
        Number.isNaN(order) &&
        (first.kind === Kind.NUMBER || second.kind === Kind.NUMBER) &&
        (less !== greater || /^\s*[-+.]?\d/.test(first.kind === Kind.TEXT ? first.text : second.text))
      ) {
        isNumeric(first, node.left);
        isNumeric(second, node.right);
      }
      return order < 0 ? less : order > 0 ? greater : order === 0 ? equal : unordered;
    };
  }

  function value(node: Expression): Evaluate {
    if (node.kind === "field") return scope.field(node.name);
    const constant = constantOf(node, scope.readDate);
    if (constant) return () => constant;
    const result = new Value();
    if (node.kind === "unary" && node.operator !== "!") {
      const operand = value(node.operand);
      const { operator } = node;
      if (operator === "number") {
        return () => {
          const found = operand();
          if (found.isNumeric) return result.setNumber(found.number, found.text);
          const digits = leadingNumber(found.text);
          return digits === undefined ? MISSING : result.setNumber(Number(digits), digits);
        };
      }
      return () => {
        const found = operand();
        const { number } = found;
        return isNumeric(found, node.operand)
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
        return isNumeric(first, node.left) && isNumeric(second, node.right)
          ? result.setNumber(calculate(first.number, second.number))
          : MISSING;
      };
    }
    const holds = test(node);
    return () => result.setBoolean(holds());
  }

  return test(expression);
}

function constantOf(node: Expression, readDate: DateReader): Value | undefined {
  if (node.kind === "text") return Value.ofText(node.text, readDate);
  if (node.kind === "constant") return node.value === null ? MISSING : new Value().setBoolean(node.value);
  // A negative literal keeps its digits, as it would not if it were calculated.
  const isNegated = node.kind === "unary" && node.operator === "-";
  const literal = isNegated ? node.operand : node;
  if (literal.kind !== "number") return undefined;
  const digits = (isNegated ? "-" : "") + literal.text;
  return new Value().setNumber(Number(digits), /^[\d.]{1,15}$/.test(literal.text) ? "" : digits);
}
