import { spawnSync } from "node:child_process";
import { expect } from "chai";
import { folderWith, lines } from "../support/command.js";

// What is typed after `streamop`, and what the last word should end in after a tab.
const CASES = [
  ["jo", "join"],
  ["join --tole", "--tolerance"],
  ["demux --ho", "--hold"],
  ["join --match ne", "nearest"],
  ["join --match=ne", "nearest"],
  ["join --match imu=ne", "nearest"],
  ["join --match=imu=ne", "nearest"],
  ["join --to nd", "ndjson"],
  ["completion z", "zsh"],
];
const FILE_CASES = [
  ["join cam", "camera.csv"],
  ["join lead=cam", "camera.csv"],
  ["demux --control cam", "camera.csv"],
];

// Zsh completes only in its line editor, so this types into one. Control-X prints the line and clears it.
const ZSH_TYPIST = lines(
  "zmodload zsh/zpty",
  "zpty editor zsh -f -i",
  "zpty -w editor source ./setup.zsh",
  "zpty -r editor reply '*ready>*'",
  "for typed; do",
  "  zpty -w -n editor \"streamop $typed\"$'\\t\\C-x'",
  "  zpty -r editor reply '*<<*>>*'",
  "  print -r -- ${${reply##*<<}%%>>*}",
  "done",
  "zpty -d editor",
);
const ZSH_SETUP = lines(
  "autoload -U compinit; compinit -u -D; source ./script.zsh",
  'report() { print -r -- "<<$BUFFER>>"; BUFFER= }',
  "zle -N report; bindkey -e; bindkey -rp '^X'; bindkey '^X' report; PS1='ready>'",
);

describe("completion", () => {
  const folder = folderWith({ "camera.csv": "", "typist.zsh": ZSH_TYPIST, "setup.zsh": ZSH_SETUP });
  const linesFrom = (shell, args) => {
    const { error, stderr, stdout } = spawnSync(shell, args, { cwd: folder.path(), encoding: "utf8", timeout: 60_000 });
    expect([error, stderr]).to.deep.equal([undefined, ""]);
    return stdout.trimEnd().split("\n");
  };
  const lastWords = (texts) => texts.map((text) => /([^ =]*)[ =]*$/.exec(text)[1]);
  const prepare = (test, shell) => {
    if (spawnSync(shell, ["--version"]).error) test.skip();
    folder.write(`script.${shell}`, folder.run(`completion ${shell}`).stdout);
  };
  const bashOffers = (typed) => {
    const words = `streamop ${typed}`.split(/ |(?==)|(?<==)/);
    return `COMP_WORDS=(${words.join(" ")}) COMP_CWORD=${words.length - 1}; _streamop; echo "[\${COMPREPLY[*]}]"`;
  };

  it("completes commands, flags and values in bash, and leaves files to the shell", function () {
    prepare(this, "bash");
    const cases = [...CASES, ["join --how=", "inner left outer"], ["inspect --hol", ""], ["join cam", ""]];
    const script = lines("source script.bash", ...cases.map(([typed]) => bashOffers(typed)));
    expect(linesFrom("bash", ["-c", script])).to.deep.equal(cases.map(([, offers]) => `[${offers}]`));
  });

  it("completes commands, flags, values and files in zsh", function () {
    prepare(this, "zsh");
    const cases = [...CASES, ...FILE_CASES];
    const completed = linesFrom("zsh", ["-f", "typist.zsh", ...cases.map(([typed]) => typed)]);
    expect(lastWords(completed)).to.deep.equal(cases.map(([, word]) => word));
  });

  it("completes commands, flags, values and files in fish", function () {
    prepare(this, "fish");
    const cases = [...CASES, ...FILE_CASES];
    const script = lines("source script.fish", ...cases.map(([typed]) => `echo (complete -C 'streamop ${typed}')[1]`));
    const offers = linesFrom("fish", ["--no-config", "-c", script]);
    expect(lastWords(offers.map((offer) => offer.split("\t")[0]))).to.deep.equal(cases.map(([, word]) => word));
  });

  it("refuses another shell, and names those that it knows", () => {
    const { status, stderr } = folder.run("completion tcsh");
    expect(status).to.equal(2);
    expect(stderr).to.include("bash, zsh, fish");
  });
});
