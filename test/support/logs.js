// Makes logs of every format and odd schema, and commands to read them, from a seed.
import { gzipSync } from "node:zlib";

/** Seeded choices. */
export function diceFrom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const next = () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) | 0;
    return (Math.imul(state ^ (state >>> 15), 0x85ebca6b) >>> 0) / 2 ** 32;
  };
  const below = (count) => Math.floor(next() * count);
  return { below, chance: (share) => next() < share, pick: (...choices) => choices[below(choices.length)] };
}

const isoOf = (second) => new Date(Date.UTC(2024, 2, 11) + second * 1000).toISOString();
export const CLOCKS = [
  (tick) => 1000 + tick,
  (tick) => 1000 + tick / 4,
  isoOf,
  (tick) => isoOf(tick).replace("T", " ").slice(0, 19),
  // Day and month cannot be told apart until the third day.
  (tick) => isoOf(tick * 3600).replace(/(....)-(..)-(..)T(.{8}).*/, "$3/$2/$1 $4"),
];

const NOTES = ["plain", "", "é€😀", 'a "quote"', "a,b;c\td", "two\nlines", "two\r\n7,lines", "# no comment", "}{]["];

function recordsOf(dice, clock) {
  const [late, long] = [dice.pick(0, 0, 0.05), dice.pick(0, 0.02, 0.5)];
  const notes = dice.chance(0.3) ? ["plain"] : NOTES;
  let tick = 10;
  return Array.from({ length: 40 + dice.below(200) }, () => ({
    time: clock((tick += dice.pick(0, 1, 1, 1, 2, 3)) - (dice.chance(late) ? dice.below(8) : 0)),
    tag: dice.pick("a", "b", "c"),
    v: dice.below(1000) / dice.pick(1, 8),
    note: dice.pick(...notes) + (dice.chance(long) ? "x".repeat(dice.below(dice.pick(100, 1500))) : ""),
  }));
}

function table(dice, records, { delimiter, damage }) {
  const hasDecimalCommas = delimiter === ";" && dice.chance(0.5);
  const spell = (value) => {
    if (typeof value === "number") return hasDecimalCommas ? String(value).replace(".", ",") : value;
    return /[",;\t\r\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value;
  };
  const header = Object.keys(records[0]).join(delimiter);
  const comments = () => Array.from({ length: dice.pick(0, 0, 2, 150) }, (_, line) => `# setting ${line}`);
  const rows = records.flatMap((record) => {
    const row = Object.values(record).map(spell).join(delimiter);
    if (dice.chance(0.02)) return [dice.pick("", "# restarted", header), row];
    if (!dice.chance(damage)) return row;
    return dice.pick(`${row}${delimiter}1${delimiter}2`, `x${row}`, `${row}"a"b`, row.slice(0, dice.below(30)));
  });
  const preamble = dice.chance(0.2) ? ["Logger 7", "Site: north field", ""] : [];
  return [...preamble, ...comments(), header, ...comments(), ...rows, ""].join(dice.pick("\n", "\n", "\r\n"));
}

function json(dice, records, { indent, isArray, damage }) {
  const novelty = dice.pick(0, 0.1, 1);
  const texts = records.map((record, index) => {
    const more = dice.chance(novelty) ? { [`k${index}`]: dice.pick(1, null, [1, [2]], { deep: { er: true } }) } : {};
    const text = JSON.stringify({ ...record, ...more }, undefined, indent);
    if (index === 0 || !dice.chance(damage)) return text;
    return dice.pick(text.replace(/"v": ?/, "$&tru"), text.replace("time", "tame"), text.slice(0, -1), "42");
  });
  const lineEnd = dice.pick("\n", "\n", "\r\n");
  if (isArray) return `[${texts.join(indent ? `,${lineEnd}` : ",")}]${lineEnd}`;
  return texts.join(lineEnd) + lineEnd;
}

export const FORMATS = {
  CSV: (dice, records, damage) => table(dice, records, { delimiter: ",", damage }),
  TSV: (dice, records, damage) => table(dice, records, { delimiter: "\t", damage }),
  semicolons: (dice, records, damage) => table(dice, records, { delimiter: ";", damage }),
  NDJSON: (dice, records, damage) => json(dice, records, { damage }),
  "indented JSON": (dice, records, damage) => json(dice, records, { indent: 2, isArray: dice.chance(0.5), damage }),
  "a JSON array on one line": (dice, records, damage) => json(dice, records, { isArray: true, damage }),
};

export function logOf(dice, format, clock) {
  const whole = FORMATS[format](dice, recordsOf(dice, clock), dice.pick(0, 0.03));
  const text = dice.chance(0.25) ? whole.slice(0, -1 - dice.below(30)) : whole;
  const bytes = dice.chance(0.3) ? Buffer.from(`\ufeff${text}`, dice.pick("utf16le", "utf8")) : Buffer.from(text);
  return dice.chance(0.2) ? gzipSync(bytes) : bytes;
}

/** A command for the files `a` and `b`. */
export function commandOf(dice, clock) {
  const span = typeof clock(0) === "number" ? "4" : "4s";
  const parts = [
    dice.pick(
      "demux a --route true",
      "demux a --route low=v<100 --otherwise high",
      "demux a --split-by tag --out-dir out",
      "join a --port-field tag --ports a,b,c --match backward",
      "join a b",
      "join a b --how outer",
      "join a b --match backward --by tag",
      `join a b --tolerance ${span} --how left --source-times`,
    ),
    dice.pick("", "", "--sort", `--lateness ${span}`, "--duplicates last"),
    dice.pick("", "", "--to ndjson", "--to ndjson", "--to csv"),
    dice.chance(0.2) && typeof clock(0) === "string" ? "--zone UTC --output-time ms" : "",
    dice.chance(0.85) ? "--on-error skip" : "",
    dice.chance(0.6) ? "--rejects rejects" : "",
    "--stats-file stats",
  ];
  return parts.filter(Boolean).join(" ");
}
