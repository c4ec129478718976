import { once } from "node:events";
import { expect } from "chai";
import { ENVIRONMENT, folderWith, lines, TINY_ENVIRONMENT } from "../support/command.js";

const placesIn = (stderr) => [...stderr.matchAll(/streamop: warning: (\w+:\d+)/g)].map(([, place]) => place);

describe("warnings about rows", () => {
  // The operator finds the text in line 2 only after the reader has found the bad time in line 4.
  const a = lines("time,x", "1,n/a?", "2,5", "3:x,5", "4,5");

  it("come by input and then by line, whichever stage finds them", () => {
    const { run } = folderWith({
      a,
      b: lines("time,y", "1,1", "1,2", "2,3,4", "5,1"),
      c: lines("time,z", "2,1", "1,1", "3,1"),
    });
    for (const env of [ENVIRONMENT, TINY_ENVIRONMENT]) {
      expect(placesIn(run("select a --add y=x*2 --on-error skip", { env }).stderr)).to.eql(["a:2", "a:4"]);
      expect(placesIn(run("join a b c --how outer --on-error skip", { env }).stderr)).to.eql([
        "a:4",
        "b:3",
        "b:4",
        "c:3",
      ]);
    }
  });

  it("name the first row that was skipped, whichever stage refuses it", () => {
    const { run } = folderWith({ a: lines('{"time":1}', '{"time":2,"new":1}', "{", '{"time":4}') });
    expect(placesIn(run("select a --output-format csv --on-error skip").stderr)).to.eql(["a:2"]);
  });

  it("come in the order in which an input's files are read, and before the totals", () => {
    const { run } = folderWith({ z: lines("time,x", "1,1", "2,1", "2,1"), b: lines("time,x", "3,1,1", "4,1", "4,1") });
    const { stderr } = run("join one=z one=b two=z --on-error skip");
    expect(placesIn(stderr)).to.eql(["z:4", "b:2", "z:4"]);
    expect(stderr).to.match(/rows dropped in all:(\n {2}.*)+\n$/);
  });

  it("come in one order where they are about no one row", () => {
    const rows = Array.from(
      { length: 60 },
      (_, time) => `${time},${time === 50 ? "high" : 1},${time === 2 ? "low" : 1}`,
    );
    const { run } = folderWith({ a: lines("time,x,y", ...rows) });
    const [plain, tiny] = [ENVIRONMENT, TINY_ENVIRONMENT].map(
      (env) => run("window a --every 1 --agg p=last(x)*2,q=last(y)*2", { env }).stderr,
    );
    expect(plain).to.match(/last\(x\) is "high".*last\(y\) is "low"/s);
    expect(tiny).to.equal(plain);
  });

  it("name the first formula, whichever output has it", () => {
    const { run } = folderWith({
      a: lines(...['0,"id":"a"', '1,"id":"b","s":"=1"', '2,"id":"a","s":"=1"'].map((text) => `{"time":${text}}`)),
    });
    expect(placesIn(run("demux a --split-by id --fields s --out-dir out --output-format csv").stderr)).to.eql(["a:2"]);
  });

  it("come before the error that ends a run", () => {
    const { stderr } = folderWith({ a: lines("time,x", "1,1", "1,2", "2,3,4", "3,1") }).run("join a b=a");
    expect(stderr).to.match(/^streamop: warning: a:3: duplicate.*^streamop: a:4: the row has 3 cells/ms);
  });

  it("tell of only the first formula in a stream", () => {
    const log = lines(...Array.from({ length: 40 }, (_, time) => JSON.stringify({ time, text: "=1" })));
    const { stderr } = folderWith({ a: log, b: log }).run("merge a b --output-format csv", { env: TINY_ENVIRONMENT });
    expect(placesIn(stderr)).to.eql(["a:1"]);
  });

  it("do not wait for the end of a pipe", async () => {
    const child = folderWith().start("select --add y=x*2");
    child.stdin.write(lines("time,x", "1,5", "2,n/a?"));
    const [text] = await once(child.stderr, "data");
    child.stdin.end();
    await once(child, "exit");
    expect(String(text)).to.include('x is "n/a?"');
  });

  it("come as they are found on a terminal", function () {
    const { shell } = folderWith({ a });
    if (shell("script --version").status !== 0) this.skip();
    const { stdout } = shell("NO_COLOR=1 script -qc 'streamop select a --add y=x*2 --on-error skip -o out' /dev/null");
    expect(placesIn(stdout)).to.eql(["a:4", "a:2"]);
  });
});
