import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { COMMAND_NAMES, COMMANDS } from "../../dist/cli/commands.js";
import { parseArguments } from "../../dist/cli/parser.js";
import { flagOf } from "../../dist/plan/declare.js";
import { OPTIONS } from "../../dist/plan/options.js";
import { ROOT } from "../support/command.js";

const MAN_PAGE = join(ROOT, "dist/streamop.1");
const EXAMPLES = COMMAND_NAMES.flatMap((name) => COMMANDS[name].examples.map(([, line]) => [name, line]));

describe("the man page", () => {
  it("has an entry for every option", () => {
    const terms = readFileSync(MAN_PAGE, "utf8")
      .replaceAll("\\-", "-")
      .matchAll(/^\.B (?:-\w, )?(--[\w-]+)/gm);
    expect([...terms].map(([, flag]) => flag)).to.have.members(Object.keys(OPTIONS).map(flagOf));
  });

  it("is shown by man without a warning, with examples that can be pasted", function () {
    const env = { ...process.env, MANWIDTH: "200" };
    const { error, stderr, stdout } = spawnSync("man", ["--warnings", "-l", MAN_PAGE], { encoding: "utf8", env });
    // Minimal systems have no man, or a stub in its place.
    if (error || !spawnSync("man", ["--version"], { encoding: "utf8" }).stdout.startsWith("man ")) this.skip();
    expect(stderr).to.equal("");
    for (const [, line] of EXAMPLES) expect(stdout).to.include(line);
  });

  it("has only examples that the command line accepts", () => {
    for (const [command, line] of EXAMPLES) {
      const words = /streamop ([^|]*)/.exec(line)[1].match(/'[^']*'|\S+/g);
      expect(parseArguments(words), line).to.include({ kind: "run", command });
    }
  });
});
