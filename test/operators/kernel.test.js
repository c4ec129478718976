import { expect } from "chai";
import { BulkTags } from "../../dist/inputs/ports/bulk-tags.js";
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
