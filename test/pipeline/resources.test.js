import { expect } from "chai";
import { Resources } from "../../dist/pipeline/resources.js";

describe("the second thread", () => {
  for (const [jobs, partitionThreads, hasPipeThread, isSpare] of [
    [1, 0, false, false],
    [2, 0, false, true],
    [2, 0, true, false],
    [2, 1, false, false],
    [8, 6, false, true],
  ]) {
    const others = `${partitionThreads} on partitions${hasPipeThread ? " and one on a pipe" : ""}`;
    it(`is ${isSpare ? "" : "not "}spare with --jobs ${jobs}, beside ${others}`, async () => {
      const resources = new Resources(jobs);
      resources.partitionThreads = partitionThreads;
      resources.onPipeThread?.(hasPipeThread);
      expect(resources.spareThread !== undefined).to.equal(isSpare);
      await resources.close();
    });
  }
});
