import { existsSync, readdirSync } from "node:fs";
import { expect } from "chai";
import { ENVIRONMENT, folderWith } from "../support/command.js";
import { CLOCKS, commandOf, diceFrom, FORMATS, logOf } from "../support/logs.js";
import { WATCHED } from "../support/threads.js";

const RUNS = 6 * Number(process.env.STREAMOP_EFFORT ?? 1);
const TINY = { ...WATCHED, STREAMOP_TINY_THRESHOLDS: "1" };

/** All that a run leaves behind. */
function outcomeOf(folder, command, env) {
  const { status, stdout, stderr } = folder.run(command, { env });
  // How far each input had been read when one stopped the run goes with the size of a batch too.
  if (status === 1 && command.startsWith("join a b")) return { status, stdout };
  const outputs = existsSync(folder.path("out")) ? readdirSync(folder.path("out")).map((name) => `out/${name}`) : [];
  const files = ["rejects", "stats", ...outputs].filter((name) => existsSync(folder.path(name)));
  const { rejects = "", ...others } = Object.fromEntries(files.map((name) => [name, folder.read(name)]));
  return { status, stdout, stderr, rejects: rejects.split("\n").sort(), ...others };
}

describe("with tiny thresholds, two threads and high addresses", () => {
  const formats = Object.keys(FORMATS);
  formats.forEach((format, index) => {
    it(`${format} gives the bytes, messages, rejects and accounts of one plain thread`, function () {
      this.timeout(RUNS * 20_000);
      let telling = 0;
      for (let run = 0; run < RUNS; run++) {
        const seed = run * formats.length + index;
        const dice = diceFrom(seed);
        const clock = dice.pick(...CLOCKS);
        const files = { a: logOf(dice, format, clock), b: logOf(dice, dice.pick(...formats), clock) };
        const command = commandOf(dice, clock);
        const plain = outcomeOf(folderWith(files), `${command} --jobs 1`, ENVIRONMENT);
        const folder = folderWith(files);
        const env = { ...TINY, STREAMOP_FIRST_ADDRESS: dice.pick(0, 2 ** 31 - 2 ** 16, 2 ** 31, 3.5 * 2 ** 30) };
        const tiny = outcomeOf(folder, `${command} --jobs ${dice.pick(2, 4)}`, env);
        expect(tiny, `seed ${seed}: ${command}`).to.deep.equal(plain);
        if (plain.status === 0 && existsSync(folder.path("scanned"))) telling++;
      }
      expect(telling, "runs that succeeded, and in which the second thread scanned").to.be.at.least(RUNS / 4);
    });
  });
});
