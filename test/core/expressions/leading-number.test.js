import { expect } from "chai";
import fc from "fast-check";
import { leadingNumber } from "../../../dist/core/expressions/leading-number.js";
import { folderWith, lines } from "../../support/command.js";

describe("the number at the start of a text", () => {
  it("is in the kernel what the regular expression finds", () => {
    const anyPart = fc.constantFrom("1", "0", "12", "345", "6789", ",", ",000", ",250", ",25", ".5", ".", " W", "e");
    const anyText = fc.tuple(fc.constantFrom("", "", "-", "+", "v"), fc.array(anyPart, { minLength: 1, maxLength: 5 }));
    const texts = fc.sample(anyText, { seed: 4, numRuns: 3000 }).map(([sign, parts]) => `${sign}${parts.join("")} x`);
    const log = lines("time,x", ...texts.map((text, time) => `${time},"${text}"`));
    const { stdout } = folderWith({ log }).run("select log --add n=number(x) --to ndjson -q");
    const found = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).n);
    const expected = texts
      .map((text) => Number(leadingNumber(text)?.digits) + 0)
      .map((n) => (Number.isFinite(n) ? n : null));
    expect(found.map((n) => (n === null ? n : n + 0))).to.deep.equal(expected);
  });
});
