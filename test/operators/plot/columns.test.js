import { expect } from "chai";
import { ENVIRONMENT, folderWith, lines, TINY_ENVIRONMENT } from "../../support/command.js";

const titlesOf = ({ stdout }) => stdout.match(/^\S+(?= {2}\w)/gm).filter((title) => !title.startsWith("k"));

/** With tiny thresholds, these soon share a union. */
function logWith(membersAt) {
  const optional = (time) => [..."0123456"].flatMap((bit) => ((time >> bit) & 1 ? `,"k${bit}":${time}` : [])).join("");
  return lines(...Array.from({ length: 120 }, (_, time) => `{"time":${time}${optional(time)}${membersAt(time)}}`));
}

describe("the fields of a plot", () => {
  for (const [what, flags, membersAt, titles] of [
    ["elements", "", (time) => `,"a":${time > 100 ? "[2]" : null},"b":${time > 99 ? "[1]" : null}`, ["b[0]", "a[0]"]],
    ["keys", "--since 100", (time) => (time < 100 ? ',"a":2,"b":3' : ',"b":3,"a":2'), ["b", "a"]],
  ])
    it(`have their ${what} in the order of the rows that are drawn, however those are read`, () => {
      const folder = folderWith({ log: logWith(membersAt) });
      for (const env of [ENVIRONMENT, TINY_ENVIRONMENT])
        expect(titlesOf(folder.run(`plot log ${flags}`.trim(), { env }))).to.deep.equal(titles);
    });

  it("are flags where they have only 0 and 1, in quotes or not", () => {
    const figureWith = (quote) => {
      const log = lines(...[0, 1, 1, 0].map((flag, time) => `{"time":${time},"on":${quote}${flag}${quote}}`));
      return folderWith({ log }).run("plot log").stdout;
    };
    expect(figureWith('"')).to.equal(figureWith("")).and.to.include("█");
  });
});
