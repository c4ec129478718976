// Holds the table of what stays exact to real runs.
import { expect } from "chai";
import { folderWith, lines } from "../support/command.js";

const CUT = 100;
const OVERLAP = 8;
const rowsOf = (count, step) =>
  Array.from({ length: count }, (_, index) => ({
    time: index * step + (index % 2),
    // The second key stops early.
    key: index % 3 === 1 && index < count * 0.45 ? "y" : "x",
    value: (index * 37) % 23,
  }));
const INPUTS = { a: rowsOf(60, 3), b: rowsOf(26, 7) };
const PARTS = {
  whole: () => true,
  early: ({ time }) => time < CUT,
  late: ({ time }) => time >= CUT,
  wideEarly: ({ time }) => time <= CUT + OVERLAP,
  wideLate: ({ time }) => time >= CUT - OVERLAP,
  x: ({ key }) => key === "x",
  y: ({ key }) => key === "y",
};

// A command, and whether it is exact by time and by key.
const CASES = [
  ["join a b --by key --how left", true, true],
  ["join a b --how outer", true, false],
  ["join a b --by key --match backward", false, true],
  ["join a b --every 10 --match backward", false, false],
  ["join a ../spans --match during --how left", true, true],
  ["demux a --during ../spans", true, true],
  ["demux a --route value>5 --by key", true, true],
  ["merge a b", true, true],
  ["select a --add d=value*2 --shift 5", true, true],
  ["select a --add d=prev(value) --by key", false, true],
  ["select a --drift 500ppm", false, false],
  ["window a --every 20 --by key --agg count(),mean(value),duration()", true, true],
  ["window a --every 30 --by key", false, true],
  ["window a --every 20 --by key --keep-empty", false, false],
  ["window a --every 20 --by key --agg integral(value)", false, false],
  ["window a --every 20 --by key --agg change(value)", false, true],
  ["window a --while value>3 --by key --agg duration()", false, true],
  ["window a --runs key --by key", false, true],
  ["window a --by key", false, true],
  ["window a --gap 10 --by key", false, true],
  ["join a b --by key --how left then window --every 20 --by key then select --add one=1", true, true],
];

describe("a partitioned archive", () => {
  const folder = folderWith({ spans: lines("start,end,label", "10,50,one", "80,130,two") });
  for (const [part, holds] of Object.entries(PARTS)) {
    for (const [name, rows] of Object.entries(INPUTS))
      folder.write(`${part}/${name}`, lines("time,key,value", ...rows.filter(holds).map(Object.values)));
  }
  const resultOf = (command, part) => {
    const { status, stderr, stdout } = folder.run(command, { cwd: folder.path(part) });
    expect(status, stderr).to.equal(0);
    return stdout.split("\n").slice(1, -1);
  };

  for (const [command, byTime, byKey] of CASES) {
    it(`is as exact as the manual says for ${command}`, () => {
      const whole = resultOf(command, "whole");
      const together = (...parts) => parts.flatMap((part) => resultOf(command, part));
      expect(whole).not.to.have.length(0);
      expect(`${together("early", "late")}` === `${whole}`, "by time").to.equal(byTime);
      expect(`${together("x", "y").sort()}` === `${whole.sort()}`, "by key").to.equal(byKey);
    });
  }

  for (const rule of ["backward", "forward", "nearest", "linear"]) {
    it(`is exact for --match ${rule} if its parts overlap by the tolerance`, () => {
      const command = `join a b --match ${rule} --tolerance ${OVERLAP}`;
      expect([
        ...resultOf(`${command} --until ${CUT}`, "wideEarly"),
        ...resultOf(`${command} --since ${CUT}`, "wideLate"),
      ]).to.deep.equal(resultOf(command, "whole"));
    });
  }
});
