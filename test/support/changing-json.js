// Logs of JSON whose keys and arrays change from row to row.
import fc from "fast-check";
import { lines } from "./command.js";

/** Some spell the same path in different ways, and `k_2` is the name of a second `k`. */
const KEYS = [
  "k",
  "k_2",
  "\\u006b",
  "m",
  "m.k",
  "",
  "é",
  "\\ud83d",
  "\\ud83e",
  "x1",
  "x2",
  "x3",
  'a\\"b',
  "k".repeat(40),
];
const scalar = fc.oneof(
  { arbitrary: fc.integer({ min: -999, max: 999 }).map((tenths) => String(tenths / 10)), weight: 24 },
  fc.constantFrom("null", "null", "true", '"7"', "1234567890123456789", "1.50", "{}", "[]"),
  fc.constantFrom(
    "null",
    "2",
    '"]}"',
    '"[1]"',
    '"on"',
    '"up"',
    `[${"1.5,".repeat(15)}1]`,
    `[${"1.5,".repeat(16)}1]`,
    "NaN",
    "Infinity",
    "-Infinity",
    "1e305",
    "1e999",
  ),
);
const membersOf = (value) =>
  fc
    .array(fc.tuple(fc.constantFrom(...KEYS, "k", "k", "m", "m"), value), { maxLength: 4 })
    .map((members) => members.map(([key, text]) => `"${key}":${text}`));
const objectOf = (value) => membersOf(value).map((members) => `{${members}}`);
const arrayOf = (value) => fc.array(value, { minLength: 1, maxLength: 2 }).map((elements) => `[${elements}]`);
const nest = (value) => fc.oneof(scalar, objectOf(value), arrayOf(value));

/** Most rows have the members of the one before, with other digits, and perhaps one more or in another order. */
function logWith(members) {
  const change = fc.tuple(fc.nat(5), members);
  return fc.tuple(members, fc.array(change, { minLength: 2, maxLength: 40, size: "max" })).map(([current, changes]) =>
    lines(
      ...changes.map(([kind, others], index) => {
        current = [others, current.toReversed(), [...others.slice(0, 1), ...current.slice(0, 3)]][kind] ?? current;
        const shifted = current.map((member) => member.replace(/\.\d/g, `.${index % 10}`));
        return `{${[`"time":${index * 4}`, '"label":"a"', ...shifted]}}`;
      }),
    ),
  );
}

export const CHANGING_LOGS = {
  "records whose keys change": logWith(membersOf(nest(nest(scalar)))),
  "arrays whose shape changes": logWith(objectOf(nest(nest(scalar))).map((object) => [`"v":[${object},1.5]`])),
};
