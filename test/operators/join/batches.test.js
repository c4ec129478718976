import { expect } from "chai";
import fc from "fast-check";
import { folderWith, lines } from "../../support/command.js";
import { anyRecords, arrayRecords, holdsInTime, logOf, outcomeOf, outcomeRowByRow } from "../../support/making.js";

const LEAD = lines("time,n", ...Array.from({ length: 250 }, (_, index) => `${(index * 1.3).toFixed(1)},${index}`));
const TIMES = fc.constantFrom([], ["--every=1.7", "--time-unit=s"], ["--how=outer"]);

describe("interpolation in the kernel", () => {
  for (const [isJson, what, records] of [false, true].flatMap((isJson) => [
    [isJson, "any cells", anyRecords],
    [isJson, "arrays", arrayRecords(isJson)],
  ]))
    it(`gives the bytes of its twin, for ${what} in ${isJson ? "JSON" : "a table"}`, () =>
      holdsInTime(120, records, TIMES, fc.boolean(), async (records, times, isTiny) => {
        const folder = folderWith({ lead: LEAD, log: logOf(records, isJson) });
        const args = ["join", folder.path("lead"), folder.path("log"), "--match=linear", "--to=ndjson", ...times];
        expect(await outcomeOf(folder, args, isTiny)).to.eql(await outcomeRowByRow(folder, args));
      }));

  it("blends each number of long arrays, in rows of any size", () => {
    const scan = (length, step) => Array.from({ length }, (_, index) => index * step);
    for (const length of [127, 128, 129, 1080, 40_000]) {
      const record = (time) => JSON.stringify({ time, a: scan(length, time), x: time, b: scan(length, -time) });
      const folder = folderWith({ lead: lines("time", 1, 2, 3), log: lines(record(0), record(4)) });
      folder.run("join lead log --match linear -o out.ndjson");
      const values = folder.read("out.ndjson").match(/"a":.*\]/g);
      expect(
        values.join() === [1, 2, 3].map((time) => /"a":.*\]/.exec(record(time))[0]).join(),
        String(length),
      ).to.equal(true);
    }
  });

  it("blends arrays that are far longer than those before them", () => {
    const record = (time, length) => JSON.stringify({ time, a: Array(length).fill(time) });
    const lengths = [1, 1, 1, 1, 5000, 5000, 1, 1];
    const log = lines(...lengths.map((length, index) => record(index * 2, length)));
    const { stdout } = folderWith({ lead: lines("time", 1, 3, 5, 9, 13), log }).run(
      "join lead log --match linear --to ndjson",
    );
    const wanted = [1, 3, 5, 9, 13].map((time) => Array(lengths[time >> 1]).fill(time));
    expect(stdout.match(/\[.*\]/g).map((array) => JSON.parse(array))).to.deep.equal(wanted);
  });

  it("spells an empty cell as the earlier file does, where the later has another format", () => {
    const files = { lead: lines("time,n", "1,a", "3,b", "5,c"), one: lines("time,x", "0,0", "2,1", "4,2") };
    const folder = folderWith({ ...files, two: lines('{"time":6,"x":null}') });
    expect(folder.run("join lead q=one q=two --match linear").stdout).to.equal(
      lines("time,n,x", "1,a,0.5", "3,b,1.5", "5,c,"),
    );
  });
});
