import { expect } from "chai";
import { gzipSync } from "node:zlib";
import { inflate } from "../../dist/io/gzip.js";
import { folderWith, lines } from "../support/command.js";

const COPY = "--route true -o o1=-";
const zeros = (count) => Buffer.alloc(count);
const FIRST = gzipSync(lines("time,v", "1,a"));
const SECOND = gzipSync(lines("2,b"));

async function inflated(parts, size) {
  const whole = Buffer.concat(parts);
  async function* rest() {
    for (let start = size; start < whole.length; start += size) yield whole.subarray(start, start + size);
  }
  let text = "";
  for await (const chunk of inflate(whole.subarray(0, size), rest(), "log.gz")) text += chunk;
  return text;
}

describe("gzip", () => {
  const sizes = [1, 2, 3, 7, FIRST.length - 1, FIRST.length, FIRST.length + 1, 1 << 20];

  it("is read past zeros, wherever its chunks end", async () => {
    for (const size of sizes) {
      const text = await inflated([FIRST, zeros(1), SECOND, SECOND, zeros(9), SECOND, zeros(5)], size);
      expect(text, `chunks of ${size}`).to.equal(lines("time,v", "1,a", "2,b", "2,b", "2,b"));
    }
  });

  it("is read past zeros after a member that fills many buffers", async () => {
    const long = "x".repeat(3 << 20);
    expect((await inflated([gzipSync(long), zeros(4), SECOND], 1 << 20)) === `${long}2,b\n`).to.equal(true);
  });

  it("is refused with anything else after a member, wherever its chunks end", async () => {
    for (const tail of ["\n", "2,b\n", "\0\n", "\0\0\x002,b\n", "\x1f", "\0\x1f", "\0\x1fx"]) {
      for (const size of sizes) {
        const outcome = await inflated([FIRST, Buffer.from(tail)], size).catch(({ message }) => message);
        expect(outcome, `${JSON.stringify(tail)} in chunks of ${size}`).to.match(/^log.gz: the gzip data/);
      }
    }
  });

  it("is treated alike in a file and in a pipe", () => {
    const folder = folderWith({
      "good.gz": Buffer.concat([FIRST, zeros(512), SECOND]),
      "bad.gz": Buffer.concat([FIRST, Buffer.from("\0\x002,b\n")]),
    });
    for (const commandFor of [(file) => `streamop demux ${file}`, (file) => `cat ${file} | streamop demux`]) {
      const good = folder.shell(`${commandFor("good.gz")} ${COPY}`);
      expect(good).to.include({ status: 0, stdout: lines("time,v", "1,a", "2,b") });
      const bad = folder.shell(`${commandFor("bad.gz")} ${COPY}`);
      expect(bad.stderr).to.include("followed by bytes that are not gzip");
      expect(bad.status).to.equal(1);
    }
  });
});

describe("the advice for a packed file that cannot be read", () => {
  const cases = [
    ["gzip", "is cut short", "gzip < log | head -c -4"],
    ["gzip", "has other bytes after it", "{ gzip < log; echo more; }"],
    ["zstd", "is cut short", "zstd < log | head -c -2"],
    ["zstd", "has too large a window", "zstd --long=30 < log"],
    ["xz", "is not read", "xz < log"],
    ["bzip2", "is not read", "bzip2 -1 < log"],
  ];
  for (const [tool, how, pack] of cases) {
    it(`repeats no row under --state: ${tool} that ${how}`, function () {
      const folder = folderWith({ log: lines("time,v", "1,a") });
      if (folder.shell(`command -v ${tool}`).status !== 0) this.skip();
      const run = (file) => folder.run(`demux ${file} --route true --duplicates keep -o o1=out.csv --state state`);
      expect(run("log").status).to.equal(0);
      folder.shell(`echo 2,b >> log; ${pack} > FILE`);
      const refused = run("FILE");
      expect(refused.status).to.equal(1);
      folder.shell(/\w+ -d.* FILE > .*/.exec(refused.stderr)[0]);
      expect(run("UNPACKED")).to.include({ status: 0, stderr: "" });
      expect(folder.read("out.csv")).to.equal(lines("time,v", "1,a", "2,b"));
    });
  }
});
