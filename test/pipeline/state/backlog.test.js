import { expect } from "chai";
import { folderWith, lines, TINY_ENVIRONMENT } from "../../support/command.js";

const TINY = { env: TINY_ENVIRONMENT };
const each = (count, line) => Array.from({ length: count }, (_, row) => `${line(row + 1)}\n`).join("");

/** Saves, and then finishes. Gives the folder. */
function inTwoRuns(files, command, settings) {
  const folder = folderWith(files);
  for (const ending of ["", " --finish"])
    expect(folder.run(`${command} --state state${ending}`, settings)).to.include({ status: 0, stderr: "" });
  return folder;
}

describe("a backlog in a state file", () => {
  it("is whole where one of very many outputs holds very many rows", () => {
    const log = `time,id\n${each(1001, (row) => `${row},d${row}`)}${each(1001, (row) => `${2000 + row},d1`)}`;
    const { read } = inTwoRuns({ log }, "demux log --split-by id --lateness 5000 -o out");
    expect(read("out").trimEnd().split("\n")).to.have.length(1 + 2002);
  });

  for (const command of ["merge", "join"]) {
    it(`is whole where each of many ports of a ${command} holds many rows`, () => {
      const files = { t: `time,v\n${each(9, (row) => `${row},${row}`)}` };
      const whole = `${command} a=t b=t c=t d=t e=t --lateness 99`;
      const { read, run } = inTwoRuns(files, `${whole} -o out`, TINY);
      expect(read("out")).to.equal(run(whole).stdout);
    });
  }

  it("remembers which of its rows have been used", () => {
    const files = { l: lines("time,a", "1,1"), r: `time,b\n${each(8, (row) => `${row + 1},0`)}` };
    const { read } = inTwoRuns(files, "join l r --match forward --max-wait 100 -o out --stats-file stats", TINY);
    expect(JSON.parse(read("stats")).ports.i2).to.deep.include({ used: 1, dropped: { unmatched: 7 } });
  });

  it("counts a row that one output has written, and another still holds, as used", () => {
    const { read, run } = folderWith({ log: lines("time,v", "1,1", "5,2") });
    run("demux log --route x=true --route y=v==1 --lateness 3 --state state -o out --stats-file stats");
    expect(Object.values(JSON.parse(read("stats")).ports)[0]).to.include({ read: 2, used: 1, pending: 1 });
  });

  it("is written a piece at a time, with the rows that wait in several outputs", () => {
    const { read, run } = folderWith({ log: `time,v\n${each(3000, (row) => `${row},1`)}` });
    const command = "demux log --route x=true --route y=true --lateness 9999 --state state -o out";
    run(command);
    const streams = [...read("state").matchAll(/^\{"stream":\[.*"(\w+)"\]\}/gm)].map(([, name]) => name);
    expect(streams).to.include.members(["waiting", "pending", "rows"]);
    run(`${command} --finish`);
    expect(read("out").trimEnd().split("\n")).to.have.length(1 + 6000);
  });

  it("keeps the keys of its rows as keys are renewed", () => {
    const { run } = folderWith({ log: `time,k,v\n${each(6000, (row) => `${row},k${row % 3000},${row}`)}` });
    const command = "select log --by k --add p=prev(v) --lateness 9999 --jobs 1";
    const plain = run(command).stdout;
    expect(plain).to.include("\n6000,k0,6000,3000\n");
    expect(run(command, TINY).stdout).to.equal(plain);
  });
});
