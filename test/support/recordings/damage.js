// Holds a reader to seeded damage: whatever a file has become, the run ends by itself, in order or with an error of ours.
import { expect } from "chai";
import { run, StreamopError } from "../../../dist/index.js";
import { folderWith } from "../command.js";
import { diceFrom } from "../logs.js";

const ROUNDS = 120 * Number(process.env.STREAMOP_EFFORT ?? 1);
const MOST_GROWTH_BYTES = 400 << 20;

function damaged(whole, dice) {
  const bytes = Buffer.from(whole.subarray(0, dice.chance(0.2) ? dice.below(whole.length) : undefined));
  for (let left = dice.pick(0, 1, 1, 2, 8); left > 0 && bytes.length > 0; left--) {
    const at = dice.below(bytes.length);
    bytes.fill(
      dice.pick(0, 0x7f, 0x80, 0xff, dice.below(256)),
      at,
      Math.min(bytes.length, at + dice.pick(1, 1, 2, 4, 8)),
    );
  }
  return bytes;
}

/** `part` is like ":imu", or empty. */
export async function survivesDamage(whole, part) {
  const folder = folderWith();
  const before = process.memoryUsage.rss();
  const outcomes = new Set();
  for (let seed = 0; seed < ROUNDS; seed++) {
    folder.write("file", damaged(whole, diceFrom(seed)));
    const args = ["select", folder.path("file") + part, "--on-error", "skip", "--max-buffer", "16MiB", "--quiet"];
    const error = await run([...args, "-o", folder.path("out.ndjson")]).then(
      () => undefined,
      (thrown) => thrown,
    );
    if (error) expect(error, `seed ${seed}: ${error.stack}`).to.be.instanceOf(StreamopError);
    expect(error?.message ?? "", `seed ${seed}`).not.to.match(/cannot read .*: [A-Z]/);
    outcomes.add(error === undefined);
  }
  expect([...outcomes], "some runs succeed, and some fail").to.have.members([true, false]);
  expect(process.memoryUsage.rss() - before).to.be.below(MOST_GROWTH_BYTES);
}
