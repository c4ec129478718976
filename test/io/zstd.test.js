import { expect } from "chai";
import { inflateZstd, inflateZstdBlock } from "../../dist/io/zstd.js";
import { folderWith, lines } from "../support/command.js";
import { survivesDamage } from "../support/recordings/damage.js";
import { zstdOf } from "../support/recordings/zip.js";

const FIRST = zstdOf(["time,v\n", "1,a\n"]);
const SECOND = zstdOf(["2,", ["b", 3], "\n"]);
const SKIPPED = Buffer.from("S*M\x18\x03\0\0\0a\0c");
const RUNS = zstdOf(new Array(8).fill(["x", 1 << 17]));

async function inflated(parts, size) {
  const whole = Buffer.concat(parts);
  async function* rest() {
    for (let start = size; start < whole.length; start += size) yield whole.subarray(start, start + size);
  }
  let text = "";
  for await (const chunk of inflateZstd(whole.subarray(0, size), rest(), "log.zst")) text += chunk;
  return text;
}

describe("zstd", () => {
  it("is read frame after frame, wherever its chunks end", async () => {
    for (const size of [1, 2, 3, 7, FIRST.length, 1 << 20]) {
      const text = await inflated([SKIPPED, FIRST, Buffer.alloc(3), SECOND, SKIPPED, RUNS, Buffer.alloc(1)], size);
      expect(text === lines("time,v", "1,a", "2,bbb") + "x".repeat(1 << 20), `chunks of ${size}`).to.equal(true);
    }
  });

  it("is refused wherever it is cut, and with anything else after it", async () => {
    const outcome = (...parts) => inflated(parts, 5).catch(({ message }) => message);
    for (let end = 1; end < SECOND.length; end++)
      expect(await outcome(FIRST, SECOND.subarray(0, end))).to.equal("log.zst: the zstd data is cut short");
    expect(await outcome(FIRST, Buffer.from("2,b\n3,c\n"))).to.include("bytes that are not zstd");
    expect(await outcome(zstdOf(["a"], 28))).to.include("a window of more than 128 MiB");
  });

  it("holds a block to its stated size, and is not upset by one that fails", () => {
    const block = (bytes, size) => () => inflateZstdBlock(bytes, size, (cause) => new Error(cause)).toString();
    expect(block(RUNS, 9)).to.throw("more than its stated size");
    expect(block(SECOND, 7)).to.throw("cut short");
    expect(block(SECOND.subarray(0, -1), 5)).to.throw("cut short");
    expect(block(Buffer.from("not zstd"), 5)).to.throw("cannot be inflated");
    expect([block(SECOND, 6)(), block(SECOND, 6)()]).to.eql(["2,bbb\n", "2,bbb\n"]);
  });

  it("is treated alike in a file and in a pipe, and names its input", () => {
    const folder = folderWith({ "a.csv.zst": Buffer.concat([SKIPPED, FIRST, SECOND]) });
    expect(folder.shell("cat a.csv.zst | streamop select").stdout).to.equal(lines("time,v", "1,a", "2,bbb"));
    expect(folder.run("merge a.csv.zst").stdout).to.equal(lines("port,time,v", "a,1,a", "a,2,bbb"));
  });

  it("goes on from a state, also once the file has been compressed", () => {
    const folder = folderWith({ log: lines("time,v", "1,a") });
    const run = () => folder.run("select log -o out.csv --state state");
    expect(run().status).to.equal(0);
    for (const frames of [
      [FIRST, SECOND],
      [FIRST, SECOND, zstdOf(["3,c\n"])],
    ]) {
      folder.write("log", Buffer.concat(frames));
      expect(run()).to.include({ status: 0, stderr: "" });
    }
    expect(folder.read("out.csv")).to.equal(lines("time,v", "1,a", "2,bbb", "3,c"));
  });

  it("checks the checksum that the real tool writes, and survives damage", async function () {
    const rows = Array.from({ length: 300 }, (_, time) => `${time},${time % 7}`);
    const folder = folderWith({ log: lines("time,v", ...rows) });
    if (folder.shell("command -v zstd").status !== 0) this.skip();
    const whole = Buffer.from(folder.shell("zstd < log | base64").stdout, "base64");
    expect(await inflated([whole], 100)).to.equal(folder.read("log"));
    await survivesDamage(whole, "");
    whole[whole.length - 1] ^= 1;
    folder.write("bad", whole);
    const { status, stderr } = folder.run("select bad");
    expect([status, stderr.split("\n")[0]]).to.eql([1, "streamop: bad: the zstd data is damaged (a checksum fails)"]);
  });
});
