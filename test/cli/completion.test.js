import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { ENVIRONMENT, folderWith, lines, ROOT } from "../support/command.js";

// Were a shell to take any of these for code, it would leave a file called ran, or lose a part of the name.
const ODD_NAMES = ["k$(touch ran)", "l`touch ran`", "m';touch ran;'", 'n"!x \\ *', "o:p>ran", "q{1..2}~#&"];
const FILES = {
  "camera.csv": lines("time,frame,exposure", "1,a,2"),
  "my log.csv": lines("time;Temp (°C);rh", "1;2,5;3"),
  "pose.ndjson": lines('{"time":1,"pose":{"east":1,"north":2}}'),
  "untimed.csv": lines("when,level", "x,2"),
  "dates.csv": lines("time,depth", "03/04/2024 10:00,7"),
  "odd.ndjson": lines(JSON.stringify(Object.fromEntries(["time", ...ODD_NAMES].map((name) => [name, 1])))),
  "controls.ndjson": lines(JSON.stringify({ time: 1, "a\nb": 1, "c\x1b[2J": 1, "d\te": 1 })),
  "flight.ulg": readFileSync(join(ROOT, "fixtures/flight.ulg")),
};

// What is typed after `streamop`, with the cursor at ^ or else at the end, and the argument that a tab makes of it.
const CASES = [
  ["jo", "join"],
  ["help expr", "expressions"],
  ["completion z", "zsh"],
  ["join --tole", "--tolerance"],
  ["join camera.csv then win", "window"],
  ["join camera.csv then demux --ho", "--hold"],
  ["join --match ne", "nearest"],
  ["join --match=imu=ne", "--match=imu=nearest"],
  ["join --to nd", "ndjson"],
  ["join cam", "camera.csv"],
  ["join lead=cam", "lead=camera.csv"],
  ["demux --control cam", "camera.csv"],
  ["join --tolerance cam", "cam"],
  ["join a=flight.ulg:veh", "a=flight.ulg:vehicle_status"],
  ["select flight.ulg:vehicle_status --fields nav", "nav_state"],
  ["select camera.csv --fields frame,ex", "frame,exposure"],
  ["select --fields ex^ camera.csv", "exposure"],
  ["join camera.csv my\\ log.csv --fields=i2=Te", "--fields=i2=Temp (°C)"],
  ["select 'my log.csv' --where 'rh > 2 and `Te", "rh > 2 and `Temp (°C)`"],
  ["select camera.csv --add 'x=abs(ex", "x=abs(exposure"],
  ["select camera.csv --add x=ex", "x=exposure"],
  ["select ~/camera.csv --by ex", "exposure"],
  ["select pipe --by ex", "ex"],
  ...ODD_NAMES.map((name) => [`select odd.ndjson --fields ${name[0]}`, name]),
  ['select odd.ndjson --fields "k', ODD_NAMES[0]],
  ['select odd.ndjson --fields "l', ODD_NAMES[1]],
  ["select odd.ndjson --fields 'k", ODD_NAMES[0]],
];

// Shells complete only in their line editors, so zsh types into one. The line is then run, and shows its arguments.
const TYPIST = lines(
  "zmodload zsh/zpty",
  "zpty editor $1",
  'zpty -w editor "source ./$2"',
  "zpty -r editor reply '*ready>*'",
  "for keys in $@[3,-1]; do",
  '  zpty -w -n editor "$keys"',
  "  zpty -r editor reply '*<<*>>*'",
  "  print -r -- ${${reply##*<<}%%>>*}",
  "  zpty -r editor reply '*ready>*'",
  "done",
  "zpty -d editor",
);
const SHELLS = {
  bash: { start: "bash --norc -i", setup: "source <(streamop completion bash); PS1='ready''>'" },
  zsh: {
    start: "zsh -f -i",
    setup: "autoload -U compinit; compinit -u -D; source <(streamop completion zsh); bindkey -e; PS1='ready>'",
  },
  fish: {
    start: "fish --no-config -i",
    setup:
      "streamop completion fish | source; set fish_autosuggestion_enabled 0; function fish_prompt; echo -n 'ready>'; end",
  },
};

describe("completion", () => {
  const folder = folderWith({ ...FILES, "typist.zsh": TYPIST });
  const env = { ...ENVIRONMENT, HOME: folder.path(), TERM: "dumb", LC_ALL: "C.UTF-8" };
  before(() => {
    folder.shell("mkfifo pipe");
    folder.write("show", `#!/bin/sh\nprintf '<<'; printf '%s\\t' "$@"; echo '>>'\n`);
    folder.shell("chmod +x show");
  });

  for (const [shell, { start, setup }] of Object.entries(SHELLS)) {
    it(`completes commands, options, files, parts and fields in ${shell}`, function () {
      if ([shell, "zsh"].some((name) => spawnSync(name, ["--version"]).error)) this.skip();
      folder.write(`setup.${shell}`, lines(setup));
      const cases = CASES.filter(([typed]) => shell !== "fish" || !typed.includes("^"));
      const keys = cases.map(([typed]) => {
        const [before, after = ""] = typed.split("^");
        return `streamop ${before}${after}${"\x02".repeat(after.length)}\t\x01./show \r`;
      });
      const args = ["-f", "typist.zsh", start, `setup.${shell}`, ...keys];
      const { stdout } = spawnSync("zsh", args, { cwd: folder.path(), encoding: "utf8", env, timeout: 100_000 });
      const shown = stdout.split("\n").map((line) => line.split("\t").slice(1, -1));
      const completed = cases.map(([typed], index) => [typed, shown[index]?.at(typed.includes("^") ? -2 : -1)]);
      expect(completed).to.deep.equal(cases);
      expect(existsSync(folder.path("ran"))).to.equal(false);
    });
  }

  const offersFor = (typed, shell = "fish", ...more) => {
    const { status, stderr, stdout } = folder.run(["__complete", shell, `streamop ${typed}`, "", ...more]);
    expect([status, stderr]).to.deep.equal([0, ""]);
    return stdout.trimEnd().split(/\t?\n/);
  };

  for (const [purpose, typed, offers] of [
    [
      "the fields of one input, where it is named",
      "join camera.csv p=pose.ndjson --by p=",
      ["p=time", "p=pose.east", "p=pose.north"],
    ],
    ["the fields of controls", "demux camera.csv --control pose.ndjson --route pose.n", ["pose.north"]],
    ["the fields of a file whose time is not found", "select untimed.csv --time ", ["when", "level"]],
    ["the fields of a file whose dates are in doubt", "select dates.csv --by d", ["depth"]],
    ["the fields as the options for reading have them", "select camera.csv --names time,u,v --by u", ["u"]],
    ["the fields of a pattern's files", "select 'cam*' --by f", ["frame"]],
    ["the fields of an earlier step's file", "select camera.csv then window --agg max(f", ["max(frame"]],
    ["those of files beside what cannot be read", "join - pipe no.csv 'no*' /dev/zero . camera.csv --by f", ["frame"]],
    ["no field of an output", "select -o camera.csv > pose.ndjson --by ", []],
    ["no name with a control character", "select controls.ndjson --by ", ["time"]],
    ["no part of a pipe", "select pipe:", []],
  ]) {
    it(`offers ${purpose}`, () => {
      expect(offersFor(typed)).to.deep.equal(["words", ...offers]);
    });
  }

  it("offers the parts of a recording to a command that needs one", () => {
    expect(offersFor("select flight.ulg")).to.include("flight.ulg:vehicle_status");
    expect(offersFor("inspect flight.ulg")).to.deep.equal(["files"]);
  });

  it("takes nothing from a pipe or from standard input", () => {
    const ask = "streamop __complete fish 'streamop join - /dev/stdin pipe --by ' ''";
    const script = `exec 3<>pipe; cat camera.csv >&3; { ${ask}; cat; } < camera.csv; head -n 1 <&3`;
    expect(folder.shell(script).stdout).to.equal(`words\n${FILES["camera.csv"]}time,frame,exposure\n`);
  });

  it("offers bash no name that would end its open quote", () => {
    expect(offersFor("select odd.ndjson --by 'm", "bash", "m")).to.deep.equal(["words"]);
    expect(offersFor('select odd.ndjson --by "n', "bash", "n")).to.deep.equal(["words"]);
  });

  it("still answers the scripts that ask only for parts", () => {
    expect(folder.run("__parts a=flight.ulg:veh").stdout).to.equal("a=flight.ulg:vehicle_status\n");
  });

  it("refuses another shell, and names those that it knows", () => {
    const { status, stderr } = folder.run("completion tcsh");
    expect(status).to.equal(2);
    expect(stderr).to.include("bash, zsh, fish");
  });
});
