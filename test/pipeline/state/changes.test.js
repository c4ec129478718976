// What may change between the runs that share a state.
import { expect } from "chai";
import { appendFileSync, readdirSync, renameSync } from "node:fs";
import { folderWith, lines } from "../../support/command.js";

const rows = (...times) => lines(...times.map((time) => `${time},${time}`));

/** Each night is some new times and the options of its run. */
function nights(command, ...all) {
  const folder = folderWith({ log: "time,v\n", other: `time,w\n${rows(0, 2, 5, 7, 9)}` });
  const night = (times, options = "") => {
    appendFileSync(folder.path("log"), rows(...times));
    return folder.run(`${command} --state s -o out.csv ${options}`.trim());
  };
  const last = all.map((one) => night(...one)).at(-1);
  return {
    folder,
    night,
    last,
    times: () =>
      folder
        .read("out.csv")
        .match(/(?<=,)\d+$/gm)
        .map(Number),
  };
}

describe("between runs", () => {
  it("a longer --lateness serves the rows to come, and what was late stays so", () => {
    const { times } = nights("merge log", [[1, 10, 9], "--lateness 2"], [[7, 8, 30, 15], "--lateness 20 --finish"]);
    expect(times()).to.deep.equal([1, 8, 9, 10, 15, 30]);
    expect(nights("merge log", [[1, 10]], [[7, 30, 15], "--lateness 20 --finish"]).times()).to.deep.equal([
      1, 10, 15, 30,
    ]);
  });

  it("a shorter --lateness lets out what was held back, in order", () => {
    expect(nights("merge log", [[1, 10, 9], "--lateness 20"], [[]], [[11, 8, 12]]).times()).to.deep.equal([
      1, 9, 10, 11, 12,
    ]);
  });

  it("a leap that was held is kept under a longer --max-jump, or none", () => {
    for (const options of ["--max-jump 100", ""])
      expect(nights("merge log", [[1, 50], "--max-jump 5"], [[51], options]).times()).to.deep.equal([1, 50, 51]);
  });

  for (const [first, then] of [
    ["time,a,b\n1,x,y\n", "time,a,b,new\n2,p,q,7\n"],
    ['{"time":1,"a":"x","b":"y"}\n', '{"time":2,"a":"p","b":"q","new":7}\n'],
  ]) {
    it(`--fields gets past a new column, but cannot change the columns: ${first.trim()}`, () => {
      const folder = folderWith({ log: first });
      const night = (options) => folder.run(`select log* --state s -o out.csv${options}`);
      night("");
      renameSync(folder.path("log"), folder.path("log.1"));
      folder.write("log", then);
      expect(night("").stderr).to.contain("--fields").and.not.contain("change of --fields");
      for (const fields of ["a", "a,b,new"]) expect(night(` --fields ${fields}`).status, fields).to.be.above(0);
      expect(night(" --fields a,b")).to.include({ status: 0, stderr: "" });
      expect(folder.read("out.csv")).to.equal(lines("time,a,b", "1,x,y", "2,p,q"));
    });
  }
});

describe("a job that a wild time has stalled", () => {
  const WILD = 900_000;
  const adviceIn = ({ stderr }) => /--max-jump \S+/.exec(stderr)?.[0] ?? expect.fail(stderr);

  for (const command of [
    "window log --every 2",
    "join log other --match backward",
    "demux log --route true",
    "select log then merge",
  ]) {
    for (const cut of [[[1, 2, 3, WILD, 4, 5, 6]], [[1, 2], [3, WILD], [4], [5, 6]]]) {
      it(`loses no good row once its advice is followed: ${command}, in ${cut.length} runs`, () => {
        const { folder, night } = nights(command, ...cut.map((times) => [times]));
        const advice = adviceIn(night([7, 8, 9]));
        expect(night([10], advice).stderr).to.contain("going back");
        night([11], `${advice} --finish`);
        folder.write("log", `time,v\n${rows(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)}`);
        expect(folder.read("out.csv")).to.equal(folder.run(command).stdout);
        expect(readdirSync(folder.path())).to.have.members(["log", "other", "out.csv"]);
      });
    }
  }

  it("goes back to before the first of several wild times", () => {
    const { night, times } = nights("merge log", [[1, 2, 3, WILD, 4, 5]], [[6, WILD + 9, 7]], [[8, WILD * 9]]);
    night([9], "--max-jump 1000");
    expect(times()).to.deep.equal([1, 2, 3, 4, 5, 6, 7, 8, 9]);
  });

  it("takes the wild row out of the files by day", () => {
    const folder = folderWith({ log: `time,v\n${rows(1, 2, 3, WILD, 4, 5)}` });
    const command = "merge log --time-unit s --state s --out-dir days --out-name %F.csv";
    folder.run(`${command} ${adviceIn(folder.run(command))}`);
    expect(readdirSync(folder.path("days"))).to.deep.equal(["1970-01-01.csv"]);
    expect(folder.read("days/1970-01-01.csv").match(/\d+$/gm).map(Number)).to.deep.equal([1, 2, 3, 4, 5]);
  });

  it("is told the way on by a run that has one late row", () => {
    const { last, night, times } = nights("merge log", [[1, 2, 3, WILD]], [[4]]);
    night([5], adviceIn(last));
    expect(times()).to.deep.equal([1, 2, 3, 4, 5]);
  });

  it("does not go back without the files that it has read since", () => {
    const { folder, last, night } = nights("merge log", [[1, 2]], [[3, WILD, 4, 5, 6]]);
    const written = folder.read("out.csv");
    folder.write("log", "time,v\n");
    expect(night([7], adviceIn(last)).stderr).to.contain("is not among the inputs");
    expect(folder.read("out.csv")).to.equal(written);
  });

  it("forgets the earlier state once a leap is borne out", () => {
    const { folder, night } = nights("merge log", [[1, 2, 3, WILD]]);
    expect(readdirSync(folder.path())).to.have.length(5);
    night([WILD + 1]);
    expect(readdirSync(folder.path())).to.have.length(4);
  });

  it("has another way on where it reads a pipe", () => {
    const folder = folderWith();
    const night = (times, options) =>
      folder.run(`merge --state s -o out.csv${options}`, { input: `time,v\n${rows(...times)}` });
    const stalled = night([1, 2, 3, WILD, 4, 5, 6], "");
    expect(stalled.stderr).to.contain("--finish").and.contain("--append");
    night([], " --finish");
    expect(night([7, 8], ` --append ${adviceIn(stalled)}`)).to.include({ status: 0, stderr: "" });
    expect(folder.read("out.csv").match(/\d+$/gm).map(Number)).to.deep.equal([1, 2, 3, WILD, 7, 8]);
  });
});
