import { expect } from "chai";
import { ENVIRONMENT, folderWith, lines, TINY_ENVIRONMENT } from "../../support/command.js";

const series = (length, rowOf) => Array.from({ length }, (_, row) => rowOf(row));
const START = 1_700_000_000_000;
const fast = series(400, (row) => `${START + row * 10 + (row < 200 ? 0 : 3000)},${row}`);
const FILES = {
  "fast.csv": lines("time,x", ...fast),
  "slow log.ndjson": lines(...series(70, (row) => `{"ts":${START + row * 100 + 3},"on":true}`)),
  "local.csv": lines("time,y", ...series(7, (row) => `2023-11-14 22:13:2${row},1`)),
  "swapped.csv": lines("time,z", ...fast.map((_, row) => fast[row ^ 1])),
  "broken.csv": lines("time,z", ...fast.toSpliced(9, 0, "oops,1")),
  "twice.csv": lines("time,z", ...fast.flatMap((row) => [row, row])),
  "empty.csv": "",
};

function findings(files, ...args) {
  const { stdout, stderr, status } = folderWith(files).run(["inspect", "--json", ...args]);
  expect(status, stderr).to.equal(0);
  return JSON.parse(stdout);
}

describe("inspect", () => {
  it("names the fields of JSON whose keys are ever new, and follows its ports", () => {
    const record = (row) => ({ time: row >> 1, port: `i${1 + (row % 2)}`, m: { [`id${row}`]: row % 3 ? row : "a" } });
    const log = lines(...series(900, (row) => JSON.stringify(record(row))));
    const { duplicates, fields } = findings({ log }, "log").inputs[0];
    expect(fields.slice(2)).to.eql(series(900, (row) => ({ name: `m.id${row}`, type: row % 3 ? "number" : "text" })));
    expect(duplicates).to.equal(0);
  });

  it("reads each of many files to its end, and a pipe among them", () => {
    const files = series(40, (file) => [`f${file}`, lines("time,x", ...series(file + 1, (row) => `${row},1.5`))]);
    const folder = folderWith(Object.fromEntries(files));
    const { stdout } = folder.shell(`cat f6 | streamop inspect --json ${files.map(([name]) => name).join(" ")} -`);
    expect(JSON.parse(stdout).inputs.map(({ rows }) => rows)).to.eql([...series(40, (file) => file + 1), 7]);
  });

  it("reads many pipes in turns, since one producer may feed them all", () => {
    const pipes = series(20, (pipe) => `p${pipe}`).join(" ");
    const producer = `awk 'BEGIN { for (row = 0; row <= 30000; row++) for (pipe = 0; pipe < 20; pipe++)
      print (row ? row ",1.5" : "time,x") > ("p" pipe) }'`;
    const { stdout } = folderWith().shell(
      `mkfifo ${pipes}; ${producer} & timeout 60 streamop inspect --json ${pipes}`,
      {
        env: TINY_ENVIRONMENT,
      },
    );
    expect(JSON.parse(stdout).inputs.map(({ rows }) => rows)).to.eql(series(20, () => 30_000));
  });

  it("tells the dialect, the fields, the pace and the disorder", () => {
    const rows = ["1,0;2,5;a", "2,0;3;b", "2,0;4;c", "3,0;5;d", "1,5;6;e", "9,00;7;f", "End"];
    const text = Buffer.from(lines("Cellar", "Time (s);°C;note", ...rows), "latin1");
    expect(findings({ "log.csv": text }, "log.csv").inputs[0]).to.deep.include({
      name: "log",
      format: "csv",
      encoding: "windows-1252",
      delimiter: ";",
      decimal: ",",
      headerLine: 2,
      timeField: "Time (s)",
      unit: "s",
      fields: [
        { name: "Time (s)", type: "time" },
        { name: "°C", type: "number" },
        { name: "note", type: "text" },
      ],
      rows: 6,
      first: "1.0",
      last: "9.00",
      interval: "1s",
      longestGap: "6s",
      duplicates: 1,
      late: 1,
      invalid: 1,
    });
  });

  it("takes an empty input, and one that is newest-first", () => {
    const { inputs } = findings({ ...FILES, "back.csv": lines("time", 3, 2, 1) }, "empty.csv", "back.csv");
    expect(inputs[0]).to.include({ rows: 0, first: null });
    expect(inputs[1]).to.include({ rows: 3, first: "1", last: "3", late: 0, newestFirst: true });
  });

  const SUGGESTIONS = [
    ["slow log.ndjson", "fast.csv", "--tolerance", 40],
    ["local.csv", "fast.csv", "--zone", 4],
    ["fast.csv", "swapped.csv", "--lateness", 400],
    ["twice.csv", "fast.csv", "--duplicates keep", 800],
    ["fast.csv", "broken.csv", "--on-error skip", 400],
  ];
  for (const [lead, other, option, least] of SUGGESTIONS) {
    it(`suggests a command with ${option} that matches the rows`, () => {
      const { suggestion } = findings(FILES, lead, other);
      expect(suggestion).to.include(option);
      const { status, stdout, stderr } = folderWith(FILES).shell(`${suggestion} --output-format ndjson`);
      expect(status, stderr).to.equal(0);
      expect(stdout.split("\n").length - 1).to.be.at.least(least);
    });
  }

  it("gives each of several inputs its own tolerance, from the stretch that it shares with the lead", () => {
    const logOf = (length, step, start) =>
      lines("time,v", ...series(length, (row) => `${start + row * step + (row % 3)},1`));
    const files = { "a.csv": logOf(500, 100, 0), "b.csv": logOf(300, 100, 10), "c.csv": logOf(51, 1001, -20) };
    const { suggestion } = findings(files, "a.csv", "b.csv", "c.csv");
    expect(suggestion).to.match(/(--tolerance|--shift) b=-?10 --tolerance c=\d{3}$/);
    expect(folderWith(files).shell(suggestion).stdout.split("\n").length).to.be.above(270);
  });

  for (const width of [50, 140]) {
    it(`fits ${width} columns, and draws the gap`, () => {
      const env = { ...ENVIRONMENT, COLUMNS: String(width) };
      const page = folderWith(FILES).run(["inspect", "fast.csv", "slow log.ndjson"], { env }).stdout;
      expect(page.split("\n").filter((line) => line.length > width && !line.includes("streamop join"))).to.eql([]);
      expect(page).to.match(/fast +│█+·+█+│/);
      expect(page).not.to.include("\x1b");
    });
  }

  it("escapes the control characters of a file", () => {
    const { stdout } = folderWith().run("inspect", { input: "time,a\x1b[2Jb\n1,2\n" });
    expect(stdout).to.include("a\\u001b[2Jb");
  });
});
