import { expect } from "chai";
import { BulkTags } from "../../dist/inputs/ports/bulk-tags.js";
import { PlainEnds } from "../../dist/operators/align/plain-ends.js";
import { Repeats } from "../../dist/operators/align/times/repeats.js";
import { Sweep } from "../../dist/operators/align/times/sweep.js";
import { folderWith, lines } from "../support/command.js";
import { diceFrom } from "../support/logs.js";
import { outcomeOf } from "../support/making.js";

/** Runs a command as it is, and again with a method of a fast path replaced by one that declines the work. */
async function expectTwinsAlike(folder, args, { prototype }, method, decline) {
  const attempt = () => outcomeOf(folder, args).catch(({ message }) => message);
  const fast = await attempt();
  const usual = prototype[method];
  prototype[method] = decline;
  const plain = await attempt().finally(() => (prototype[method] = usual));
  expect(fast, args.join(" ")).to.eql(plain);
  return plain;
}

describe("matching in the kernel", () => {
  // Small whole steps make many ties, repeated times, and gaps of just the tolerance.
  function logOf(dice, field) {
    const steps = dice.pick([1, 2], [2, 4], [0, 1, 2, 3], [1, 1, 2, 20]);
    let time = dice.below(5);
    const rows = Array.from({ length: 300 }, () => `${(time += dice.pick(...steps))},${dice.below(1000)}`);
    return lines(`time,${field}`, ...rows);
  }

  ["exact", "backward", "forward", "nearest", "linear"].forEach((rule, number) => {
    it(`gives the bytes and counts of its twin, with --match ${rule}`, async () => {
      for (let round = 0; round < 12; round++) {
        const dice = diceFrom(round * 10 + number);
        const names = ["a", "b", "c", "d"].slice(0, 2 + (round % 3));
        const folder = folderWith(Object.fromEntries(names.map((name) => [name, logOf(dice, name)])));
        const options = [
          `--match=${rule}`,
          `--how=${dice.pick("inner", "left")}`,
          ...dice.pick([], ["--duplicates=first"], ["--duplicates=last"]),
          ...(rule === "exact" ? [] : dice.pick([], ["--tolerance=1"], ["--tolerance=2"])),
        ];
        const args = ["join", ...names.map(folder.path), ...options];
        expect(await expectTwinsAlike(folder, args, Sweep, "run", () => undefined)).to.be.an("object");
      }
    });
  });
});

describe("matching intervals by runs of rows", () => {
  const spellings = [
    (time) => 1.7e12 + time * 1000,
    (time) => `${1.7e9 + time}.000000001`,
    (time) => new Date(1.7e12 + time * 1000).toISOString(),
    (time) => new Date(1.7e12 + time * 1000).toISOString().slice(0, -1),
  ];

  function intervalsOf(dice, spell, isJson) {
    let start = 0;
    const rows = Array.from({ length: 40 }, (_, name) => {
      start += dice.pick(0, 1, 5, 20);
      const end = spell(start + dice.pick(0, 1, 3, 8, 30, 30, -1));
      const odd = dice.pick("", "2023-11-15 10:00:00 CET", "10:00", spellings[dice.below(4)](start + 2));
      return { start: spell(start), end: dice.chance(0.1) ? odd : end, name };
    });
    return isJson
      ? lines(...rows.map((row) => JSON.stringify(row)))
      : lines("start,end,name", ...rows.map(Object.values));
  }

  for (const [{ prototype }, method, decline] of [
    [Repeats, "count", () => 0],
    [PlainEnds, "read", () => undefined],
  ])
    it(`gives the bytes and counts of the twin of ${prototype.constructor.name}`, async () => {
      for (let round = 0; round < 40; round++) {
        const dice = diceFrom(round);
        const own = dice.below(4);
        const [spell, spellEnds] = [own, own === 3 ? 3 : dice.below(3)].map((place) => spellings[place]);
        const log = lines(
          "time,v",
          ...Array.from({ length: 500 }, (_, row) => `${spell(row - (row % 7 === 3))},${row}`),
        );
        const [a, b] = [false, true].map((isJson) => intervalsOf(dice, spellEnds, isJson));
        const folder = folderWith({ log, a, b });
        const options = [
          `--how=${dice.pick("inner", "left")}`,
          ...dice.pick([], ["--shift=a=-1.5s"], ["--duplicates=keep"], own > 1 ? ["--zone=Europe/Berlin"] : []),
          ...dice.pick([], [], [`--since=${spell(104)}`, `--until=${spell(207)}`]),
        ];
        const names = ["log", "a", "b"].slice(0, dice.pick(2, 3, 3));
        const args = ["join", ...names.map(folder.path), "--match=during", "--on-error=skip", ...options];
        expect(await expectTwinsAlike(folder, args, { prototype }, method, decline), args.join(" ")).to.be.an("object");
      }
    });

  const numbered = (count, rowOf) => Array.from({ length: count }, (_, row) => rowOf(row));

  it("goes no further than the intervals have been read", async () => {
    const padding = "x".repeat(20_000);
    const folder = folderWith({
      log: lines("time", ...numbered(3000, String)),
      spans: lines("start,end,name,padding", ...numbered(300, (span) => `${span * 10},9000,${span},${padding}`)),
    });
    // The intervals come in several batches, and those that are held back leave the queue empty.
    const options = ["--match=during", "--fields=spans=name", "--lateness=spans=25"];
    const { output } = await outcomeOf(folder, ["join", folder.path("log"), folder.path("spans"), ...options]);
    expect(output).to.equal(lines("time,name", ...numbered(3000, (time) => `${time},${Math.floor(time / 10)}`)));
  });

  it("counts every row of a run for --min-match", () => {
    const folder = folderWith({ log: lines("time", ...numbered(10, String)), spans: lines("start,end", "0,20") });
    expect(folder.run("join log spans --match during --min-match 90").status).to.equal(0);
  });

  it("reads an end by --time-format, even if it is a date without that too", () => {
    const folder = folderWith({
      log: lines("time", "2024-20-02 00:00:00"),
      spans: lines("start,end,name", "2024-01-01 00:00:00,2024-02-03 00:00:00,a"),
    });
    const { stdout } = folder.run(["join", "log", "spans", "--match=during", "--time-format=%Y-%d-%m %H:%M:%S"]);
    expect(stdout).to.match(/^2024-20-02 00:00:00,.*a$/m);
  });
});

describe("the sorting of tagged rows in the kernel", () => {
  for (const isJson of [false, true])
    it(`refuses the same controls as its twin, in ${isJson ? "JSON" : "a table"}`, async () => {
      for (const [seed, odd] of ["2", "10", "0.5", "null", '"maybe"', "-1"].entries()) {
        const dice = diceFrom(seed);
        const rows = Array.from({ length: 1200 }, (_, row) => {
          const [port, time] = [row % 2 ? "c1" : "i1", row >> 1];
          const value = row > 500 && row % 222 === 1 ? odd : dice.pick("0", "1", "true", "false");
          return isJson ? `{"port":"${port}","time":${time},"value":${value}}` : `${port},${time},${value}`;
        });
        const folder = folderWith({ log: lines(...(isJson ? [] : ["port,time,value"]), ...rows) });
        for (const action of ["stop", "skip"]) {
          const args = ["demux", folder.path("log"), "--ports=1", `--on-error=${action}`];
          const plain = await expectTwinsAlike(folder, args, BulkTags, "accept", ({ from }) => from);
          if (odd === '"maybe"' && action === "stop") expect(plain).to.match(/log:66[89]: /);
        }
      }
    });
});
