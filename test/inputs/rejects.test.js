import { expect } from "chai";
import fc from "fast-check";
import { Arena } from "../../dist/core/rows/arena.js";
import { RowStore } from "../../dist/core/rows/store.js";
import { Rejects } from "../../dist/inputs/rejects.js";
import { folderWith, lines } from "../support/command.js";
import { holds } from "../support/decode.js";

const INPUTS = [
  { name: "a", files: ["one"] },
  { name: 'é","reason":"x","text":"', files: ["one", 'two "2"'] },
];
const drop = fc.record({
  input: fc.nat(1),
  file: fc.constantFrom(...INPUTS[1].files),
  reason: fc.constantFrom("late", "late", "filtered"),
  line: fc.oneof(fc.constantFrom(0, 1, 9, 10, 99, 100, 2 ** 31 - 1, 2 ** 31, 2 ** 40), fc.nat()),
  text: fc.oneof(
    fc.string({ unit: fc.constantFrom(...'ab1, "\\/\t\r\n\0\x1f\x7fé温😀\u2028') }),
    fc.constantFrom(1023, 1024, 1025).map((length) => "\x01".repeat(length)),
  ),
  isSpoilt: fc.constantFrom(false, false, false, true),
});

describe("a line of the rejects file", () => {
  it("is the same from a row's bytes as through JSON.stringify", () => {
    const store = new RowStore(new Arena());
    const { arena, schemas } = store;
    holds(500, fc.array(drop), (drops) => {
      const [quickLines, plainLines] = [[], []];
      const [quick, plain] = [quickLines, plainLines].map(
        (all) => new Rejects({ write: (bytes) => all.push(bytes.toString("latin1")) }),
      );
      for (const { file, input, isSpoilt, line, reason, text } of drops) {
        const schema = schemas.addOnce({ input, file, names: ["v"], time: [] });
        const row = store.build(schema, { line, status: 0, cells: ["cell"], text });
        if (isSpoilt && text) arena.bytes[arena.endOf(row) - 1] = 0xc3;
        quick.addRow(INPUTS[input], schemas, row, reason);
        plain.add(INPUTS[input], schemas.originOf(row), reason);
      }
      store.clear();
      expect(quickLines).to.deep.equal(plainLines);
    });
  });
});

describe("the rejects of skipped rows", () => {
  for (const [format, top, good, bad] of [
    ["JSON", [], (time) => `{"time":${time}}`, ["reset", '{"time":7,"v":[1', '{"v":"é"}']],
    ["a table", ["time,v"], (time) => `${time},1`, ["reset", "7,1,2,3", '"no, 7",é']],
  ])
    it(`have each text, in the order of the lines, among the late ones of ${format}`, () => {
      const drops = [...bad, good(0), ...bad, bad[0], good(0)];
      const texts = [...top, good(1), ...drops.flatMap((text, place) => [text, good(place + 2)]), bad[0], bad[0]];
      const folder = folderWith({ log: lines(...texts) });
      expect(folder.run("window log --every 5 --agg count() --on-error skip --rejects rejects").stderr).to.contain(
        "ends in a footer",
      );
      const rejects = folder.read("rejects").trim().split("\n").map(JSON.parse);
      expect(rejects.map(({ line, text }) => [texts[line - 1], text])).to.eql(
        [...drops, bad[0], bad[0]].map((text) => [text, text]),
      );
    });
});
