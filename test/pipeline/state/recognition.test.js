import { expect } from "chai";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith, lines, ROOT } from "../../support/command.js";

const rows = (from, count) => lines(...Array.from({ length: count }, (_, index) => `${from + index},filler`));

describe("a file of an earlier run", () => {
  it("is not mistaken for a longer one that only begins alike", () => {
    const preamble = "# The same long notice opens every file of this logger.\n".repeat(100);
    const folder = folderWith({ "log.csv": `${preamble}time,v\n${rows(1000, 10)}` });
    const args = "demux log.csv --route true -o o1=out.csv --state state";
    expect(folder.run(args).status).to.equal(0);
    folder.write("log.csv", `${preamble}time,v\n${rows(1010, 20)}`);
    expect(folder.run(args).stderr).to.include("log.csv was replaced");
    expect(folder.read("out.csv")).to.equal(`time,v\n${rows(1000, 30)}`);
  });

  const commands = [
    ["join", "join a.csv b.csv", "b.csv"],
    ["control", "demux a.csv --control b.csv --route v=='filler'", "--control b.csv"],
  ];
  for (const [kind, command, given] of commands) {
    it(`is read to its end once the rotated file is given as advised: ${kind}`, () => {
      const folder = folderWith({ "a.csv": "time\n1\n2\n3\n4\n", "b.csv": `time,v\n${rows(1, 1)}` });
      const args = `${command} -o out.csv --state state`;
      folder.run(args);
      folder.write("b.csv", `time,v\n${rows(2, 1)}`);
      const [, advised] = /give the rotated file first: (.*)/.exec(folder.run(args).stderr);
      folder.write("OLD", `time,v\n${rows(2, 2)}`);
      folder.write("b.csv", `time,v\n${rows(4, 1)}`);
      expect(folder.run(`${args.replace(given, advised)} --finish`)).to.include({ status: 0, stderr: "" });
      folder.write("b.csv", `time,v\n${rows(1, 4)}`);
      expect(folder.read("out.csv")).to.equal(folder.run(command).stdout).and.include("4");
    });
  }
});

describe("the manual's cron job", () => {
  it("works from the first night, and through rotations", () => {
    const [, script] = /^15 2 \* \* \* (.*)/m.exec(readFileSync(join(ROOT, "docs/recipes.md"), "utf8"));
    const folder = folderWith({ "log/plant/flow.csv": "time,a\n1,A\n", "log/plant/valve.csv": "time,b\n0,x\n2,y\n" });
    folder.write("job", script.replaceAll("/var/", `${folder.path()}/`).replace("--max-wait 1h", "$& --time-unit s"));
    const days = [
      ":",
      "echo 3,B >> flow.csv; mv flow.csv flow.csv.1; : > flow.csv; echo 4,z >> valve.csv",
      "printf 'time,a\\n5,C\\n' >> flow.csv; mv valve.csv valve.csv.1; printf 'time,b\\n6,w\\n' > valve.csv",
      "echo 7,D >> flow.csv; mv flow.csv flow.csv.1; printf 'time,a\\n8,E\\n' > flow.csv; echo 9,v >> valve.csv",
    ];
    for (const day of days)
      expect(folder.shell(`(cd log/plant; ${day}); sh job`), day).to.include({ status: 0, stdout: "", stderr: "" });
    expect(folder.read("lib/plant/joined.csv")).to.equal(
      lines("time,a,b", "1,A,x", "3,B,y", "5,C,z", "7,D,w", "8,E,w"),
    );
  });
});
