// Arithmetic on times, which goes by doubles or by 64 bits where it can, against the same on bigints.
import { expect } from "chai";
import fc from "fast-check";
import { formatIso } from "../../../dist/core/time/iso.js";
import { formatTicks, parseTicks } from "../../../dist/core/time/ticks.js";
import { folderWith, lines } from "../../support/command.js";
import { holdsInTime, outcomeOf } from "../../support/making.js";

const roughly = (most) =>
  fc
    .tuple(fc.bigInt(-most, most), fc.constantFrom(1n, 10n ** 3n, 10n ** 6n, 10n ** 9n))
    .map(([n, step]) => n - (n % step));
const anyTicks = fc.oneof(...[3n, 12n, 15n, 16n, 18n, 19n].map((digits) => roughly(10n ** digits)));
const anyLength = fc.oneof(
  anyTicks.map((ticks) => formatTicks(ticks)),
  fc.double({ min: -1e9, max: 1e9, noNaN: true }).map(String),
);
const listOf = (...parts) => fc.array(fc.tuple(...parts), { minLength: 40, maxLength: 40 });

/** The added cells of each row. */
async function added(names, rows, flags) {
  const folder = folderWith({ log: lines(`time,${names}`, ...rows.map((cells, time) => [time, ...cells].join())) });
  const { output } = await outcomeOf(folder, ["select", folder.path("log"), ...flags]);
  const skipped = names.split(",").length + 1;
  return output
    .split("\n")
    .slice(1, -1)
    .map((line) => line.split(",").slice(skipped));
}

describe("arithmetic on times", () => {
  for (const [unit, places] of Object.entries({ s: 9, ms: 6, ns: 0 }))
    it(`subtracts and moves dates exactly, in ${unit}`, () =>
      holdsInTime(15, listOf(anyTicks, anyTicks, anyLength, fc.constantFrom(0, 3600, -19_800)), async (rows) => {
        const cells = rows.map(([a, b, length, offset]) => [formatIso(a, offset), formatIso(a + b, 0), length]);
        const wanted = rows.map(([a, b, length, offset]) => {
          const step = parseTicks(String(Number(length))) / 10n ** BigInt(9 - places);
          return [String(Number(formatTicks(b, places))), formatIso(a + step, offset), formatIso(a - step, offset)];
        });
        const flags = [`--time-unit=${unit}`, "--add=d=b-a", `--add=p=a+n*1${unit}`, "--add=m=a-n"];
        expect(await added("a,b,n", cells, flags)).to.eql(wanted);
      }));

  it("subtracts and moves long numbers exactly", () => {
    const anyEpoch = fc.tuple(
      fc.bigInt(10n ** 18n, 10n ** 19n),
      fc.constantFrom(0, 3, 6, 9),
      fc.constantFrom(1n, 10n ** 3n),
    );
    return holdsInTime(15, listOf(anyEpoch, fc.bigInt(0n, 10n ** 17n), fc.integer()), async (rows) => {
      const pairs = rows.map(([[units, places, step], span, n]) => [units - (units % step), span, places, n]);
      const cells = pairs.map(([a, span, places, n]) => [formatTicks(a, places), formatTicks(a + span, places), n]);
      const wanted = pairs.map(([a, span, places, n]) => [
        String(Number(formatTicks(-span, places))),
        formatTicks(a + BigInt(n) * 10n ** BigInt(places), places),
      ]);
      const found = await added("a,b,n", cells, ["--time-unit=s", "--add=d=a-b", "--add=p=a+n*1s"]);
      expect(found.map(([length, moved]) => [length, formatTicks(parseTicks(moved))])).to.eql(wanted);
    });
  });

  it("tells the minute of a time since 1970 in any unit, up to its last digit", () => {
    const anyMinute = fc.bigInt(15_778_081n, 68_374_079n);
    const anyRest = fc.constantFrom(0n, 1n, -1n, -1000n, 30n * 10n ** 9n);
    return holdsInTime(5, listOf(anyMinute, anyRest, fc.constantFrom(0, 3, 6, 9)), async (rows) => {
      const cells = rows.map(([minute, rest, places]) => [formatTicks(minute * 60n * 10n ** 9n + rest, places)]);
      const wanted = rows.map(([minute, rest]) => [String((minute - BigInt(rest < 0n)) % 60n)]);
      expect(await added("a", cells, ["--add=m=minute(a)"])).to.eql(wanted);
    });
  });

  it("warns of dates that are compared as text, though earlier ones went together", () => {
    const log = lines("time,due", "1,id 7", "2,2024-01-02T00:00Z", "3,2024-01-02 00:00", "4,2024-01-03 00:00");
    const { stderr } = folderWith({ log }).run(["select", "log", "--where=due>'2024-01-01T00:00Z'"]);
    expect(stderr.match(/log:\d.* as text/g)).to.eql([
      'log:4: "2024-01-02 00:00" and "2024-01-01T00:00Z" are compared as text',
    ]);
  });

  it("warns of those and of a text that is no number, in one field", () => {
    const log = lines("time,a,b", "1,2024-01-01T00:00,2024-01-02T00:00Z", "2,oops,5");
    expect(folderWith({ log }).run("select log --where a<b").stderr).to.match(
      /as text[^]*"oops", which is not a number/,
    );
  });

  it("blames the text beside a date and not the date, and advises --date only for the row's own time", () => {
    const { run } = folderWith({ log: lines("time,d,x,t", "10:00:00,2024-01-31T00:00:00Z,N/A,12:30") });
    const warningsOf = (text) =>
      run(["select", "log", `--add=y=${text}`])
        .stderr.match(/(?<=log:2: ).*|.*--date.*/g)
        .join("|");
    expect(warningsOf("d+x")).to.match(/^x is "N\/A"[^|]*$/);
    expect(warningsOf("d-'2024-13-01'")).to.match(/^"2024-13-01" is neither a number nor a date[^|]*$/);
    expect(warningsOf("1-d")).to.match(/^d is .* not a number[^|]*$/);
    expect(warningsOf("t+1")).to.match(/^"12:30" \+ "1" .* has no date$/);
    expect(warningsOf("time+1")).to.match(/has no date\|.*--date/);
  });

  it("finds --since in the last second before a change of clocks, before 1970 too", () => {
    const log = lines("time", "1969-10-26T00:59:59.5", "1969-10-26T01:59:59.5");
    const { stdout } = folderWith({ log }).run("select log --zone America/New_York --since 1969-10-26T01:59:59.4");
    expect(stdout).to.equal(lines("time", "1969-10-26T01:59:59.5"));
  });

  it("moves a date in any field by a plain number, on either side", async () => {
    const cells = await added("d,n", [["2024-01-01T00:00:00Z", 60]], ["--add=a=d+60", "--add=b=n+d"]);
    expect(cells).to.eql([Array(2).fill("2024-01-01T00:01:00Z")]);
  });

  it("gives the last second before a change of clocks its own offset, before 1970 too", async () => {
    const rows = [["1969-10-26 00:59:59.5", "1969-10-26 01:59:59.5"]];
    const cells = await added("a,b", rows, ["--zone=America/New_York", "--add=d=b-a", "--add=m=a+3600"]);
    expect(cells).to.eql([["3600", "1969-10-26T01:59:59.500-04:00"]]);
  });

  it("has a route see the time from before a shift by part of a second", () => {
    const folder = folderWith({ log: lines("time", "2024-01-01T00:00:00.100Z", "2024-01-01T00:00:00.700Z") });
    folder.run(["demux", "log", "--shift=500ms", "--route=early=time<'2024-01-01T00:00:00.5Z'", "-o", "early=e.csv"]);
    expect(folder.read("e.csv")).to.equal(lines("time", "2024-01-01T00:00:00.600Z"));
  });

  it("takes a number for a time only within the years 2000 to 2100", async () => {
    const cells = ["946684799999999999", "946684800000000000", "4133980799999999999", "4133980800000000000"];
    const years = await added(
      "a",
      cells.map((cell) => [cell]),
      ["--add=y=year(a)"],
    );
    expect(years.flat()).to.eql(["", "2000", "2100", ""]);
  });
});
