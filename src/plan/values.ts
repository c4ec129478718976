// Readers for the values of options. Each throws a UsageError that says what it takes.
import { UsageError } from "../core/errors.js";
import { convertDuration, parseDuration } from "../core/time/duration.js";
import { parseTicks } from "../core/time/ticks.js";
import { didYouMean } from "../core/words.js";

export interface ValueReader<Value> {
  (text: string, flag: string): Value;
  /** The values it takes, if they can be listed. */
  choices?: readonly string[];
}

export const asText: ValueReader<string> = (text, flag) => {
  if (text === "") throw new UsageError(`${flag} cannot be empty`);
  return text;
};

export const asList: ValueReader<string[]> = (text) => text.split(",").map((item) => item.trim());

/** A lone name keeps its spaces. */
export const asFields: ValueReader<string[]> = (text, flag) =>
  text.includes(",") ? asList(text, flag) : [asText(text, flag)];

/** Puts together neighbours in a list that spell one of the `known` names, as `Temp` and `°F` do `Temp, °F`. */
export function rejoin(names: readonly string[], known: readonly string[]): string[] {
  const tight = (name: string) => `${name.trim().replace(/\s*,\s*/g, ",")},`;
  const withCommas = known.filter((name) => name.includes(",")).sort((one, other) => other.length - one.length);
  const joined: string[] = [];
  for (let index = 0; index < names.length;) {
    const rest = tight(names.slice(index).join(","));
    const whole = names[index].includes(",")
      ? undefined
      : (withCommas.find((name) => rest.startsWith(tight(name))) ??
        withCommas.find((name) => rest.toLowerCase().startsWith(tight(name).toLowerCase())));
    joined.push(whole ?? names[index]);
    index += whole?.split(",").length ?? 1;
  }
  return joined;
}

export function oneOf<const Choice extends string>(choices: readonly Choice[]): ValueReader<Choice> {
  const read = (text: string, flag: string) => {
    const choice = choices.find((known) => known === text.toLowerCase());
    if (choice) return choice;
    throw new UsageError(`${flag} cannot be "${text}"`, `${didYouMean(text, choices)}It takes ${choices.join(" | ")}.`);
  };
  return Object.assign(read, { choices });
}

export function wholeFrom(least: number): ValueReader<number> {
  return (text, flag) => {
    if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
    throw new UsageError(`${flag} cannot be "${text}"`, `It takes a whole number from ${least} up.`);
  };
}

export const asPorts: ValueReader<number | string[]> = (text, flag) => {
  if (/^[+-]?[\d.]+$/.test(text)) return Number(text);
  return asList(text, flag).map((name) => asText(name, "a name in --ports"));
};

export const asPercent: ValueReader<number> = (text, flag) => {
  const percent = /^\d+(\.\d+)?%?$/.test(text) ? parseFloat(text) : NaN;
  if (percent <= 100) return percent;
  throw new UsageError(`${flag} cannot be "${text}"`, "It takes a percentage from 0 to 100.");
};

export const asSize: ValueReader<number> = (text, flag) => {
  const [, amount, prefix = "", binary, bytes] = /^(\d+(?:\.\d+)?) ?(?:([kmg])(i)?)?(b)?$/i.exec(text) ?? [];
  const size = Math.floor(
    Number(amount) * (bytes && !binary ? 1000 : 1024) ** ["", "k", "m", "g"].indexOf(prefix.toLowerCase()),
  );
  if (size >= 1) return size;
  throw new UsageError(`${flag} cannot be "${text}"`, "It takes a size like 65536, 512KiB, 64MiB or 1GB.");
};

/** A stretch of wall-clock time, in milliseconds. A bare number is in seconds. */
export const asMilliseconds: ValueReader<number> = (text, flag) => {
  const { amount, unit = "s" } = parseDuration(text);
  if (amount > 0n) return Number(convertDuration(amount, unit, "ms")) / 1e9;
  throw new UsageError(`${flag} must be above zero`);
};

const DELIMITER_NAMES = new Map(
  Object.entries({ tab: "\t", "\\t": "\t", space: " ", spaces: " ", comma: ",", semicolon: ";", bar: "|", pipe: "|" }),
);

export const asDelimiter: ValueReader<string> = (text, flag) => {
  const delimiter = DELIMITER_NAMES.get(text.toLowerCase()) ?? text;
  if (/^[^\0\r\n"\w\x80-\uffff]$/.test(delimiter)) return delimiter;
  throw new UsageError(
    `${flag} cannot be "${text}"`,
    "It takes one punctuation mark, or tab, or space for runs of spaces.",
  );
};

export const asOutputDelimiter: ValueReader<string> = (text, flag) => {
  const delimiter = asDelimiter(text, flag);
  if (!" .+-#%".includes(delimiter)) return delimiter;
  throw new UsageError(
    `${flag} cannot be "${text}", as such a table could not be read back`,
    "It takes a mark like ; or |, or tab.",
  );
};

export const asDecimalMark: ValueReader<"." | ","> = (text, flag) =>
  oneOf([".", ","])(text.replace(/^comma$/, ",").replace(/^(point|dot)$/, "."), flag);

/** A day, as its first moment in UTC. */
export const asDay: ValueReader<Date> = (text, flag) => {
  const day = new Date(`${text}T00:00:00Z`);
  if (/^\d{4}-\d\d-\d\d$/.test(text) && day.toJSON() === `${text}T00:00:00.000Z`) return day;
  throw new UsageError(`${flag} cannot be "${text}"`, "It takes a date like 2024-03-14.");
};

/** In ticks of the input's own unit. */
export const asWrap: ValueReader<bigint> = (text, flag) => {
  const ticks = parseTicks(text);
  if (ticks !== undefined && ticks > 0n) return ticks;
  throw new UsageError(`${flag} cannot be "${text}"`, "It takes a number above zero, like 65536 or 4294967296.");
};
