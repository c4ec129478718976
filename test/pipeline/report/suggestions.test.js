// Each row draws a message, follows the option that it suggests, and checks the result.
import { expect } from "chai";
import { folderWith, lines } from "../../support/command.js";

const log = (name, times) => lines(`time,${name}`, ...times.map((time, row) => `${time},${row}`));
const range = (from, length, step = 1) => Array.from({ length }, (_, row) => from + row * step);
const day = (date) => log("v", [`2024-03-${date}T10:00:00Z`, `2024-03-${date}T10:01:00Z`]);

const FILES = {
  a: log("a", [1, 2, 3]),
  b: log("b", [1, 2, 3]),
  empty: "",
  swapped: log("v", [1, 3, 2]),
  tumbling: log("v", [1, 9, 8, 5, 3]),
  twice: log("v", [1, 1, 2]),
  wrapped: log("v", [65000, 65500, 464, 964, 1464]),
  wild: log("v", [1, 2, 9999999, 3, 4, 5, 6]),
  restarted: log("v", [...range(0, 500), ...range(3, 10)]),
  broken: log("v", [1, "x", 3]),
  flags: lines("time,on", "1,1"),
  near: lines("time,on", "1.5,1"),
  tagged: lines("port,time,v", "i1,1,a", "i2,1,b"),
  fromZero: lines("port,time,v", "i0,1,a", "i1,1,b"),
  sockets: lines("time,port", "1,80", "3,443"),
  monday: day(11),
  tuesday: day(12),
  week: log("w", ["2024-03-11T10:00:00Z", "2024-03-12T10:01:00Z"]),
  epoch: log("e", [1700000000, 1700000001, 1700000002]),
  local: log("l", ["2023-11-14 22:13:20"]),
  unsure: log("v", ["01/02/2024 10:00"]),
  nameless: lines("x,y", "a,1"),
  formula: lines('{"time":1,"v":"=2+2"}'),
  growing: lines('{"time":1,"x":1}', '{"time":2,"x":2,"y":3}'),
  skipped: log("v", ["2024-03-31 02:30:00"]),
  long: log("v", range(0, 40_000)),
  blocks: lines("port,time,v", ...["i1", "i2"].flatMap((port) => range(0, 40_000).map((time) => `${port},${time},1`))),
};
const PASS = "--route true -o o1=-";

/** The times of a result, which are in its first column. */
const timesIn = ({ stdout }) =>
  stdout
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(",")[0])
    .join(" ");

describe("an option that a message suggests", () => {
  // `then` makes the next command, where adding the suggestion to the first is not all there is to it.
  for (const { command, suggests, times, output, never, then = (options) => `${command} ${options}` } of [
    { command: `demux swapped ${PASS}`, suggests: /--lateness \d+/, times: "1 2 3" },
    { command: `demux swapped ${PASS}`, suggests: /--sort/, times: "1 2 3" },
    { command: `demux tumbling ${PASS} -q`, suggests: /--lateness \d+/, times: "1 3 5 8 9" },
    { command: `demux tumbling ${PASS} -q`, suggests: /--sort/, times: "1 3 5 8 9" },
    {
      command: `demux tumbling ${PASS} -q --lateness 0`,
      suggests: /--lateness 6/,
      times: "1 3 5 8 9",
      never: "--sort",
    },
    { command: "join swapped b --lateness swapped=0", suggests: /--lateness swapped=1/, times: "1 2 3" },
    { command: `demux swapped ${PASS} --state s --finish`, suggests: /--lateness 1/, times: "1 2 3", never: "--sort" },
    { command: `demux wrapped ${PASS}`, suggests: /--wrap 65536/, output: /\n.*,2\n.*,3\n.*,4\n$/, never: "--sort" },
    { command: `demux wrapped ${PASS} -q`, suggests: /--wrap 65536/, output: /,4\n$/, never: "--sort" },
    { command: "join wrapped a --how left", suggests: /--wrap wrapped=65536/, output: /,4,\n$/, never: "--sort" },
    { command: `demux wild ${PASS}`, suggests: /--max-jump \d+/, times: "1 2 3 4 5 6" },
    { command: `demux wild ${PASS} -q`, suggests: /--max-jump \d+/, times: "1 2 3 4 5 6", never: "--sort" },
    { command: `demux restarted ${PASS}`, suggests: /--sort/, output: /499,499\n$/, never: "--max-jump" },
    { command: "join twice b", suggests: /--duplicates keep/, times: "1 1 2" },
    { command: "join twice b --duplicates twice=last", suggests: /--duplicates twice=keep/, times: "1 1 2" },
    { command: "join twice b --duplicates error", suggests: /--duplicates first/, times: "1 2" },
    { command: "join broken b", suggests: /--on-error skip/, times: "1 3" },
    { command: "join a empty", suggests: /--how left/, times: "1 2 3" },
    { command: "join empty a --to csv", suggests: /--how outer/, times: "1 2 3" },
    { command: "join a empty --every 1", suggests: /--how outer/, times: "1 2 3" },
    { command: "join a epoch --match nearest", suggests: /--shift \S+/, output: /1,0,0\n2,1,1\n3,2,2/ },
    { command: "join sockets --every 1", suggests: /--ports 1/, output: /1,80\n2,80\n3,443/ },
    { command: "demux a --control flags -o o1=-", suggests: /--hold/, times: "1 2 3" },
    {
      command: "demux a --control flags -o o1=- --match exact",
      suggests: /--match flags=backward/,
      times: "1 2 3",
      never: "--hold",
    },
    {
      command: "demux a --control near -o o1=- --match nearest --tolerance 1",
      suggests: /a wider --tolerance/,
      then: () => "demux a --control near -o o1=- --match nearest --tolerance 2",
      times: "1 2 3",
      never: "--match",
    },
    {
      command: "join week monday tuesday",
      suggests: /(?<=inputs as: ).*/,
      then: (files) => `join ${files}`,
      times: "2024-03-11T10:00:00Z 2024-03-12T10:01:00Z",
      never: "--shift",
    },
    {
      command: "join tuesday monday",
      suggests: /(?<=another input as: ).*/,
      then: (files) => `join week ${files}`,
      times: "2024-03-11T10:00:00Z 2024-03-12T10:01:00Z",
      never: "--shift",
    },
    {
      command: `demux long ${PASS} --lateness 99999 --max-buffer 256KiB`,
      suggests: /--sort(?=, in place of --lateness)/,
      then: () => `demux long ${PASS} --sort --max-buffer 256KiB`,
      output: /39999,39999\n$/,
      never: "silent",
    },
    {
      command: "join blocks --ports 2 --max-buffer 256KiB",
      suggests: /--sort/,
      output: /o2,39999,1\n$/,
      never: "--idle-timeout",
    },
    { command: "join epoch local", suggests: /--zone local=UTC/, times: "1700000000" },
    { command: "join a local --zone local=UTC --how left", suggests: /--time-unit a=s/, times: "1 2 3" },
    { command: `demux unsure ${PASS} --output-time iso`, suggests: /--date-order dmy/, output: /2024-02-01T10/ },
    {
      command: `demux nameless ${PASS}`,
      suggests: /--time/,
      then: () => `demux nameless ${PASS} --time y`,
      times: "a",
    },
    { command: `demux formula ${PASS} --to csv`, suggests: /--spreadsheet/, output: /'=2\+2/ },
    { command: `demux formula ${PASS} --spreadsheet`, suggests: /--output-format csv/, output: /time,v/ },
    { command: `demux growing ${PASS} --to csv`, suggests: /--output-format ndjson/, output: /"y":3/ },
    {
      command: `demux skipped ${PASS} --zone Europe/Berlin --output-time iso`,
      suggests: /--zone \+01:00/,
      times: "2024-03-31T01:30:00Z",
    },
  ]) {
    it(`${suggests.source} mends ${command}`, () => {
      const folder = folderWith(FILES);
      const { stderr } = folder.run(command);
      expect(stderr).to.match(suggests);
      if (never) expect(stderr).not.to.include(never);
      const mended = folder.run(then(suggests.exec(stderr)[0]));
      expect(mended.status, mended.stderr).to.equal(0);
      if (output) expect(mended.stdout).to.match(output);
      else expect(timesIn(mended)).to.equal(times);
    });
  }
});

describe("the command that inspect suggests", () => {
  for (const [files, option, output] of [
    ["wrapped a", "--wrap wrapped=65536", /^time,v,a\n$/],
    ["wild long", "--max-jump wild=", /\n6,6,6\n$/],
    ["week monday tuesday", "inspect week=week monday=monday monday=tuesday", /streamop join week=week monday=monday/],
    ["fromZero", "--ports i0,i1", /i1,1,b/],
    ["tagged", "--ports 2", /o2,1,b/],
  ]) {
    it(`has ${option} for ${files}`, () => {
      const folder = folderWith(FILES);
      const { suggestion } = JSON.parse(folder.run(`inspect --json ${files}`).stdout);
      expect(suggestion).to.include(option);
      expect(suggestion).not.to.match(/--sort|--shift/);
      const followed = folder.shell(suggestion);
      expect(followed.stderr).not.to.include("late");
      expect(followed.stdout).to.match(output);
    });
  }
});

describe("advice under --state", () => {
  it("says that --lateness needs a new state for the rows that were dropped, and works with one", () => {
    const folder = folderWith(FILES);
    const command = "demux swapped --route true -o o1=out";
    expect(folder.run(`${command} --state s`).stderr).to.include("--lateness serves only the rows yet to come");
    expect(folder.run(`${command}2 --state new --lateness 1 --finish`)).to.include({ status: 0, stderr: "" });
    expect(timesIn({ stdout: folder.read("out2") })).to.equal("1 2 3");
  });

  it("says so in a later run too, but not of an option that the state takes", () => {
    const folder = folderWith({ log: log("v", [1, 3]) });
    const command = "demux log --route true -o o1=out --state s";
    folder.run(command);
    folder.write("log", log("v", [1, 3, "x", 4]));
    expect(folder.run(command).stderr).to.match(/--on-error skip\.\n {2}A change of --time or --time-format needs/);
    folder.write("log", log("v", [1, 3, 2]));
    expect(folder.run(command).stderr).to.include("--lateness serves only");
  });
});
