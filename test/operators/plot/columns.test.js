import { expect } from "chai";
import { run } from "../../../dist/index.js";
import { SparseFields } from "../../../dist/operators/plot/sparse-fields.js";
import { folderWith, lines } from "../../support/command.js";

const titlesOf = ({ stdout }) => stdout.match(/^\S+(?= {2}\w)/gm).filter((title) => !title.startsWith("k"));

/** These have so many lists of keys that they come to share a union. */
function logWith(membersAt) {
  const optional = (time) =>
    [...Array(12).keys()].flatMap((bit) => ((time >> bit) & 1 ? `,"k${bit}":${time}` : [])).join("");
  return lines(...Array.from({ length: 4000 }, (_, time) => `{"time":${time}${optional(time)}${membersAt(time)}}`));
}

describe("the fields of a plot", () => {
  for (const [what, flags, membersAt, titles] of [
    [
      "elements",
      "",
      (time) => `,"a":${time > 3005 ? "[2]" : null},"b":${time > 3000 ? "[1]" : null}`,
      ["b[0]", "a[0]"],
    ],
    ["keys", "--since 3000", (time) => (time < 3000 ? ',"a":2,"b":3' : ',"b":3,"a":2'), ["b", "a"]],
  ])
    it(`have their ${what} in the order of the rows that are drawn`, () => {
      expect(titlesOf(folderWith({ log: logWith(membersAt) }).run(`plot log ${flags}`.trim()))).to.deep.equal(titles);
    });

  it("have their elements in the order of the fields where all rows have the same keys", () => {
    const log = lines('{"time":1,"a":null,"b":[1]}', '{"time":2,"a":[2],"b":[1]}');
    expect(titlesOf(folderWith({ log }).run("plot log"))).to.deep.equal(["a[0]", "b[0]"]);
  });

  it("are drawn alike whether or not they are taken from only the rows that have them", async () => {
    const folder = folderWith({
      log: logWith((time) => `,"id":${time % 2},"x":${time % 900 === 0 ? null : time % 7}`),
    });
    const { addFromUnion } = SparseFields.prototype;
    const pageWith = async (add, flags) => {
      SparseFields.prototype.addFromUnion = add;
      await run(["plot", folder.path("log"), "-o", folder.path("page.html"), ...flags]).finally(
        () => (SparseFields.prototype.addFromUnion = addFromUnion),
      );
      return folder.read("page.html");
    };
    for (const flags of [[], ["--by=id"]]) {
      let taken = 0;
      const page = await pageWith(function (column, path) {
        return addFromUnion.call(this, column, path) && ++taken > 0;
      }, flags);
      expect(page).to.equal(await pageWith(() => false, flags));
      expect(taken).to.be.above(10);
    }
  });

  it("leave a long wait between booleans empty, once one has come twice", () => {
    const rows = ["0,on", "1,off", "2,off", "3,on", "4,on", "5,off", "6,off", "100,on", "101,on", "102,off"];
    expect(folderWith({ log: lines("time,x", ...rows) }).run("plot log").stdout).not.to.include("▁".repeat(20));
  });

  it("are flags where they have only 0 and 1, in quotes or not", () => {
    const figureWith = (quote) => {
      const log = lines(...[0, 1, 1, 0].map((flag, time) => `{"time":${time},"on":${quote}${flag}${quote}}`));
      return folderWith({ log }).run("plot log").stdout;
    };
    expect(figureWith('"')).to.equal(figureWith("")).and.to.include("█");
  });
});
