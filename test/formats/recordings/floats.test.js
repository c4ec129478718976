import { expect } from "chai";
import { shortenFloat, shortenSlowly } from "../../../dist/formats/recordings/floats.js";
import { diceFrom } from "../../support/logs.js";

describe("a 32-bit float", () => {
  it("is the shortest decimal that reads back as it", () => {
    const texts = [
      "9.81",
      "0.1",
      "-16777216",
      "3.4028235e+38",
      "1e-45",
      "1.1754944e-38",
      "0.0029683835",
      "8589974000",
      "1.2621775e-29",
      "NaN",
      "-Infinity",
      "0",
    ];
    expect(texts.map((text) => String(shortenFloat(Math.fround(Number(text)))))).to.deep.equal(texts);
  });

  it("is the same by the quick way and the slow", () => {
    const dice = diceFrom(1);
    const random = () => new Float32Array(Uint32Array.of(dice.below(0x7f800000)).buffer)[0];
    const powers = Array.from({ length: 250 }, (_, index) => [
      2 ** (index - 125),
      Math.fround(10 ** ((index % 70) - 35)),
    ]);
    for (const float of [...powers.flat(), ...Array.from({ length: 20_000 }, random)])
      expect(shortenFloat(float), String(float)).to.equal(shortenSlowly(float));
  });
});
