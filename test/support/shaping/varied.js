// Logs whose cells are dates, long decimals and texts of many spellings, and expressions that pass them on.
import fc from "fast-check";
import { lines } from "../command.js";

const iso = (ms, minutes = 0) => new Date(ms + minutes * 60_000).toISOString().slice(0, -1);
const digitsOf = (ms, count) =>
  String(Math.abs(ms) * 7919)
    .padStart(count, "0")
    .slice(-count);

const NUMBER_TIMES = [
  (ms) => String(ms),
  (ms) => `${ms}${digitsOf(ms, 6)}`,
  (ms) => `${(ms / 1000).toFixed(3)}${digitsOf(ms, 3)}`,
  (ms) => `${(ms / 1000).toFixed(3)}${digitsOf(ms, 8)}`,
];
const DATE_TIMES = [
  (ms) => `${iso(ms)}Z`,
  (ms) => `${iso(ms)}${digitsOf(ms, 6)}Z`,
  (ms) => (ms % 3 ? `${iso(ms, 60)}+01:00` : `${iso(ms, -330)}-0530`),
  (ms) => iso(ms).replace("T", " "),
  (ms) => iso(ms).replace(/(\d+)-(\d+)-(\d+)T/, "$3.$2.$1 "),
];
const compact = (ms) => iso(ms).replace(/\D/g, "");
const yearless = (ms) => new Date(ms).toUTCString().replace(/.{5}(\d+) (\w+) \d+ (\S+).*/, "$2 $1 $3");
const OTHER_DATES = [
  yearless,
  compact,
  (ms) => iso(ms).slice(11),
  (ms) => iso(ms).slice(0, 10),
  (ms) => iso(ms).replace(/\d\d(\d+)-(\d+)-(\d+)T.*/, "$3.$2.$1"),
  (ms) => `${iso(ms).replace("T", " ")} CET`,
  (ms) => `[${iso(ms, 120)}+02:00]`,
  (ms) => `${iso(ms).replaceAll("-", "/").replace("T", " ")}`,
  (ms) => new Date(ms).toUTCString(),
];
const CLOCKS = [
  ...NUMBER_TIMES.map((spell) => ({ spell, flags: [] })),
  ...DATE_TIMES.flatMap((spell) => [[], ["--zone=Europe/Berlin"]].map((flags) => ({ spell, flags }))),
  { spell: DATE_TIMES[2], flags: ["--shift=90.5s"] },
  { spell: (ms) => iso(ms).slice(11), flags: [] },
  { spell: (ms) => iso(ms).slice(11), flags: ["--shift=90.5s"] },
  { spell: (ms) => iso(ms).slice(11), flags: ["--date=2024-03-31"] },
  { spell: yearless, flags: [] },
  { spell: yearless, flags: ["--shift=1s", "--zone=Europe/Berlin"] },
  ...NUMBER_TIMES.flatMap((spell) => [
    { spell, flags: ["--shift=1.5s"] },
    { spell, flags: [], name: "ts" },
  ]),
  { spell: NUMBER_TIMES[0], flags: ["--shift=-1700000000s"] },
  { spell: DATE_TIMES[3], flags: ["--shift=1s"] },
  { spell: DATE_TIMES[3], flags: ["--shift=1s", "--zone=Europe/Berlin"] },
  { spell: compact, flags: ["--time-format=%Y%m%d%H%M%S%3N"] },
  { spell: (ms) => iso(ms).slice(11), flags: ["--time-format=%H:%M:%S.%f"] },
];

const pick =
  (...texts) =>
  (ms) =>
    texts[Math.abs(ms) % texts.length];
const SORTS = [
  ...NUMBER_TIMES,
  ...DATE_TIMES,
  ...DATE_TIMES,
  ...OTHER_DATES,
  (ms) => (Math.sin(ms) * 9).toFixed(2),
  (ms) => String(Math.sin(ms) * 1000),
  (ms) => Math.sin(ms).toExponential(18),
  (ms) => `00${digitsOf(ms, 6)}`,
  (ms) => `Unit ${digitsOf(ms, 14)}z`,
  pick(
    "0.1",
    "0.10000000000000001",
    "0.1000000000000000",
    "9007199254740993",
    "9007199254740992",
    "-0.0000000000000000",
    "+2",
  ),
  pick("12.50 W", "-3kg", "1,200 W", "12,5 m", "0x1F", "1e3x", "7. a", ".5%", "1'000", " 4 V", "123456789012345678 B"),
  pick(
    "on",
    "On",
    "once",
    "true",
    "a,b",
    'q"q',
    "Été",
    "a/b\n",
    "[1,2]",
    "a @[`{Z",
    "a long way on",
    'a "long" way on and on',
  ),
  pick("", "NaN", "1", ""),
];

const isJsonValue = (text) => /^(-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?|\[1,2\])$/.test(text);
const toTable = (text) => (/[",\n]|^ /.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

function toJson(text, style) {
  if (text === "") return style === 0 ? '""' : "null";
  if (style > 1 && isJsonValue(text)) return text;
  const string = JSON.stringify(text);
  return style === 0 ? string.replaceAll("/", "\\/").replaceAll("n", "\\u006e").replace("\\\\u006e", "\\n") : string;
}

const anyColumn = fc.tuple(fc.constantFrom(...SORTS), fc.constantFrom(...SORTS), fc.constantFrom(0, 0, 1, 5));
const anyRow = fc.record({
  step: fc.constantFrom(1, 700, 1000, 60_000, 400_001),
  // Some lie months or decades from the row's time.
  away: fc.constantFrom(0, 0, 0, 1, 2503, 1e10, -2e12),
  odds: fc.nat(9),
  style: fc.nat(7),
});

/** The fields `a` and `b` each are mostly of one sort. It begins shortly before the clocks change in Berlin. */
export const anyVariedLog = fc
  .record({
    clock: fc.constantFrom(...CLOCKS),
    start: fc.constantFrom(Date.UTC(2023, 9, 29, 0, 50), Date.UTC(2024, 2, 31, 0, 50)),
    columns: fc.tuple(anyColumn, anyColumn),
    rows: fc.array(anyRow, { minLength: 5, maxLength: 50, size: "max" }),
    isJson: fc.boolean(),
  })
  .map(({ clock, columns, isJson, rows, start }) => {
    let ms = start;
    const records = rows.map(({ away, odds, step, style }) => {
      ms += step;
      const [a, b] = columns.map(([usual, odd, share], place) => (odds < share ? odd : usual)(ms + away * place));
      const fields = Object.entries({
        [clock.name ?? "time"]: clock.spell(ms),
        k: `k${odds % 2}`,
        a,
        b,
        n: String((style % 5) - 2),
      });
      if (!isJson) return fields.map(([, text]) => toTable(text)).join();
      return `{${fields.map(([name, text]) => `"${name}":${toJson(text, /^t/.test(name) ? 2 : style)}`)}}`;
    });
    return { text: lines(...(isJson ? [] : [`${clock.name ?? "time"},k,a,b,n`]), ...records), flags: clock.flags };
  });

const CONSTANTS = ["'2023-10-29T01:00:00Z'", "'2023-10-29 02:30'", "'on'", "'Été'", "0.1", "null", "9007199254740993"];
/** With a # for each operand. */
const FORMS = [
  ...["prev", "fill", "changed", "number", "lower", "upper", "hour", "minute", "day"].map((name) => `${name}(#)`),
  ...["mean", "sum", "min", "max"].map((name) => `moving_${name}(#,2m)`),
  ...[
    "+1s",
    "-250ms",
    "+400d",
    "+1.5",
    "+n*1s",
    "*2",
    "-1698540600000000123",
    "-1698540600.000000123",
    " in ['on','a,b','Été']",
    " in ['on',0.1]",
  ].map((rest) => `(#${rest})`),
  ...["-", "-", "+", "<", "==", "!="].map((sign) => `(#${sign}#)`),
  ...CONSTANTS.flatMap((constant) => [`(#==${constant})`, `(${constant}!=#)`, `(#>=${constant})`, `(${constant}>#)`]),
  ...["contains", "starts_with", "ends_with"].flatMap((name) =>
    ["'on'", "''", "#"].map((part) => `${name}(#,${part})`),
  ),
  ...["min(#,#)", "max(#,#)", "coalesce(#,#)", "if(n>0,#,#)", "(# =~ /[1z]$|g. w/)", "(b-prev(b))", "(b!=prev(b))"],
];

export function anyVariedExpression(depth, fields = ["time", "a", "b", "b"]) {
  const field = fc.constantFrom(...fields);
  if (depth === 0) return field;
  const operand = fc.oneof(field, anyVariedExpression(depth - 1, fields));
  return fc
    .tuple(fc.constantFrom(...FORMS), operand, operand)
    .map(([form, ...operands]) => form.replaceAll("#", () => operands.pop()));
}
