import { expect } from "chai";
import { folderWith, lines } from "../../support/command.js";

const folder = folderWith({
  "a.csv": lines("time,x", "1,p", "3,q", "2,late", "3,again", "4,r", "oops,s", "5,t", "9,u"),
  "b.csv": lines("time,on", "1,1", "3,0", "5,1", "9,1"),
  "all.csv": lines("time,y", "1,1", "2,1", "3,1", "5,1"),
  "falling.csv": lines("time,y", "1,1", "9,1", "5,1", "3,1", "2,1"),
});
const recordsIn = (name) =>
  folder
    .read(name)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

describe("accounts", () => {
  it("counts and keeps every dropped row", () => {
    const run = folder.run("demux a.csv --control b.csv --until 9 --on-error skip --rejects r --stats-file s --stats");
    expect(run).to.include({ status: 0, stdout: lines("port,time,x", "o1,1,p", "o1,5,t") });
    const dropped = { unrouted: 1, "no-control": 1, late: 1, duplicate: 1, "out-of-range": 1 };
    expect(JSON.parse(folder.read("s"))).to.eql({
      inputs: { a: { rows: 8, dropped: { invalid: 1 } }, b: { rows: 4, dropped: {} } },
      ports: {
        i1: { read: 7, used: 2, pending: 0, dropped },
        c1: { read: 4, used: 3, pending: 0, dropped: { "out-of-range": 1 } },
      },
      outputs: { o1: 2 },
    });
    expect(recordsIn("r").map(({ input, line, reason, text }) => `${input} ${line} ${reason} ${text}`)).to.have.members(
      [
        "a 3 unrouted 3,q",
        "a 4 late 2,late",
        "a 5 duplicate 3,again",
        "a 6 no-control 4,r",
        "a 7 invalid oops,s",
        "a 9 out-of-range 9,u",
        "b 5 out-of-range 9,1",
      ],
    );
    expect(run.stderr).to.match(/a\.csv:4: .*late.*line 3\b[^]*--lateness 1 /);
    expect(run.stderr).to.match(/a\.csv:5: .*duplicate/);
    expect(run.stderr).to.match(/a\.csv:6: .*no-control/);
  });

  it("stops at a bad row, having written what came before it", () => {
    const run = folder.run("join a.csv b.csv -q");
    expect(run).to.include({ status: 1, stdout: lines("time,x,on", "1,p,1", "3,q,0") });
    expect(run.stderr).to.match(/^streamop: a\.csv:7: [^]*--on-error skip/);
  });

  for (const [command, status, message] of [
    ["join a.csv b.csv --duplicates error", 1, /a\.csv:5: .*duplicate/],
    ["join a.csv b.csv --on-error skip --quiet", 0, /^$/],
    ["join a.csv b.csv --on-error skip --strict --quiet", 3, /1 invalid.*1 late, 1 duplicate/],
    ["demux all.csv --control b.csv --strict", 3, /--strict.*1 no-control/],
    ["join all.csv b.csv --strict --min-match 75", 0, /^$/],
    ["join all.csv b.csv --min-match 75.1", 3, /3 of the lead's 4 rows/],
    ["join all.csv b.csv --min-match 80 --how left", 3, /3 of the lead's 4 rows/],
    ["join all.csv b.csv --min-match 80 --how outer --match backward --shift b=0.5", 3, /3 of the lead's 4 rows/],
    ["join all.csv b.csv --min-match 100 --since 3", 0, /^$/],
    ["demux all.csv --control b.csv --hold --min-match 100", 0, /^$/],
    ["join falling.csv b.csv -q", 3, /3 of 5 .* late[^]*--sort/],
    ["join falling.csv b.csv --sort", 0, /^$/],
  ]) {
    it(`exits with ${status} from ${command}`, () => {
      const run = folder.run(command);
      expect(run.stderr).to.match(message);
      expect(run.status).to.equal(status);
    });
  }
});
