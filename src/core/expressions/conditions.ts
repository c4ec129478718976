// The operations that give a boolean.
import type { Compiler } from "./compile.js";
import { whyNotCompared } from "./dates.js";
import type { Expression } from "./parse.js";
import { compareValues, Kind, type Value } from "./value.js";
import { type Evaluate, type Selection, Tag, type Vector } from "./vector.js";

/** Whether each comparison holds when the left is less, equal, greater, or has no order with the right. */
const COMPARISONS: Record<string, boolean[]> = {
  "==": [false, true, false, false],
  "!=": [true, false, true, true],
  "<": [true, false, false, false],
  "<=": [true, true, false, false],
  ">": [false, false, true, false],
  ">=": [false, true, true, false],
};

export function compileCondition(operator: string, operands: Expression[], compiler: Compiler): Evaluate {
  if (operator === "in") return compileMembership(operands, compiler);
  if (operator in COMPARISONS) return compileComparison(COMPARISONS[operator], operands, compiler);
  const [left, right] = operands.map((operand) => compiler.test(operand));
  const out = compiler.vector();
  if (operator === "!") {
    return (rows) => {
      const { numbers } = left(rows);
      for (let at = 0; at < rows.length; at++) out.setBoolean(rows[at], numbers[rows[at]] === 0);
      return out;
    };
  }
  const room = new Int32Array(out.tags.length);
  return (rows) => {
    const open = rowsWhere(left(rows), operator === "&&", rows, room);
    const { numbers } = right(open);
    for (let at = 0; at < rows.length; at++) out.setBoolean(rows[at], operator === "||");
    for (let at = 0; at < open.length; at++) out.numbers[open[at]] = numbers[open[at]];
    return out;
  };
}

/** The rows in which a test came out so. They are listed in `room`. */
export function rowsWhere({ numbers }: Vector, truth: boolean, rows: Selection, room: Int32Array): Selection {
  const wanted = Number(truth);
  let count = 0;
  for (let at = 0; at < rows.length; at++) if (numbers[rows[at]] === wanted) room[count++] = rows[at];
  return room.subarray(0, count);
}

export function compileMatch(pattern: RegExp, evaluate: Evaluate, out: Vector): Evaluate {
  return (rows) => {
    const found = evaluate(rows);
    for (const index of rows) out.setBoolean(index, !found.isEmptyAt(index) && pattern.test(found.textAt(index)));
    return out;
  };
}

function compileComparison(
  [less, equal, greater, unordered]: boolean[],
  sides: Expression[],
  compiler: Compiler,
): Evaluate {
  const isNullTest = less === greater && sides.some(isNull);
  const [left, right] = sides.map((side) =>
    side.kind === "field" ? compiler.scope.field(side.name, isNullTest) : compiler.value(side),
  );
  const out = compiler.vector();
  let hasMetDates = false;
  const holds = (first: Vector, second: Vector, index: number) => {
    const [one, other] = [first.valueAt(index), second.valueAt(index)];
    if (isNullTest) return (one.kind === other.kind) === equal;
    if (one.kind === Kind.MISSING || other.kind === Kind.MISSING) return false;
    if (!hasMetDates && one.date && other.date) {
      hasMetDates = true;
      const problem = whyNotCompared(one, other, compiler.scope.scale);
      if (problem) compiler.warn(sides[Number(sides[0].kind === "text")], index, () => problem);
    }
    const order = compareValues(one, other);
    if (!Number.isNaN(order)) return order < 0 ? less : order > 0 ? greater : equal;
    if (wantsNumber(one, other, less !== greater)) {
      compiler.warnOfText(sides[0], first, index, "it is neither below nor above one");
      compiler.warnOfText(sides[1], second, index, "it is neither below nor above one");
    }
    return unordered;
  };
  return (rows) => {
    const [first, second] = [left(rows), right(rows)];
    for (let at = 0; at < rows.length; at++) {
      const index = rows[at];
      const one = first.numbers[index];
      const other = second.numbers[index];
      if (first.tags[index] > Tag.COMPUTED || second.tags[index] > Tag.COMPUTED)
        out.setBoolean(index, holds(first, second, index));
      else out.setBoolean(index, one < other ? less : one > other ? greater : one === other ? equal : unordered);
    }
    return out;
  };
}

function compileMembership([subject, ...members]: Expression[], compiler: Compiler): Evaluate {
  const evaluate = compiler.value(subject);
  const evaluators = members.map((member) => compiler.value(member));
  const hasNull = members.some(isNull);
  const out = compiler.vector();
  return (rows) => {
    const found = evaluate(rows);
    const lists = evaluators.map((member) => member(rows));
    for (const index of rows) {
      const value = found.valueAt(index);
      const isSame = (list: Vector) =>
        list.tags[index] !== Tag.MISSING && compareValues(value, list.valueAt(index)) === 0;
      out.setBoolean(index, value.kind === Kind.MISSING ? hasNull : lists.some(isSame));
    }
    return out;
  };
}

function isNull(node: Expression): boolean {
  return node.kind === "constant" && node.value === null;
}

/** Asking whether a word equals a number is no mistake, but asking it of `120 W` is. */
function wantsNumber(one: Value, other: Value, asksOrder: boolean): boolean {
  if (one.kind !== Kind.NUMBER && other.kind !== Kind.NUMBER) return false;
  return asksOrder || /^\s*[-+.]?\d/.test(one.kind === Kind.TEXT ? one.text : other.text);
}
