// Logs with cells of every sort, for holding the kernel's makers of rows to their twins.
import fc from "fast-check";
import { makeThresholdsTiny, THRESHOLDS } from "../../dist/core/thresholds.js";
import { run } from "../../dist/index.js";
import { BatchInterpolation } from "../../dist/operators/join/interpolation/batches.js";
import { lines } from "./command.js";

const digits = (most) => fc.bigInt(0n, 10n ** BigInt(most) - 1n).map(String);
const sign = fc.constantFrom("", "-");
const decimal = (most) =>
  fc.tuple(sign, digits(most), fc.nat(most + 3)).map(([sign, digits, places]) => {
    const padded = digits.padStart(places + 1, "0");
    return sign + (places > 0 ? `${padded.slice(0, -places)}.${padded.slice(-places)}` : digits);
  });
const exponent = fc.oneof(fc.integer({ min: -30, max: 30 }), fc.integer({ min: -330, max: 310 }));
const number = fc.oneof(
  ...[1, 5, 5, 12, 15, 17, 19, 21].map(decimal),
  fc.tuple(decimal(17), fc.constantFrom("e", "E"), exponent).map((parts) => parts.join("")),
  fc.double({ noNaN: true }).map(String),
  fc.constantFrom("0", "-0", "-0.00", "1e+5", "9007199254740993", "1234567890123456789", "1.7e308", "-1.7e308"),
);
const WORDS = ["true", "false", "NaN", "-Infinity", "[1,2]", "[3,5.5]"];
const TEXTS =
  "x é {} {a info nano inf -inf +INF -nan infinity nan 007 -01 0.5.1 1. .5 +1 +01 -2.5E+1 NAN - 1e 1e5x 2024-01-02 0x1F 5\u00a0 a,b"
    .split(" ")
    .concat("5 W", "-2.5 °C", "5 \u00a0", "1 e5");
/** As JSON. Undefined is a key that is left out. */
const cell = fc.oneof(
  { arbitrary: number, weight: 12 },
  { arbitrary: fc.constantFrom("null", undefined), weight: 2 },
  fc.constantFrom(...WORDS, ...TEXTS.map((text) => JSON.stringify(text))),
);

/** With a # for each number. */
const SHAPES = ["[#]", "[#,#,#]", "[#, #, #]", "[[#,#],[#,[#]]]", "[[#]]", `[${"#,".repeat(70)}#]`];
const ODD_SHAPES = [
  "[]",
  "[#,#]",
  "[#,null,#]",
  '[#,"a",#]',
  "[#,NaN,#]",
  "[Infinity,#,-Infinity]",
  "[ #,# ,#]",
  "[[#,#],#,#]",
  "#",
  "null",
];
/** Only a table can have these. */
const BAD_SHAPES = ["[#,#,#", "[#,#,#]]", "[#],[#]", "[#,#,,#]", "[#,0#,#]", "[#,+#,#]", "[#,#,#] ", "[# # #]"];

/** Only JSON can have these. */
const OBJECT_SHAPES = ['[{"a":#,"b":"1 ]"},{"a":#,"b":true}]', '[{"p":{"x":#,"y":[#,null]},"2":"\\"#"},[]]'];
const ODD_OBJECT_SHAPES = [
  '[{"a":#,"a":#}]',
  '[{"a":#,"\\u0061":#}]',
  '[{"a":"[1]"},{}]',
  '[{"a":"#","b":#},{"a":#,"b":NaN}]',
  '[{"a":#,"c":"1 ]"},{"a":#,"b":true}]',
  '[{"a":[#],"b":"1 ]"},{"a":#,"b":true}]',
];

/** Each has a `v`, which mostly is an array of one shape. */
export const arrayRecords = (isJson) =>
  fc
    .tuple(
      fc.constantFrom(...SHAPES, ...(isJson ? [...OBJECT_SHAPES, ...OBJECT_SHAPES, ...ODD_OBJECT_SHAPES] : [])),
      fc.array(
        fc.tuple(
          fc.nat(7),
          fc.constantFrom(...SHAPES, ...ODD_SHAPES, ...(isJson ? ODD_OBJECT_SHAPES : BAD_SHAPES)),
          fc.nat(99),
        ),
        { minLength: 2, maxLength: 60, size: "max" },
      ),
      fc.array(fc.oneof(number, decimal(5), decimal(5), decimal(5)), { minLength: 1, maxLength: 9 }),
    )
    .map(([usual, rows, numbers]) =>
      rows.map(([odds, odd, next], index) => ({
        time: String(index * 4),
        v: (odds === 0 ? odd : usual).replaceAll("#", () => numbers[next++ % numbers.length]),
        x: numbers[next % numbers.length],
        label: '"a"',
      })),
    );

/** Each has an `x` and a `y`, and is a few units of time after the one before. Some repeat its `x`. */
export const anyRecords = fc
  .array(fc.record({ step: fc.integer({ min: 1, max: 9 }), repeats: fc.nat(5), x: cell, y: cell }), {
    minLength: 2,
    maxLength: 60,
    size: "max",
  })
  .map((records) => {
    let time = 0;
    return records.map(({ step, repeats, x, y }, index) => ({
      time: String((time += step)),
      x: repeats === 0 && index > 0 ? records[index - 1].x : x,
      y,
      label: '"a"',
    }));
  });

export function logOf(records, isJson) {
  if (isJson) {
    const members = (record) => Object.entries(record).filter(([, value]) => value !== undefined);
    return lines(...records.map((record) => `{${members(record).map(([key, value]) => `"${key}":${value}`)}}`));
  }
  const spell = (json = "null") =>
    json === "null" ? "" : json.includes(",") ? `"${json.replaceAll('"', "")}"` : json.replaceAll('"', "");
  return lines(
    Object.keys(records[0]).join(),
    ...records.map((record) =>
      Object.values(record)
        .map((json) => spell(json))
        .join(),
    ),
  );
}

/** The output and the accounts of a run in this process. */
export async function outcomeOf(folder, args, isTiny = false) {
  const usual = { ...THRESHOLDS };
  if (isTiny) makeThresholdsTiny();
  try {
    const { ports } = await run([...args, "--jobs=1", "-o", folder.path("out")], { onWarning: () => undefined });
    return { output: folder.read("out"), ports };
  } finally {
    Object.assign(THRESHOLDS, usual);
  }
}

/** The same where each list of keys has its own schema, and the kernel interpolates nothing. */
export async function outcomeRowByRow(folder, args) {
  const { replaceOn } = BatchInterpolation.prototype;
  const { schemasWithAllKeys } = THRESHOLDS;
  BatchInterpolation.prototype.replaceOn = function (port, interpolator, ...rest) {
    const between = interpolator.between.bind(interpolator);
    replaceOn.call(this, port, { prepare: (...rows) => void interpolator.prepare(...rows), between }, ...rest);
  };
  THRESHOLDS.schemasWithAllKeys = Infinity;
  try {
    return await outcomeOf(folder, args);
  } finally {
    BatchInterpolation.prototype.replaceOn = replaceOn;
    THRESHOLDS.schemasWithAllKeys = schemasWithAllKeys;
  }
}

export function holdsInTime(runs, ...parts) {
  const numRuns = runs * Number(process.env.STREAMOP_EFFORT ?? 1);
  return fc.assert(fc.asyncProperty(...parts), { seed: 1970, numRuns, unbiased: true, endOnFailure: true });
}
