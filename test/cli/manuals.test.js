import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { COMMANDS } from "../../dist/cli/commands.js";
import { parseArguments } from "../../dist/cli/parser.js";
import { flagOf } from "../../dist/plan/declare.js";
import { ROOT } from "../support/command.js";

const MAN_PAGE = join(ROOT, "dist/streamop.1");
const EXAMPLES = COMMANDS.flatMap(({ name, examples }) => examples.map(([, line]) => [name, line]));
const FLAGS = COMMANDS.flatMap(({ options }) => Object.keys(options).map(flagOf));

describe("the man page", () => {
  it("has an entry for every option", () => {
    const terms = readFileSync(MAN_PAGE, "utf8")
      .replaceAll("\\-", "-")
      .matchAll(/^\.B (?:-\w, )?(--[\w-]+)/gm);
    expect([...new Set([...terms].map(([, flag]) => flag))]).to.have.members([...new Set(FLAGS)]);
  });

  it("is shown by man without a warning, with examples that can be pasted", function () {
    const env = { ...process.env, MANWIDTH: "200" };
    const { error, stderr, stdout } = spawnSync("man", ["--warnings", "-l", MAN_PAGE], { encoding: "utf8", env });
    // Minimal systems have no man, or a stub in its place.
    if (error || !spawnSync("man", ["--version"], { encoding: "utf8" }).stdout.startsWith("man ")) this.skip();
    expect(stderr).to.equal("");
    for (const [, line] of EXAMPLES) expect(stdout).to.include(line);
    expect(stdout).to.match(/^MESSAGE FORMATS$[^]*\{"port":"c1",[^]*^EXPRESSIONS$[^]*`Temp [^]*=~ [^]*moving_mean\(/m);
  });

  it("has only examples that the command line accepts", () => {
    for (const [command, line] of EXAMPLES) {
      const words = /streamop ([^|]*)/.exec(line)[1].match(/'[^']*'|\S+/g);
      expect(
        parseArguments(words).steps.map((step) => step.command.name),
        line,
      ).to.include(command);
    }
  });
});
