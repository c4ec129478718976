import { expect } from "chai";
import { asEncoding } from "../../dist/plan/encodings.js";
import { chunkSizes, decode, holds } from "../support/decode.js";
import { expectClean, expectRefused, pass } from "../support/reading.js";

const logOf = (...cells) =>
  Buffer.from(
    `time,v\n${cells.map((hex, time) => `${time},${Buffer.from(hex, "hex").toString("latin1")}\n`).join("")}`,
    "latin1",
  );
const valuesOf = ({ rows }) => rows.map(({ cells, verdict }) => cells?.[1] ?? verdict);

describe("a stated encoding", () => {
  const SAMPLES = {
    cp932: ["89ce87401a", "火①\x1a", "fd"],
    cp949: ["b0a181418c63c652a2e6", "가갂똠힣€", "81"],
    "iso-2022-jp": ["1b2442323945591b2842", "温度", "e9"],
    "UTF-8-SIG": ["c3a9", "é", "e9"],
    "windows-1252": ["80e9", "€é", "81"],
    "windows-1253": ["e1", "α", "d2"],
    ascii: ["41", "A", "e9"],
  };
  for (const [name, [bytes, text, lacking]] of Object.entries(SAMPLES)) {
    it(`is applied, and a byte that it lacks makes a bad row: ${name}`, () => {
      const encoding = asEncoding(name, "--encoding");
      holds(10, chunkSizes, (sizes) => {
        const found = decode(logOf(bytes, lacking, bytes), { encoding, sizes, restarts: true });
        expect(valuesOf(found)).to.eql([text, "bad", text]);
      });
    });
  }

  it("is named when a row does not fit it", () => {
    expectRefused(pass(logOf("41", "fd", "41"), "--encoding cp932"), 1, "log.csv:3", "not valid shift_jis");
  });

  it("gives way to a byte order mark, and says so", () => {
    const topicsWith = (encoding) => decode("\ufefftime,v\n1,é\n", { encoding }).notices.map(({ topic }) => topic);
    expect([topicsWith("windows-1252"), topicsWith("utf-8")]).to.eql([["byte order mark"], []]);
  });
});

describe("a guessed encoding", () => {
  it("refuses half a character of UTF-16", () => {
    expect(valuesOf(decode(Buffer.from("time,v\n1,😀\n2,\ud83d\n3,x\n", "utf16le")))).to.eql(["😀", "bad", "x"]);
  });

  it("gets one note for runs of high bytes, wherever chunks end", () => {
    holds(20, chunkSizes, (sizes) => {
      expect(decode(logOf("89ce976a93fa", "89ce976a"), { sizes, restarts: true }).notices).to.have.length(1);
      expect(decode(logOf("4772f6df65", "e4e4"), { sizes, restarts: true }).notices).to.eql([]);
    });
  });

  it("can be corrected as the note says", () => {
    const log = logOf("89ce976a93fa");
    expect(pass(log).stderr).to.match(/note: .*Windows-1252[^]*--encoding, such as shift_jis/);
    expectClean(pass(log, "--encoding shift_jis"), "time,v", "0,火曜日");
  });
});
