import { setImmediate } from "node:timers/promises";
import { expect } from "chai";
import { THRESHOLDS } from "../../dist/core/thresholds.js";
import { Backlog } from "../../dist/io/backlog.js";
import { giveBack, lend } from "../../dist/io/buffers.js";
import { Output } from "../../dist/io/output.js";

const ignore = () => undefined;
const size = THRESHOLDS.leastUncopiedBytes;

function outputTo(target) {
  const settings = { leastBytes: 16, mostBytes: size * 32, backlog: new Backlog(ignore), onProgress: ignore };
  return new Output({ label: "out" }, target, settings, 0);
}

describe("an output", () => {
  it("writes lent bytes one piece at a time, in order, and returns them after the last", async () => {
    const events = [];
    const output = outputTo({
      isFile: true,
      write: async (bytes) => {
        events.push(`begin ${bytes.toString("latin1", 0, 1)}`);
        await setImmediate();
        events.push("end");
      },
    });
    const loan = lend(new ArrayBuffer(size * 2), () => events.push("returned"));
    output.write(Buffer.from("a"));
    output.write(loan.subarray(0, size).fill("b"));
    output.write(loan.subarray(size).fill("c"));
    giveBack(loan);
    await output.flush();
    expect(events).to.deep.equal(["begin a", "end", "begin b", "end", "begin c", "end", "returned"]);
  });

  it("gathers copies of lent bytes for a reader that has not come", () => {
    const output = outputTo({ write: () => new Promise(ignore) });
    let returned = 0;
    for (let piece = 0; piece < 64; piece++) {
      const loan = lend(new ArrayBuffer(size), () => returned++);
      output.write(loan);
      giveBack(loan);
    }
    expect({ returned, isCongested: output.isCongested }).to.deep.equal({ returned: 64, isCongested: false });
  });
});
