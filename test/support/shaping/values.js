// The values of the models. One is undefined if missing, a boolean, a double if computed, and otherwise as it was read.
import { binaryValueOf, decimalOf, doubleOf, spellDecimal, total } from "./decimals.js";

const NUMERIC = /^([+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?|NaN|-?Infinity)$/i;

/** A code like 007 is text that can serve as a number, and so is a number in a string of JSON. */
export function valueOf(text, isString = false) {
  if (text === "") return undefined;
  const number = NUMERIC.test(text) ? Number(text) : undefined;
  return { text, number, isText: isString || number === undefined || /^0\d/.test(text) };
}

export const ofDecimal = (decimal) => valueOf(spellDecimal(decimal));
export const numberOf = (value) => (value === undefined ? value : typeof value === "object" ? value.number : +value);
export const textOf = (value) => value.text ?? String(value);
export const decimalIn = (value) => decimalOf(value.text ?? String(+value));
export const isEmpty = (value) => value === undefined || (typeof value === "number" && !Number.isFinite(value));
export const cellOf = (value) => (isEmpty(value) ? "" : textOf(value));
/** Whether an aggregate counts it, and whether one that needs numbers does. */
export const counts = (value) => !isEmpty(value) && !Number.isNaN(numberOf(value));
export const countsAsNumber = (value) => counts(value) && numberOf(value) !== undefined;
export const areFinite = (values) => values.every((value) => Number.isFinite(numberOf(value)));

/** Below, at or above zero, or NaN. */
export function numericOrder(one, other) {
  if (areFinite([one, other])) return Number(decimalIn(one) - decimalIn(other));
  const [a, b] = [one, other].map(numberOf);
  return a === b && a !== undefined ? 0 : a - b;
}

export function order(one, other) {
  if (!one.isText || !other.isText) return numericOrder(one, other);
  return one.text < other.text ? -1 : Number(one.text > other.text);
}

/** The first of the greatest, or with a sign of -1, of the least. */
export function extremeOf(values, sign) {
  return values.reduce((best, value) => (numericOrder(value, best) * sign > 0 ? value : best), values[0]);
}

export function sumOf(values) {
  if (values.length === 0) return undefined;
  if (!areFinite(values)) return values.reduce((sum, value) => sum + numberOf(value), 0);
  if (typeof values[0] === "number") return doubleOf(total(values.map(binaryValueOf)));
  return ofDecimal(total(values.map(decimalIn)));
}

export const meanOf = (values) => (values.length > 0 ? numberOf(sumOf(values)) / values.length : undefined);
