import { setImmediate } from "node:timers/promises";
import { expect } from "chai";
import { THRESHOLDS } from "../../dist/core/thresholds.js";
import { Backlog } from "../../dist/io/backlog.js";
import { giveBack, lend } from "../../dist/io/buffers.js";
import { Output } from "../../dist/io/output.js";

const ignore = () => undefined;

describe("an output", () => {
  it("writes lent bytes one piece at a time, in order, and returns them after the last", async () => {
    const events = [];
    const target = {
      write: async (bytes) => {
        events.push(`begin ${bytes.toString("latin1", 0, 1)}`);
        await setImmediate();
        events.push("end");
      },
    };
    const settings = { leastBytes: 16, mostBytes: 64, backlog: new Backlog(ignore), onProgress: ignore };
    const output = new Output({ label: "out" }, target, settings, 0);
    const size = THRESHOLDS.leastUncopiedBytes;
    const loan = lend(new ArrayBuffer(size * 2), () => events.push("returned"));
    output.write(Buffer.from("a"));
    output.write(loan.subarray(0, size).fill("b"));
    output.write(loan.subarray(size).fill("c"));
    giveBack(loan);
    await output.flush();
    expect(events).to.deep.equal(["begin a", "end", "begin b", "end", "begin c", "end", "returned"]);
  });
});
