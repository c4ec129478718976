// Random expressions. Each has its `text`, and a twin `at(rows)` that gives its value in the last of one key's rows,
// and looks back through the others where the real thing would remember.
import fc from "fast-check";
import { decimalOf, doubleOf, ONE } from "./decimals.js";
import * as values from "./values.js";

const { countsAsNumber, decimalIn, extremeOf, isEmpty, numberOf, order, textOf, valueOf } = values;
const LEAST_EPOCH = 946_684_800;
const PASSING_ON = /^(if|coalesce|prev|fill|(moving_)?(min|max))$/;

const node = (text, at) => ({ text, at, [fc.toStringMethod]: () => text });
const field = (name) => ({ ...node(name, (rows) => rows.at(-1).values[name]), isTime: name === "time" });
const literal = (text) => node(text, () => (text.startsWith("'") ? valueOf(text.slice(1, -1), true) : valueOf(text)));
const call = (name, operands, at) => ({
  ...node(`${name}(${operands.map(({ text }) => text).join(", ")})`, at),
  isTime: PASSING_ON.test(name) && operands.some(({ isTime }) => isTime),
});
const infix = (left, sign, right, at) => node(`(${left.text} ${sign} ${right.text})`, at);
const from = (make, ...parts) => fc.tuple(...parts).map((chosen) => make(...chosen));
const entryOf = (table) => fc.constantFrom(...Object.entries(table));

/** Missing wherever an operand is no number. */
const ofNumbers = (operands, compute) => (rows) => {
  const found = operands.map(({ at }) => at(rows));
  const numbers = found.map(numberOf);
  return numbers.includes(undefined) ? undefined : compute(numbers, found, operands);
};

/** It is exact for the input's time, and for two numbers that could be times. */
function subtract([a, b], found, operands) {
  const areTimes = operands.some(({ isTime }) => isTime) || found.every((value) => value.number >= LEAST_EPOCH);
  return areTimes && Number.isFinite(a - b) ? doubleOf(decimalIn(found[0]) - decimalIn(found[1])) : a - b;
}

function round(number, places) {
  if (!Number.isFinite(number)) return number;
  const unit = decimalOf(`1e${-places}`);
  // The zero that is added has no sign to pass on.
  return Math.sign(number) * doubleOf(((decimalOf(String(Math.abs(number))) + unit / 2n) / unit) * unit) + 0;
}

function leadingNumber(value) {
  const number = numberOf(value);
  if (value === undefined || typeof value === "number") return value;
  if (number !== undefined) return Number.isFinite(number) ? values.ofDecimal(decimalIn(value)) : number;
  return /^\d/.test(value.text) ? values.ofDecimal(BigInt(parseInt(value.text)) * ONE) : undefined;
}

const ARITHMETIC = {
  "+": ([a, b]) => a + b,
  "-": subtract,
  "*": ([a, b]) => a * b,
  "/": ([a, b]) => a / b,
  "%": ([a, b]) => a % b,
};
const COMPARISONS = {
  "==": (sign) => sign === 0,
  "!=": (sign) => sign !== 0,
  "<": (sign) => sign < 0,
  "<=": (sign) => sign <= 0,
  ">": (sign) => sign > 0,
  ">=": (sign) => sign >= 0,
};
const SEARCHES = { contains: "includes", starts_with: "startsWith", ends_with: "endsWith" };
const MOVING = {
  moving_sum: (found) => numberOf(values.sumOf(found)),
  moving_mean: values.meanOf,
  moving_min: (found) => extremeOf(found, -1),
  moving_max: (found) => extremeOf(found, 1),
};

const math = (name, ...operands) =>
  call(
    name,
    operands,
    ofNumbers(operands, (numbers) => Math[name](...numbers)),
  );
const arithmetic = (a, [sign, compute], b) => infix(a, sign, b, ofNumbers([a, b], compute));
const rounded = (x, places) =>
  node(
    `(round(${x.text}, ${places}) + 0)`,
    ofNumbers([x], ([number]) => round(number, places)),
  );
const extreme = ([name, sign], a, b) =>
  call(
    name,
    [a, b],
    ofNumbers([a, b], (_, found) => (found.every(countsAsNumber) ? extremeOf(found, sign) : undefined)),
  );
const choice = (test, a, b) => call("if", [test, a, b], (rows) => (test.at(rows) ? a : b).at(rows));
const coalesce = (a, b) => call("coalesce", [a, b], (rows) => (isEmpty(a.at(rows)) ? b : a).at(rows));
const upper = (x) =>
  call("upper", [x], (rows) => (x.at(rows)?.isText ? valueOf(x.at(rows).text.toUpperCase(), true) : x.at(rows)));

function comparison(a, [sign, holds], b) {
  return infix(a, sign, b, (rows) => {
    const found = [a.at(rows), b.at(rows)];
    return !found.includes(undefined) && holds(order(...found));
  });
}

const isAmong = (x, list) =>
  node(`(${x.text} in [${list.map(({ text }) => text).join()}])`, (rows) =>
    list.some((member) => comparison(x, ["==", COMPARISONS["=="]], member).at(rows)),
  );
const matches = (x, pattern) =>
  node(`(${x.text} =~ ${pattern})`, (rows) => !isEmpty(x.at(rows)) && pattern.test(textOf(x.at(rows))));
const search = ([name, method], x, part) =>
  node(
    `(${name}(${x.text}, '${part}') or false)`,
    (rows) => x.at(rows) !== undefined && textOf(x.at(rows))[method](part),
  );

/** The value that it had in each row so far. */
const history = (x, rows) => rows.map((_, index) => x.at(rows.slice(0, index + 1)));
const before = (x, rows) => (rows.length > 1 ? x.at(rows.slice(0, -1)) : undefined);
const ageOf = (rows, index) => rows.at(-1).tenths - rows[index].tenths;
const lengthOf = (tenths) => ({ text: String(tenths / 10) });

const prev = (x) => call("prev", [x], (rows) => before(x, rows));
const fill = (x) => call("fill", [x], (rows) => history(x, rows).findLast((value) => !isEmpty(value)));
const rose = (test) => call("rose", [test], (rows) => test.at(rows) && !before(test, rows));
const latch = (on, off) =>
  call("latch", [on, off], (rows) => history(on, rows).lastIndexOf(true) > history(off, rows).lastIndexOf(true));

function changed(x) {
  return call("changed", [x], (rows) => {
    const [now, then] = [x.at(rows), before(x, rows)];
    if (rows.length === 1 || now === undefined || then === undefined) return rows.length === 1 || now !== then;
    return order(now, then) !== 0 && textOf(now) !== textOf(then);
  });
}

function lasted(test, tenths) {
  return call("lasted", [test, lengthOf(tenths)], (rows) => {
    const since = history(test, rows).lastIndexOf(false) + 1;
    return since < rows.length && ageOf(rows, since) >= tenths;
  });
}

function moving([name, summarise], x, tenths) {
  return call(name, [x, lengthOf(tenths)], (rows) =>
    summarise(history(x, rows).filter((value, index) => ageOf(rows, index) < tenths && countsAsNumber(value))),
  );
}

const anyField = fc.constantFrom("x", "x", "y", "y", "time").map(field);
const anyLiteral = fc.constantFrom("0", "1", "2", "-3", "0.1", "1.50", "1e21", "9007199254740993").map(literal);
const anyText = fc.constantFrom("'abc'", "'007'", "'5'").map(literal);
const anyLength = fc.constantFrom(1, 5, 10, 25, 1000);
const isOn = node("(on or false)", (rows) => rows.at(-1).values.on?.text === "true");
const isMissing = (x) => node(`(${x.text} == null)`, (rows) => x.at(rows) === undefined);

/** Arbitrary expressions of at most this depth: any `value` or `test`, and those that remember at their top. */
export function expressionsOf(depth, remembers) {
  if (depth === 0) {
    const value = fc.oneof({ arbitrary: anyField, weight: 3 }, anyLiteral);
    return { value, test: fc.oneof(fc.constant(isOn), from(comparison, anyField, entryOf(COMPARISONS), value)) };
  }
  const { value, test } = expressionsOf(depth - 1, remembers);
  const rememberedValue = fc.oneof(from(prev, value), from(fill, value), {
    arbitrary: from(moving, entryOf(MOVING), anyField, anyLength),
    weight: 2,
  });
  const rememberedTest = fc.oneof(
    from(changed, fc.oneof(value, test)),
    from(rose, test),
    from(lasted, test, fc.oneof(anyLength, fc.constant(0))),
    from(latch, test, test),
  );
  const also = (arbitrary) => (remembers ? [{ arbitrary, weight: 8 }] : []);
  return {
    value: fc.oneof(...valuesFrom(value, test), ...also(rememberedValue)),
    test: fc.oneof(...testsFrom(value, test), ...also(rememberedTest)),
    rememberedValue,
    rememberedTest,
  };
}

function valuesFrom(value, test) {
  return [
    value,
    { arbitrary: from(arithmetic, value, entryOf(ARITHMETIC), value), weight: 4 },
    from(
      (x) =>
        node(
          `(-${x.text})`,
          ofNumbers([x], ([number]) => -number),
        ),
      anyField,
    ),
    from(math, fc.constantFrom("abs", "sqrt", "exp", "log", "sin", "cos", "floor", "ceil"), value),
    from(math, fc.constantFrom("hypot", "pow", "atan2"), value, value),
    from(rounded, value, fc.constantFrom(0, 1, 2, 2, 7, -1)),
    from(extreme, entryOf({ min: -1, max: 1 }), value, value),
    from((x) => call("number", [x], (rows) => leadingNumber(x.at(rows))), value),
    from(upper, anyField),
    { arbitrary: from(choice, test, value, value), weight: 2 },
    from(coalesce, value, value),
  ];
}

function testsFrom(value, test) {
  return [
    test,
    { arbitrary: from(comparison, value, entryOf(COMPARISONS), fc.oneof(value, value, anyText)), weight: 3 },
    { arbitrary: from((a, b) => infix(a, "and", b, (rows) => a.at(rows) && b.at(rows)), test, test), weight: 2 },
    { arbitrary: from((a, b) => infix(a, "or", b, (rows) => a.at(rows) || b.at(rows)), test, test), weight: 2 },
    from((a) => node(`(not ${a.text})`, (rows) => !a.at(rows)), test),
    from(isMissing, anyField),
    from(isAmong, value, fc.array(fc.oneof(anyLiteral, anyText), { minLength: 1, maxLength: 3 })),
    from(matches, value, fc.constantFrom(/^a/i, /0$/, /e/, /^-/)),
    from(search, entryOf(SEARCHES), value, fc.constantFrom("0", ".", "1", "bc")),
  ];
}

/** Its value in the row at this place, which sees the earlier rows of its own key. */
export function valueAt(expression, rows, index) {
  return expression.at(rows.slice(0, index + 1).filter(({ key }) => key === rows[index].key));
}
