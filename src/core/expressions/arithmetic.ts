// Arithmetic is on doubles, but for times, which a double would round.
import { addExact, exactOf, spellExact } from "../numbers/exact.js";
import { POWERS_OF_TEN } from "../rows/values.js";
import { quoted } from "../words.js";
import type { Compiler } from "./compile.js";
import { DateArithmetic, isDate, whyNotCombined } from "./dates.js";
import { ADD, DIVIDE, MOST_SCALED, MULTIPLY, NEGATE, SUBTRACT } from "./layout.js";
import { type Expression, fieldsIn } from "./parse.js";
import { Scalar } from "./scalar.js";
import { DATES, DOUBLES } from "./scope.js";
import { type Evaluate, reachOf, type Selection, Tag, type Vector } from "./vector.js";

const OPERATIONS: Record<string, number> = { "+": ADD, "-": SUBTRACT, "*": MULTIPLY, "/": DIVIDE };
/** Two numbers from here on may be times since 1970, whatever their fields are called. */
const LEAST_EPOCH = 946_684_800;

export function isArithmetic(operator: string): boolean {
  return operator === "%" || Object.hasOwn(OPERATIONS, operator);
}

export function compileArithmetic(operator: string, operands: Expression[], compiler: Compiler): Evaluate {
  if (operands.length === 1)
    return operator === "-" ? compileUnary(NEGATE, operands[0], compiler) : mapNumbers(operands, compiler, (x) => x);
  if (operator === "%") return mapNumbers(operands, compiler, (a, b) => a % b);
  const operation = OPERATIONS[operator];
  const mayBeTimes = operator === "-" || operator === "+";
  const [left, right] = operands.map((side) =>
    mayBeTimes ? compiler.value(side, DATES) : compiler.number(side, DOUBLES),
  );
  const mend = mayBeTimes ? timeArithmetic(operator, operands, compiler) : undefined;
  const out = compiler.vector();
  return (rows) => {
    const first = left(rows);
    const second = right(rows);
    out.calculate(operation, first, second, rows);
    mend?.(first, second, rows, out);
    return out;
  };
}

/** One of the kernel's operations. */
export function compileUnary(operation: number, operand: Expression, compiler: Compiler): Evaluate {
  const evaluate = compiler.number(operand, DOUBLES);
  const out = compiler.vector();
  return (rows) => {
    const found = evaluate(rows);
    return out.calculate(operation, found, found, rows);
  };
}

/** A function of one or two numbers that only JavaScript can work out. One is given twice. */
export function mapNumbers(
  operands: Expression[],
  compiler: Compiler,
  change: (a: number, b: number) => number,
): Evaluate {
  const left = compiler.number(operands[0], DOUBLES);
  const right = operands.length > 1 ? compiler.number(operands[1], DOUBLES) : undefined;
  const out = compiler.vector();
  return (rows) => {
    const first = left(rows);
    const second = right?.(rows) ?? first;
    // This is for the tags.
    const { numbers, tags } = out.calculate(ADD, first, second, rows);
    for (let at = 0; at < rows.length; at++) {
      const index = rows[at];
      if (tags[index] !== Tag.MISSING) numbers[index] = change(first.numbers[index], second.numbers[index]);
    }
    return out;
  };
}

/** Returns the way to redo the results whose operands are times or text. */
function timeArithmetic(operator: string, sides: Expression[], compiler: Compiler) {
  const isTime = sides.some((side) => compiler.isTime(side));
  const sign = operator === "-" ? -1 : 1;
  const lengthAt = sides.findLastIndex((side, place) => compiler.isLength(side) && (place === 1 || sign > 0));
  const isExact = sign < 0 || lengthAt >= 0;
  const dates = new DateArithmetic(compiler.scope.scale);
  const areConstant = sides.map((side) => fieldsIn(side).length === 0);
  const warnOfWord = (place: number, found: Vector, index: number): void => {
    if (!areConstant[place]) compiler.warnOfText(sides[place], found, index);
    else if (!found.isSkippedAt(index)) {
      // A warning needs a field for its line.
      compiler.warn(sides[1 - place], index, () => ({
        cause: `${quoted(found.textAt(index))} is neither a number nor a date, so it counts as empty`,
      }));
    }
  };
  // By which sides are dates. A field gets only one warning, and to word one costs as much as dozens of rows.
  const explained = new Set<number>();
  const explain = (first: Vector, second: Vector, index: number): void => {
    const dateSides = Number(hasDate(first, index)) * 2 + Number(hasDate(second, index));
    if (explained.has(dateSides) || first.tags[index] === Tag.MISSING || second.tags[index] === Tag.MISSING) return;
    const [one, other] = [first.valueAt(index), second.valueAt(index)];
    const blamed = sides[Number(!isDate(one) || sides[0].kind === "text")];
    const problem = whyNotCombined(one, other, sign, compiler.isTime(blamed));
    if (problem) {
      if (compiler.warn(blamed, index, () => problem)) explained.add(dateSides);
    } else if (isDate(other)) {
      compiler.warnOfText(sides[0], first, index);
      compiler.warnOfText(sides[1], second, index);
      explained.add(dateSides);
    }
  };
  return (first: Vector, second: Vector, rows: Selection, out: Vector) => {
    if (!isTime && arePlain(first, second, reachOf(rows), isExact)) return;
    for (let at = 0; at < rows.length; at++) {
      const index = rows[at];
      const areDates = hasDate(first, index) && (lengthAt >= 0 || hasDate(second, index));
      if (areDates || !first.isNumericAt(index) || !second.isNumericAt(index)) {
        const isFirstWord = isWord(first, index);
        const isSecondWord = isWord(second, index);
        if (isFirstWord) warnOfWord(0, first, index);
        if (isSecondWord) warnOfWord(1, second, index);
        if (!isFirstWord && !isSecondWord && (hasDate(first, index) || hasDate(second, index))) {
          if (dates.combine(first, second, index, sign, out)) continue;
          explain(first, second, index);
        }
        out.tags[index] = Tag.MISSING;
        continue;
      }
      // A date that spells a number has only now been given its double.
      const number = (out.numbers[index] = first.numbers[index] + sign * second.numbers[index]);
      const areTimes = isTime || (isEpoch(first, index) && (lengthAt === 1 || isEpoch(second, index)));
      if (areTimes && isExact && Number.isFinite(number)) addExactly(first, second, sign, index, out, lengthAt >= 0);
    }
  };
}

function arePlain(first: Vector, second: Vector, count: number, isExact: boolean): boolean {
  const mayBeEpoch = isExact && first.memory.kernel.reaches(first.address, count, LEAST_EPOCH) !== 0;
  const hasValues = (side: Vector) => side.has(Tag.OTHER, 0, count) || side.has(Tag.TEXT, 0, count, Tag.DATE);
  return !mayBeEpoch && !hasValues(first) && !hasValues(second);
}

/** Whether it is a text that is neither a number nor a date. */
function isWord(vector: Vector, index: number): boolean {
  const tag = vector.tags[index];
  if (tag === Tag.TEXT && vector.isPlainAt(index)) return true;
  return (tag === Tag.TEXT || tag === Tag.OTHER) && !vector.dateAt(index) && !vector.isNumericAt(index);
}

function hasDate({ tags, values }: Vector, index: number): boolean {
  return tags[index] === Tag.DATE || (tags[index] === Tag.OTHER && values[index].date !== undefined);
}

function isEpoch({ numbers, tags }: Vector, index: number): boolean {
  return numbers[index] >= LEAST_EPOCH && tags[index] !== Tag.COMPUTED;
}

/** A time that is moved keeps all its digits, and a length of time becomes a double. */
function addExactly(first: Vector, second: Vector, sign: number, index: number, out: Vector, isMoved: boolean): void {
  const places = Math.max(first.tags[index], second.tags[index]);
  const scale = places < Tag.COMPUTED ? POWERS_OF_TEN[places] : NaN;
  const a = Math.round(first.numbers[index] * scale);
  const b = Math.round(second.numbers[index] * scale);
  if (Math.abs(a) < MOST_SCALED && Math.abs(b) < MOST_SCALED) out.setNumber(index, (a + sign * b) / scale);
  else if (first.tags[index] !== Tag.BOOLEAN && second.tags[index] !== Tag.BOOLEAN) {
    if (out.memory.kernel.addDecimals(first.address, second.address, index, sign, Number(isMoved), out.address)) return;
    const digits = spellExact(addExact(exactOf(first.textAt(index)), exactOf(second.textAt(index)), sign));
    if (isMoved) out.put(index, Scalar.ofDigits(digits));
    else out.setNumber(index, Number(digits));
  }
}
