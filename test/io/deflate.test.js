import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect } from "chai";
import fc from "fast-check";
import { Arena } from "../../dist/core/rows/arena.js";
import { SecondThread } from "../../dist/core/second-thread/second-thread.js";
import { THRESHOLDS } from "../../dist/core/thresholds.js";
import { Deflater } from "../../dist/io/deflate.js";
import { each, folderWith, TINY_ENVIRONMENT } from "../support/command.js";
import { holds } from "../support/decode.js";
import { diceFrom } from "../support/logs.js";

function noise(length, seed, alphabet) {
  const dice = diceFrom(seed);
  return Buffer.from(
    Array.from({ length }, () => (alphabet ? alphabet[dice.below(alphabet.length)] : dice.below(256))),
  );
}

function logsOf(rows) {
  const { below, pick } = diceFrom(1);
  const reading = () => (below(40_000) / 1000 - 20).toFixed(3);
  return {
    "a table": each(rows, (row) => `${1_700_000_000_000 + row * 20},${reading()},${reading()},${pick("on", "off")}`),
    JSON: each(rows, (row) => `{"time":${row / 4},"device":"pump-${below(9)}","flow":${reading()}}`),
    "long numbers that repeat": each(rows, (row) => `${row},${below(99) / 7001},${below(99) / 7013}`),
  };
}

describe("the writing of gzip", () => {
  const usual = { ...THRESHOLDS };
  let arena, deflater;
  before(() => (deflater = new Deflater({ arena: (arena = new Arena()) })));
  after(() => arena.release());
  beforeEach(() => (THRESHOLDS.leastDeflatedBytes = 1));
  afterEach(() => Object.assign(THRESHOLDS, usual));

  const packed = (bytes) => deflater.pack(Buffer.from(bytes));
  const comesBack = (bytes) => gunzipSync(packed(bytes)).equals(Buffer.from(bytes));

  it("gives back any mix of new and repeated bytes", () => {
    const alphabet = fc.constantFrom(undefined, ...["0123456789", "0123456789,.-\n", "01,", "a"].map(Buffer.from));
    const length = fc.oneof(fc.nat(20), fc.nat(600), fc.nat(9000));
    const part = fc.record({ length, alphabet, seed: fc.nat(2), back: fc.option(fc.nat(300), { freq: 2 }) });
    holds(150, fc.array(part, { maxLength: 40, size: "max" }), (parts) => {
      const add = (all, { alphabet, back, length, seed }) =>
        Buffer.concat([
          all,
          back && all.length ? Buffer.alloc(length, all.subarray(-back)) : noise(length, seed, alphabet),
        ]);
      expect(comesBack(parts.reduce(add, Buffer.alloc(0)))).to.equal(true);
    });
  });

  it("spells matches of every length", () => {
    for (let length = 1; length < 540; length++) {
      const piece = noise(length, length);
      expect(comesBack(Buffer.concat([piece, noise(3, 1), piece, noise(20, 2)])), String(length)).to.equal(true);
    }
  });

  it("reaches back as far as the format allows, and no further", () => {
    const piece = noise(200, 1);
    const sizes = [32_767, 32_768, 32_769, 65_536, 65_537].map((distance) => {
      const bytes = Buffer.concat([piece, Buffer.alloc(distance - piece.length), piece]);
      expect(comesBack(bytes), String(distance)).to.equal(true);
      return packed(bytes).length;
    });
    expect(sizes[2] - sizes[1]).to.be.above(100);
  });

  it("does not reach back before the start", () => {
    const piece = noise(40, 1);
    for (let byte = 0; byte < 256; byte++) expect(comesBack([...piece, byte, ...piece])).to.equal(true);
  });

  it("keeps codes within 15 bits where some bytes are very rare", () => {
    const bytes = noise(65_000, 1, Buffer.from("0123456789"));
    const letters = Array.from({ length: 14 }, (_, rank) => Array(Math.ceil(4 * 1.7 ** rank)).fill(0x61 + rank));
    letters.flat().forEach((letter, place) => (bytes[(place * 7919) % bytes.length] = letter));
    expect(comesBack(bytes)).to.equal(true);
  });

  it("keeps within its room, however many tokens a block has", () => {
    const size = arena.kernel.roomToDeflate();
    const bytes = Buffer.concat([noise(31_000, 1), Buffer.alloc(65_536 - 31_000), noise(70_000, 2)]);
    const [text, room, out] = [arena.store(bytes), arena.allocateZeroed(size * 2), arena.allocate(1 << 19)];
    arena.kernel.deflate(text.start, text.start + bytes.length, room.start, out.start);
    expect(arena.bytes.subarray(room.start + size, room.end).some(Boolean)).to.equal(false);
  });

  it("needs no more memory once it has begun", () => {
    const full = new Arena();
    const { pack } = new Deflater({ arena: full });
    full.allocate = () => expect.fail("the memory is used up");
    const bytes = noise(600_000, 1);
    expect(gunzipSync(pack(bytes)).equals(bytes)).to.equal(true);
    full.release();
  });

  it("lets --append check a header that has grown by being compressed", () => {
    const { below, pick } = diceFrom(1);
    const letter = () => String.fromCharCode(pick(0x3f + below(60), 0x100 + below(0x600), 0x4e00 + below(0x5000)));
    const header = `time,${Array.from({ length: 150_000 }, letter).join("")}\n`;
    const folder = folderWith({ a: `${header}1,2\n`, b: `${header}3,4\n` });
    for (const input of ["a", "b"])
      expect(folder.run(`select ${input} -o out.csv.gz --append`, { env: TINY_ENVIRONMENT }).status).to.equal(0);
    const file = readFileSync(folder.path("out.csv.gz"));
    expect(file.length).to.be.above(Buffer.byteLength(header) + 5000);
    expect(gunzipSync(file).toString() === `${header}1,2\n3,4\n`).to.equal(true);
  });

  it("hardly grows what cannot be compressed", () => {
    const bytes = noise(300_000, 1);
    expect(comesBack(bytes)).to.equal(true);
    expect(packed(bytes).length).to.be.below(bytes.length * 1.01);
  });

  for (const [name, text] of Object.entries(logsOf(10_000)))
    it(`makes ${name} about as small as zlib's level 4 does`, () => {
      expect(comesBack(text)).to.equal(true);
      expect(packed(text).length).to.be.below(gzipSync(text, { level: 4 }).length * 1.1);
    });

  it("gives the same bytes whatever was in memory before", () => {
    const text = each(9, () => "time,0.00000000001234567890123456");
    for (let length = 60; length < text.length; length++) {
      const [one, other] = ["7", ","].map((filling) => {
        packed(text.slice(0, length) + filling.repeat(32));
        return packed(text.slice(0, length)).toString("hex");
      });
      expect(one).to.equal(other);
    }
  });

  it("gives the same bytes with a second thread", async () => {
    const thread = new SecondThread(arena);
    Object.assign(THRESHOLDS, { memberBytes: 20_000, threadHeadStart: 10_000 });
    const text = logsOf(3000).JSON;
    try {
      expect(new Deflater({ arena, spareThread: thread }).pack(Buffer.from(text)).equals(packed(text))).to.equal(true);
      expect([thread.isStarted, comesBack(text)]).to.eql([true, true]);
    } finally {
      await thread.close();
    }
  });

  it("makes one file for any --jobs, which gzip itself reads and --append goes on with", () => {
    const text = `time,x,y,state\n${logsOf(50_000)["a table"]}`;
    const folder = folderWith({ "a.csv": text, "b.csv": "time,x,y,state\n1800000000000,1,2,on\n" });
    const run = (args) => expect(folder.run(args).status).to.equal(0);
    for (const jobs of [1, 3]) run(`select a.csv -o ${jobs}.csv.gz --jobs ${jobs}`);
    expect(readFileSync(folder.path("1.csv.gz")).equals(readFileSync(folder.path("3.csv.gz")))).to.equal(true);
    run("select b.csv -o 3.csv.gz --append");
    expect(folder.shell("gzip -dc 3.csv.gz").stdout === `${text}1800000000000,1,2,on\n`).to.equal(true);
  });
});
