// The operations that give a boolean.
import type { Compiler } from "./compile.js";
import { whyNotCompared } from "./dates.js";
import { AND, EQUAL, GREATER, IS_ABOVE, IS_BELOW, IS_SAME_TEXT, LESS, NOT, OR, UNORDERED } from "./layout.js";
import type { Expression } from "./parse.js";
import { DATES, PICKS, TEXTS } from "./scope.js";
import { Selector } from "./selector.js";
import { TextSearch } from "./text-search.js";
import { areAlike, compareLetters, compareValues, Kind, orderInTime, type Value } from "./value.js";
import { type Evaluate, reachOf, Tag, type Vector } from "./vector.js";

/** The outcomes for which each comparison holds. */
const COMPARISONS: Record<string, number> = {
  "==": EQUAL,
  "!=": LESS | GREATER | UNORDERED,
  "<": LESS,
  "<=": LESS | EQUAL,
  ">": GREATER,
  ">=": GREATER | EQUAL,
};

export function compileCondition(operator: string, operands: Expression[], compiler: Compiler): Evaluate {
  if (operator === "in") return compileMembership(operands, compiler);
  if (/^[=!]=$/.test(operator) && operands.some(isNull)) return compileNullTest(operator === "==", operands, compiler);
  if (operator in COMPARISONS) return compileComparison(COMPARISONS[operator], operands, compiler);
  const [left, right] = operands.map((operand) => compiler.test(operand));
  const out = compiler.pool.forTruths();
  if (operator === "!") {
    return (rows) => {
      const truths = left(rows);
      return out.calculate(NOT, truths, truths, rows);
    };
  }
  const operation = operator === "&&" ? AND : OR;
  const open = new Selector(out.memory);
  return (rows) => {
    const truths = left(rows);
    return out.calculate(operation, truths, right(open.where(truths, operation === AND, rows)), rows);
  };
}

function compileNullTest(wantsNull: boolean, sides: Expression[], compiler: Compiler): Evaluate {
  const evaluate = compiler.value(sides[Number(isNull(sides[0]))], { ...PICKS, isOnlySought: true });
  const out = compiler.pool.forTruths();
  return (rows) => {
    const { tags } = evaluate(rows);
    for (let at = 0; at < rows.length; at++) out.setBoolean(rows[at], (tags[rows[at]] === Tag.MISSING) === wantsNull);
    return out;
  };
}

function compileComparison(holds: number, sides: Expression[], compiler: Compiler): Evaluate {
  const asksOrder = Boolean(holds & LESS) !== Boolean(holds & GREATER);
  const textSide = sides.findLastIndex((side) => side.kind === "text");
  // Of the outcomes, one decides: the comparison holds for that alone, or for all others.
  const decisive = !asksOrder ? EQUAL : holds === LESS || holds === (GREATER | EQUAL) ? LESS : GREATER;
  const way = decisive === EQUAL ? IS_SAME_TEXT : (decisive === LESS) === (textSide === 1) ? IS_BELOW : IS_ABOVE;
  const search = textSide < 0 ? undefined : searchFor([sides[textSide]], compiler, way);
  const mayBeDates = sides.every((side) => compiler.constantOf(side)?.date ?? !compiler.constantOf(side));
  const [left, right] = sides.map((side) => compiler.value(side, mayBeDates ? DATES : TEXTS));
  const compare = valueComparison(asksOrder, sides, compiler);
  const out = compiler.pool.forTruths();
  return (rows) => {
    const first = left(rows);
    const second = right(rows);
    const count = reachOf(rows);
    if (!out.memory.kernel.compare(holds, first.address, second.address, count, out.address)) return out;
    search?.run(textSide === 0 ? second : first, count, holds === decisive, out);
    out.forEachUnread(rows, (index) => {
      out.setBoolean(index, (holds & compare(first, second, index)) !== 0);
    });
    return out;
  };
}

/** Returns the way to compare entries that are not missing, and not just two doubles. */
function valueComparison(asksOrder: boolean, sides: Expression[], compiler: Compiler) {
  let hasWarned = false;
  const isKnownMisuse = (side: Expression, text: Vector, number: Vector, index: number) =>
    text.tags[index] === Tag.TEXT && number.tags[index] <= Tag.COMPUTED && compiler.hasWarnedOfText(side);
  return (first: Vector, second: Vector, index: number): number => {
    const match = asksOrder ? 0 : first.matchTexts(index, second, index);
    if (match) return match;
    if (isKnownMisuse(sides[0], first, second, index) || isKnownMisuse(sides[1], second, first, index))
      return UNORDERED;
    const date = first.tags[index] === Tag.DATE || second.tags[index] === Tag.DATE ? first.dateAt(index) : undefined;
    const otherDate = date && second.dateAt(index);
    const areTexts = hasWarned && otherDate && !first.isNumericAt(index) && !second.isNumericAt(index);
    if (otherDate && (areTexts || areAlike(date, otherDate)))
      return outcomeOf(orderInTime(date, otherDate) ?? compareLetters(first.textAt(index), second.textAt(index)));
    const one = first.valueAt(index);
    const other = second.valueAt(index);
    const problem = hasWarned ? undefined : whyNotCompared(one, other, compiler.scope.scale);
    if (problem) compiler.warn(sides[Number(sides[0].kind === "text")], index, () => problem, "dates");
    hasWarned ||= problem !== undefined;
    const order = compareValues(one, other);
    if (!Number.isNaN(order)) return outcomeOf(order);
    if (wantsNumber(one, other, asksOrder)) {
      compiler.warnOfText(sides[0], first, index, "it is neither below nor above one");
      compiler.warnOfText(sides[1], second, index, "it is neither below nor above one");
    }
    return UNORDERED;
  };
}

function outcomeOf(order: number): number {
  return order < 0 ? LESS : order > 0 ? GREATER : EQUAL;
}

function compileMembership([subject, ...members]: Expression[], compiler: Compiler): Evaluate {
  const search = searchFor(members, compiler);
  const evaluate = compiler.value(subject, search ? TEXTS : {});
  // A list may be long, and a vector for each constant would be large.
  const constants = members.flatMap((member) => compiler.constantOf(member)?.toValue() ?? []);
  const evaluators = members.flatMap((member) => (compiler.constantOf(member) ? [] : compiler.value(member)));
  const hasNull = members.some(isNull);
  const out = compiler.pool.forTruths();
  return (rows) => {
    const found = evaluate(rows);
    const lists = evaluators.map((member) => member(rows));
    out.tags.fill(Tag.UNREAD, 0, reachOf(rows));
    search?.run(found, reachOf(rows), true, out);
    out.forEachUnread(rows, (index) => {
      const value = found.valueAt(index);
      const isSame = (list: Vector) =>
        list.tags[index] !== Tag.MISSING && compareValues(value, list.valueAt(index)) === 0;
      const isListed = (other: Value) => other.kind !== Kind.MISSING && compareValues(value, other) === 0;
      out.setBoolean(index, value.kind === Kind.MISSING ? hasNull : constants.some(isListed) || lists.some(isSame));
    });
    return out;
  };
}

/** If these are all constant texts that are no dates, and so go by their letters. */
function searchFor(nodes: Expression[], compiler: Compiler, way = IS_SAME_TEXT): TextSearch | undefined {
  const texts = nodes.flatMap((node) => (node.kind === "text" && !compiler.constantOf(node)?.date ? node.text : []));
  // From the surrogates on, UTF-8 has another order than UTF-16.
  if (way !== IS_SAME_TEXT && /[\ud800-\uffff]/.test(texts[0])) return undefined;
  return texts.length === nodes.length ? new TextSearch(compiler.scope.memory, way, texts) : undefined;
}

function isNull(node: Expression): boolean {
  return node.kind === "constant" && node.value === null;
}

/** Asking whether a word equals a number is no mistake, but asking it of `120 W` is. */
function wantsNumber(one: Value, other: Value, asksOrder: boolean): boolean {
  if (one.kind !== Kind.NUMBER && other.kind !== Kind.NUMBER) return false;
  return asksOrder || /^\s*[-+.]?\d/.test(one.kind === Kind.TEXT ? one.text : other.text);
}
