import { expect } from "chai";
import fc from "fast-check";
import { folderWith } from "../../support/command.js";
import { anyRecords, holdsInTime, logOf, outcomeOf } from "../../support/making.js";

const additions = fc.subarray(["a=x", "b=x * y", "c=x > y", "d=round(y, 3)", "e=1.50", "x=y / 3", "f=label"]);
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
});
