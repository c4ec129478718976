import { expect } from "chai";
import { folderWith, lines } from "../../support/command.js";

describe("a word that begins like NaN or inf", () => {
  it("is a number only if it is one of those", () => {
    const log = lines(
      "time,x",
      ...["INFO", "nanny", "Infinity", "inf"].flatMap((x, step) => [`${step * 10},${x}`, `${step * 10 + 1},1`]),
    );
    const { stdout } = folderWith({ log }).run("window log --every 10 --agg max(*) -q");
    expect(stdout.match(/(?<=\d,).*/g).map((max) => max === "1")).to.deep.equal([true, true, false, false]);
  });
});

describe("a string of JSON with escapes", () => {
  it("means what it does without them", () => {
    const texts = ["12", "NaN", "-1.5", "inf", "21.5°C", "größe", "温度", "Né", "true", "2024-01-02\u00a003:04"];
    const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
    const outputOf = (spell) => {
      const all = texts.flatMap((text) => [...text].map((_, at) => spell(text, at)));
      const log = lines(...all.map((text, time) => `{"time":${time},"x":"${text}"}`));
      return folderWith({ log }).run("window log --every 1 --agg sum(*),n=sum(number(x)),c=count(x) --to csv -q")
        .stdout;
    };
    const plain = outputOf((text) => text);
    expect(plain).to.include("21.5°C");
    expect(outputOf((text, at) => text.slice(0, at) + escape(text[at]) + text.slice(at + 1))).to.equal(plain);
  });
});
