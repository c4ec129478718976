import { expect } from "chai";
import fc from "fast-check";
import { readTimeText } from "../../dist/formats/time/text.js";
import { formatIso } from "../../dist/core/time/iso.js";
import { parseTimeFormat } from "../../dist/core/time/pattern.js";
import { formatTicks, parseTicks } from "../../dist/core/time/ticks.js";
import { decode, holds } from "../support/decode.js";

const MONTHS = "January February March April May June July August September October November December".split(" ");
const DAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
const pad = (value, width = 2) => String(value).padStart(width, "0");

/** Spells a time, and gives the instant that the spelling keeps of it. */
function strftime(format, { seconds, fraction, offset }) {
  const date = new Date(seconds * 1000);
  const [year, month, hour] = [date.getUTCFullYear(), date.getUTCMonth(), date.getUTCHours()];
  const zone = [(offset < 0 ? "-" : "+") + pad(Math.floor(Math.abs(offset) / 60)), pad(Math.abs(offset) % 60)];
  const parts = {
    Y: year,
    y: pad(year % 100),
    m: pad(month + 1),
    "-m": month + 1,
    b: MONTHS[month].slice(0, 3),
    B: MONTHS[month],
    d: pad(date.getUTCDate()),
    "-d": date.getUTCDate(),
    e: String(date.getUTCDate()).padStart(2),
    j: pad(Math.floor((date - Date.UTC(year, 0)) / 86_400_000) + 1, 3),
    a: DAYS[date.getUTCDay()].slice(0, 3),
    A: DAYS[date.getUTCDay()],
    H: pad(hour),
    "-H": hour,
    I: pad(hour % 12 || 12),
    "-I": hour % 12 || 12,
    p: hour < 12 ? "AM" : "PM",
    M: pad(date.getUTCMinutes()),
    S: pad(date.getUTCSeconds()),
    f: fraction,
    z: zone.join(""),
    ":z": zone.join(":"),
  };
  const whole = seconds - (format.includes("%S") ? 0 : date.getUTCSeconds()) - (/%:?z/.test(format) ? offset * 60 : 0);
  return {
    text: format.replace(/%([-:]?.)/g, (_, letter) => parts[letter]),
    ticks: BigInt(whole) * 1_000_000_000n + (format.includes("%f") ? BigInt(fraction.padEnd(9, "0")) : 0n),
  };
}

const digits = (minLength, maxLength) =>
  fc.string({ unit: fc.constantFrom(..."0012345678999"), minLength, maxLength, size: "max" });

/** Neighbours often share their minute, which takes the quick lane. */
const moments = fc
  .tuple(
    fc.integer({ min: -30_000_000, max: 3_000_000_000 }),
    fc.array(fc.tuple(fc.nat(90), fc.oneof(digits(3, 3), digits(1, 9)), fc.constantFrom(0, 0, 0, 60, -210, 765)), {
      minLength: 1,
    }),
  )
  .map(([start, steps]) => steps.map(([step, fraction, offset]) => ({ seconds: start + step, fraction, offset })));

function expectRead(format, list, options) {
  const spelt = list.map((moment) => strftime(format, moment));
  const { rows } = decode(`time;x\n${spelt.map(({ text }) => `${text};1\n`).join("")}`, options);
  expect(
    rows.map(({ ticks }) => ticks),
    spelt[0].text,
  ).to.eql(spelt.map(({ ticks }) => ticks));
}

const SPELLINGS = [
  ["%Y-%m-%dT%H:%M:%S.%fZ"],
  ["%Y-%m-%dT%H:%M:%S.%f%:z"],
  ["%Y-%m-%d %H:%M:%S,%f"],
  ["%Y-%m-%d %H:%M:%S %z"],
  ["%Y-%m-%dT%H:%M:%S%:z[Europe/Berlin]"],
  ["%B %-dth %Y,\u00a0%I:%M\u202f%p"],
  ["%Y-%m-%d %H:%M UTC"],
  ["%Y-%m-%d_%H-%M-%S"],
  ["%Y%m%dT%H%M%S%z"],
  ["%Y/%-m/%-d %-H:%M"],
  ["%Y.%m.%d %H:%M:%S"],
  ["%Y-%b-%d %H:%M:%S"],
  ["%-d.%-m.%y, %H.%M.%S"],
  ["%d.%m.%Y %H:%M:%S.%f"],
  ["%d-%b-%Y %H:%M:%S"],
  ["%d/%b/%Y:%H:%M:%S %z"],
  ["%a, %d %b %Y %H:%M:%S GMT"],
  ["%a %b %e %H:%M:%S %Y"],
  ["%a %b %d %Y %H:%M:%S GMT%z (Local Time)"],
  ["%A, %B %-d, %Y %-I:%M:%S %p"],
  ["%B %-d, %Y at %I:%M%p"],
  ["%b %-d, %Y @ %H:%M:%S.%f"],
  ["%d/%m/%Y %H:%M", "dmy"],
  ["%d-%m-%Y %H:%M:%S", "dmy"],
  ["%-m/%-d/%y %I:%M:%S %p", "mdy"],
];
const FORMATS = [
  "%Y%m%d%H%M%S",
  "%Y%m%d%H%M%S%f",
  "%y%m%d %H%M",
  "%Y-%j %H:%M:%S.%f",
  "%S:%M:%H %d/%m/%Y",
  "%Y年%m月%d日 %H時%M分%S秒",
  "%A %e %B %Y, %I.%M %p %z",
  "%m.%d.%Y %H:%M:%S:%f%:z",
];

describe("reading a time", () => {
  it("gives a number the ticks that plain bigint arithmetic does", () => {
    const numbers = fc
      .tuple(
        fc.constantFrom("", "", "", "-", "+"),
        digits(0, 21),
        fc.oneof(
          fc.constant(""),
          digits(0, 13).map((places) => `.${places}`),
        ),
        fc.constantFrom("", "", "", "", "e3", "E-7", "e+18", "e-30", "e400"),
      )
      .map((parts) => parts.join(""));
    holds(300, fc.array(numbers), (texts) => {
      const { rows } = decode(`time,x\n0,0\n${texts.map((text) => `${text},1\n`).join("")}`);
      expect(rows.map(({ ticks }) => ticks)).to.eql([0n, ...texts.map(parseTicks)]);
    });
  });

  it("gives a date in any usual spelling the instant that it was made from", () => {
    holds(500, fc.constantFrom(...SPELLINGS), moments, ([format, dateOrder], list) => {
      expectRead(format, list, { dateOrder });
    });
  });

  it("gives a date in a stated format the instant that it was made from", () => {
    holds(200, fc.constantFrom(...FORMATS), moments, (format, list) => {
      expectRead(format, list, { timePattern: parseTimeFormat(format) });
    });
  });

  it("reads back the decimals and ISO dates that are written", () => {
    const nanoseconds = fc.bigInt(-(10n ** 19n), 10n ** 19n);
    holds(300, nanoseconds, fc.constantFrom(undefined, 0, 3600, -12_600), (ticks, offset) => {
      expect(readTimeText(formatIso(ticks, offset)).ticks).to.equal(ticks);
      expect(readTimeText(formatTicks(ticks)).ticks).to.equal(ticks);
    });
  });

  it("refuses dates that do not exist, and text that only begins like one", () => {
    const texts = ["2023-02-29", "1900-02-29", "2024-13-01", "31.04.2024", "2024-01-01 24:01", "2024-01-01 13:00 PM"];
    texts.push(
      "2024-01-01 10:60",
      "2024-01-01 10:00 XYZ",
      "2024-01-01T10:00+25:00",
      "2024-01-01x",
      "2024-01-01 13.5",
      "0x10",
      "1e",
    );
    expect(texts.filter((text) => readTimeText(text))).to.eql([]);
  });

  it("refuses a format that it could not follow", () => {
    expect(() => parseTimeFormat("%Y %Q")).to.throw("does not know %Q");
    expect(() => parseTimeFormat("yyyy-MM-dd")).to.throw("no part of a date");
    expect(() => parseTimeFormat("%F %I:%M")).to.throw("no %p");
  });
});
