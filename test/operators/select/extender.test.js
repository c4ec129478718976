import { expect } from "chai";
import fc from "fast-check";
import { run } from "../../../dist/index.js";
import { SelectOperator } from "../../../dist/operators/select/select.js";
import { each, folderWith, lines } from "../../support/command.js";
import { anyRecords, holdsInTime, logOf, outcomeOf } from "../../support/making.js";

const additions = fc.subarray([
  "a=x",
  "b=x * y",
  "c=x > y",
  "d=round(y, 3)",
  "e=1.50",
  "x=y / 3",
  "f=label",
  `g=if(x > 1, 'hot, "dry"', if(x > 0, "", "é"))`,
  `h="${"long ".repeat(9)}"`,
  "i=fill(upper(label))",
]);
const conditions = fc.constantFrom("true", "x > 0", "x < y");

describe("select in the kernel", () => {
  for (const isJson of [false, true])
    it(`gives the bytes and accounts of its twin, in ${isJson ? "JSON" : "a table"}`, () =>
      holdsInTime(150, anyRecords, additions, conditions, fc.boolean(), async (records, added, condition, isTiny) => {
        const folder = folderWith({ log: logOf([{ time: "0", x: "1", y: "2", label: '"a"' }, ...records], isJson) });
        const args = ["select", folder.path("log"), ...added.map((text) => `--add=${text}`)];
        // Where a function remembers the rows that are out of range, each row is dealt with by itself.
        const twin = await outcomeOf(folder, [
          ...args,
          `--where=(${condition}) and (true or prev(x) > 0)`,
          "--since=0",
        ]);
        expect(await outcomeOf(folder, [...args, `--where=${condition}`], isTiny)).to.eql(twin);
      }));

  it("takes rows whose new cells are texts and NaN", async () => {
    const folder = folderWith({
      a: `time,x\n${each(900, (row) => `${row},${row % 3 ? row : "NaN"}`)}`,
      b: each(900, (row) => `{"time":${900 + row},"x":${row}}`),
    });
    const { processEach } = SelectOperator.prototype;
    let singly = 0;
    SelectOperator.prototype.processEach = function (rows, from, to, truths) {
      singly += to - from;
      processEach.call(this, rows, from, to, truths);
    };
    const added = [`--add=site="lab"`, "--add=kept=fill(x)"];
    const select = (file) => run(["select", folder.path(file), ...added, "-o", folder.path(`${file}.out`)]);
    await select("a")
      .then(() => select("b"))
      .finally(() => (SelectOperator.prototype.processEach = processEach));
    expect(singly).to.equal(0);
    expect(folder.read("a.out").split("\n").slice(3, 5)).to.eql(["2,2,lab,2", "3,NaN,lab,NaN"]);
    expect(folder.read("b.out").split("\n")[1]).to.equal('{"time":901,"x":1,"site":"lab","kept":1}');
  });

  it("spells a text for each row's own format, where one batch has rows of both", () => {
    const folder = folderWith({ a: "time,x\n1,1\n", b: '{"time":2,"x":2}\n' });
    const { stdout } = folder.run(["select", "in=a", "in=b", "--lateness=9", `--add=s='a"b'`, "--to=ndjson"]);
    expect(stdout).to.equal(lines('{"time":1,"x":1,"s":"a\\"b"}', '{"time":2,"x":2,"s":"a\\"b"}'));
  });

  it("goes on where no row of a batch is in range", () => {
    const { status, stdout } = folderWith({ a: "time,x\n1,1\n" }).run(["select", "a", `--add=s="a"`, "--since=5"]);
    expect([status, stdout]).to.eql([0, "time,x,s\n"]);
  });
});
