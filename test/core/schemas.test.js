import { expect } from "chai";
import { Arena } from "../../dist/core/rows/arena.js";
import { Schemas } from "../../dist/core/rows/schemas.js";
import { flatSkeleton } from "../../dist/core/rows/skeleton.js";
import { folderWith, lines } from "../support/command.js";
import { diceFrom } from "../support/logs.js";

/** How often schemas are retired while records come with these keys, and how many there are at most. */
function retirementsFor(count, keyOf) {
  const arena = new Arena();
  const schemas = new Schemas(arena);
  const known = new Set();
  const result = { retirements: 0, most: 0 };
  for (let record = 0; record < count; record++) {
    const key = keyOf(record);
    if (!known.has(key)) schemas.add({ input: 0, file: "log", skeleton: flatSkeleton(["time", key]), time: ["time"] });
    result.most = Math.max(result.most, known.add(key).size);
    if (!schemas.crowded) continue;
    schemas.retireAllBut(new Set());
    known.clear();
    result.retirements++;
  }
  arena.release();
  return result;
}

describe("JSON whose keys keep changing", () => {
  it("has few schemas at a time if no key comes back", () => {
    expect(retirementsFor(20_000, (record) => `k${record}`).most).to.be.below(1100);
  });

  it("keeps some thousand shapes that do come back", () => {
    const { below } = diceFrom(1);
    const { retirements, most } = retirementsFor(100_000, () => `k${below(5000)}`);
    expect(most).to.equal(5000);
    expect(retirements).to.be.below(5);
  });

  it("is passed on as it is, up to a record with too many keys", () => {
    const records = Array.from({ length: 3000 }, (_, time) => `{"time":${time},"é\\"}${time}":{"{k${time % 7}":1}}`);
    const keys = Array.from({ length: 70_000 }, (_, key) => `"${key}":0`);
    const folder = folderWith({ "log.ndjson": lines(...records, `{"time":3000,${keys.join()}}`) });
    const { stdout, stderr } = folder.run(["select", "log.ndjson", "--where", "true"]);
    expect(stdout === lines(...records)).to.equal(true);
    expect(stderr).to.include("65,536 columns");
  });
});
