import { expect } from "chai";
import { Arena } from "../../../dist/core/rows/arena.js";
import { shortenFloat } from "../../../dist/formats/recordings/floats.js";
import { TextWriter } from "../../../dist/formats/recordings/text-writer.js";
import { diceFrom } from "../../support/logs.js";

const writer = new TextWriter(new Arena());
const floatOf = (bits) => new Float32Array(Uint32Array.of(bits).buffer)[0];

function spelt(float) {
  writer.float32(float);
  return writer.take().toString();
}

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
    const floats = texts.map((text) => Math.fround(Number(text)));
    expect(floats.map(spelt)).to.deep.equal(texts);
    expect(floats.map((float) => String(shortenFloat(float)))).to.deep.equal(texts);
  });

  it("is the same in the kernel as by its twin", () => {
    const dice = diceFrom(1);
    const edges = Array.from({ length: 255 }, (_, index) => [
      ...[0, 1, 2 ** 23 - 1].map((fraction) => floatOf(index * 2 ** 23 + fraction)),
      floatOf(index),
      Math.fround(10 ** ((index % 70) - 35)),
    ]);
    const random = Array.from({ length: 20_000 }, () => floatOf(dice.below(0x7f800000)) * dice.pick(1, -1));
    for (const float of [...edges.flat(), ...random]) expect(spelt(float)).to.equal(String(shortenFloat(float)));
  });
});
