import { expect } from "chai";
import { ENVIRONMENT, folderWith, lines, TINY_ENVIRONMENT } from "../support/command.js";
import { diceFrom } from "../support/logs.js";

/** The key and the value are at other places in each list, and some lists lack the value. */
function recordsFrom(seed, lists) {
  const { below, pick } = diceFrom(seed);
  return Array.from({ length: 6000 }, (_, time) => {
    const list = below(lists);
    const members = [
      ["id", `unit${below(5)}`],
      ...(list % 4 === 3 ? [] : [["x", pick(below(90) / 4, -1.5, 0.12345678901234568, "off", "12", true, null)]]),
      [`k${list}`, `unit${below(5)}`],
    ];
    return { time, ...Object.fromEntries(list % 3 === 0 ? members : members.reverse()) };
  });
}

describe("rows whose schemas take turns", () => {
  for (const [lists, env] of [
    [7, ENVIRONMENT],
    [7, TINY_ENVIRONMENT],
    [200, TINY_ENVIRONMENT],
  ]) {
    it(`each have their own key and value read, with ${lists} lists${env === ENVIRONMENT ? "" : " in tiny batches"}`, () => {
      const records = recordsFrom(lists, lists);
      const { run } = folderWith({ a: lines(...records.map((record) => JSON.stringify(record))) });
      const latest = new Map();
      const expected = records.flatMap((record) => {
        const before = latest.get(record.id) ?? null;
        latest.set(record.id, record.time);
        return record.time % 7 > 0 ? JSON.stringify({ ...record, y: record.x ?? null, before }) : [];
      });
      const { stderr, stdout } = run("select a --by id --add y=x --add before=prev(time) --where time%7>0", { env });
      expect({ stderr, lines: stdout.split("\n") }).to.eql({ stderr: "", lines: [...expected, ""] });
    });
  }

  it("give an element of an array, and not the array", () => {
    const records = Array.from({ length: 60 }, (_, time) => ({ time, [`k${time % 3}`]: 1, v: [0, time] }));
    const { stdout } = folderWith({ a: lines(...records.map((one) => JSON.stringify(one))) }).run(
      "select a --add e=v[1]",
    );
    expect(stdout).to.equal(lines(...records.map((one) => JSON.stringify({ ...one, e: one.time }))));
  });

  it("leave a field that they lack to the next input that has it", () => {
    const times = Array.from({ length: 60 }, (_, time) => time);
    const recordAt = (time) => JSON.stringify({ time, ...[{ m: 1 }, { n: 1 }, { x: 0 }][time % 3] });
    const controlAt = (time) => JSON.stringify({ time, [time > 0 ? "x" : "y"]: 1 });
    const { read, run } = folderWith({ a: lines(...times.map(recordAt)), b: lines(...times.map(controlAt)) });
    run("demux a --control b --route one=x>0 -o one=out.ndjson");
    expect(read("out.ndjson")).to.equal(lines(...times.filter((time) => time > 0 && time % 3 < 2).map(recordAt)));
  });

  it("are each read and extended in their own way, where --sort deals a table's among JSON", () => {
    const times = Array.from({ length: 50 }, (_, row) => row * 2);
    const table = lines("x,time", ...times.map((time) => `null,${time}`));
    const json = lines(...times.map((time) => `{"time":${time + 1},"x":null}`));
    const { stdout } = folderWith({ table, json }).run("select a=table a=json --sort --add y=x --add z=prev(y)");
    expect(stdout).to.equal(
      lines(
        "x,time,y,z",
        "null,0,null,",
        ...times.flatMap((time) => [`,${time + 1},,null`, `null,${time + 2},null,`]).slice(0, -1),
      ),
    );
  });
});
