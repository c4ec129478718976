import { expect } from "chai";
import { COMMANDS } from "../../dist/cli/commands.js";
import { TOPICS } from "../../dist/cli/topics.js";
import { flagOf } from "../../dist/plan/declare.js";
import { folderWith, lines } from "../support/command.js";

const { run } = folderWith();

function helpFrom(args) {
  const { status, stderr, stdout } = run(args);
  expect([status, stderr]).to.deep.equal([0, ""]);
  return stdout;
}

describe("the overview", () => {
  it("fits a screen, with a line for each command, and demux and join first", () => {
    const help = helpFrom("--help");
    expect(help.split("\n").length).to.be.below(32);
    expect(help.split("\n").filter((line) => line.length > 80)).to.deep.equal([]);
    expect(help).to.match(/^Commands:\n {2}demux .*\n {2}join /m);
    for (const { name, summary } of COMMANDS) expect(help).to.include(`  ${name.padEnd(12)}${summary}\n`);
    expect(helpFrom("help")).to.equal(help);
  });

  it("follows the error when no command is given", () => {
    const { status, stderr } = run([]);
    expect(status).to.equal(2);
    expect(stderr).to.include("a command is needed").and.include("Commands:");
  });
});

describe("a command's help", () => {
  it("has a sample, then the command's own options, then those that commands share", () => {
    const help = helpFrom("demux --ports 3 --help");
    expect(help.split("\n")[3]).to.equal('  {"port":"i1","time":100,"value":21.50}');
    expect(help).to.match(/"o3"[^]*^Options of demux:\n {2}--ports [^]*^ {2}--hold [^]*^Times:\n {2}--time /m);
    expect(help).not.to.include("--one-to-one");
    expect(helpFrom("help demux")).to.equal(help);
  });

  for (const { name, options } of COMMANDS) {
    it(`explains each option of ${name} once`, () => {
      const terms = helpFrom([name, "--help"]).matchAll(/^ {2}(?:-\w, )?(--[\w-]+)/gm);
      expect(Array.from(terms, ([, flag]) => flag)).to.have.members(Object.keys(options).map(flagOf));
    });
  }

  it("only names the shared options under -h", () => {
    const help = helpFrom("select -h");
    expect(help).to.include("--where EXPRESSION").and.include("--zone").and.not.include("Europe/Berlin");
  });
});

describe("the help command", () => {
  it("explains formats, expressions and completion", () => {
    expect(helpFrom("help formats")).to.include("Ports as tags:").and.include('{"port":"c1"');
    expect(helpFrom("help expressions")).to.match(/ `Temp[^]*^ {2}hypot\(.*\) +\w[^]*^Aggregates:/m);
    expect(helpFrom("help completion")).to.include("Usage: streamop completion");
  });

  it("suggests a subject for a misspelt one", () => {
    const { status, stderr } = run("help expresions");
    expect(status).to.equal(2);
    expect(stderr).to.include("Did you mean expressions?");
  });
});

describe("the samples", () => {
  const holders = [...COMMANDS, ...TOPICS.flatMap((topic) => topic.sections())];
  for (const { commandLine, files, output } of new Set(holders.flatMap(({ sample }) => sample ?? []))) {
    it(`show what ${commandLine} prints`, () => {
      const folder = folderWith(Object.fromEntries(Object.entries(files).map(([name, all]) => [name, lines(...all)])));
      expect(folder.shell(commandLine)).to.include({ status: 0, stdout: lines(...output), stderr: "" });
    });
  }
});
