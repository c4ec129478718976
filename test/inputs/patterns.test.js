import { expect } from "chai";
import { appendFileSync, closeSync, openSync, utimesSync, writeSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { filesMatching } from "../../dist/io/glob.js";
import { folderWith, lines } from "../support/command.js";
import { textOf, until, watch } from "../support/live.js";

const log = (...times) => lines("time,v", ...times.map((time) => `${time},x`));

describe("a pattern", () => {
  for (const options of [
    "--follow -o ./log-all.csv",
    "--state s --out-dir . --out-name log-%F.csv",
    "--state log.state",
    "--state s --rejects log.bad",
  ]) {
    it(`does not take in what the run writes: ${options}`, () => {
      const folder = folderWith({ log: log(1700000000) });
      const { status, stderr } = folder.shell(`streamop select 'log*' ${options}`);
      expect(stderr).to.contain("would be read as input");
      expect(status).to.be.above(0);
      expect(filesMatching(folder.path("log*"))).to.have.length(1);
    });
  }

  it("matches what the shell does", () => {
    const folder = folderWith(
      Object.fromEntries(
        ["a.csv", "b.csv", ".c.csv", "a (1).csv", "a+csv", "d/a.csv", "e/b.csv", "].csv"].map((name) => [name, ""]),
      ),
    );
    for (const pattern of [
      "*.csv",
      "?.csv",
      "[!a].csv",
      "[a-b].csv",
      "[]a].csv",
      "*/*",
      ".*.csv",
      "a (*).csv",
      "a+*",
    ]) {
      const { stdout } = folder.shell(`IFS=; pattern='${pattern}'; printf '%s\\n' $pattern`);
      expect(filesMatching(`${folder.path()}/${pattern}`), pattern).to.have.members(
        stdout.split("\n").slice(0, -1).map(folder.path),
      );
    }
  });

  it("gives one input, in the order of the first times, and named for what is fixed", () => {
    const folder = folderWith({
      "f-a": log(10),
      "f-b.gz": gzipSync(log(2)),
      "f-c": log(),
      "f-d": log(9),
      "f-d.gz": "\x1f",
      "f-e": "",
    });
    expect(folder.run("merge f-*")).to.include({
      stdout: lines("port,time,v", "f,2,x", "f,9,x", "f,10,x"),
      stderr: "",
    });
    expect(folder.run("merge g-*").stderr).to.contain("none matches it as a pattern");
  });

  it("has an older archive beside the file of its name", () => {
    const folder = folderWith({ "f.gz": gzipSync(log(1)), f: log(2) });
    utimesSync(folder.path("f.gz"), 1, 1);
    expect(folder.run("select f*").stdout).to.equal(log(1, 2));
  });

  it("takes the order of day and month from any file", () => {
    const folder = folderWith({ a: log("01/03/2024"), b: log("02/02/2024"), c: log("13/01/2024") });
    expect(folder.run("select ?")).to.include({ stdout: log("13/01/2024", "02/02/2024", "01/03/2024"), stderr: "" });
  });

  it("goes by age where times do not tell, and says so", () => {
    const folder = folderWith({ a: log("01:00:00"), b: log("23:00:00") });
    utimesSync(folder.path("b"), 1, 1);
    const { stderr, stdout } = folder.run("select ?");
    expect(stdout).to.equal(log("23:00:00", "01:00:00"));
    expect(stderr).to.contain("last written");
  });

  it("is not one where a file has that name", () => {
    expect(folderWith({ "[a]": log(1), a: log(2) }).run("select [a]").stdout).to.equal(log(1));
  });
});

describe("--follow", () => {
  const following = async (files, input, steps) => {
    const folder = folderWith(files);
    const run = watch(folder.start(`select ${input} --follow -o out`));
    let last;
    for (const [change, time] of steps) {
      if (typeof change === "string") folder.shell(change);
      else change(folder, run.child);
      await until(
        () => textOf(folder, "out").includes(`\n${time},`),
        () => textOf(folder, "out") + run.seen.stderr,
      );
      last = time;
    }
    expect((await run.stop()).stderr).to.equal("");
    expect(folder.read("out")).to.equal(log(...Array.from({ length: last }, (_, index) => index + 1)));
  };

  it("takes up new files of a pattern, and none that were only renamed, copied or compressed", () =>
    following({ "f.1.gz": gzipSync(log(1)), "f.2": log(2), "f.3": "" }, "f.*", [
      [":", 2],
      ["echo 3,x >> f.2", 3],
      [`cp f.2 f.copy; mv f.1.gz f.0.gz; echo time,v > f.3; sleep 0.5; echo 4,x >> f.3`, 4],
      [`gzip f.2; printf '${log(5)}' | gzip > f.5.gz`, 5],
      [`printf '${log(6)}' > f.7; sleep 0.02; printf '${log(7)}' > f.6`, 7],
    ]));

  for (const input of ["f", "f*"]) {
    it(`reads from the copy what it had missed before copytruncate of ${input}`, () =>
      following({ f: log(1) }, input, [
        [":", 1],
        [
          (folder, child) => {
            child.kill("SIGSTOP");
            appendFileSync(folder.path("f"), "2,x\n");
            folder.shell(`cp f f.1; gzip f.1; printf '${log(3)}' > f`);
            child.kill("SIGCONT");
          },
          3,
        ],
        ["sleep 2.5; echo 4,x >> f", 4],
      ]));
  }

  it("does not take an older file that begins alike for the copy", () =>
    following({ "f.1": log(1, 9), f: log(1) }, "f", [
      [":", 1],
      [`printf '${log(2)}' > f`, 2],
    ]));

  it("passes over a hole that is longer than a record may be", () =>
    following({ f: log(1) }, "f --max-record 4k", [
      [":", 1],
      [
        (folder) => {
          const descriptor = openSync(folder.path("f"), "w");
          writeSync(descriptor, "2,x\n", 3_000_001);
          closeSync(descriptor);
        },
        2,
      ],
    ]));
});
