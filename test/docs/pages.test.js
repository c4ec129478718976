import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "chai";
import { format, resolveConfig } from "prettier";
import { COMMANDS } from "../../dist/cli/commands.js";
import { referencePage, withSyntaxTable } from "../../dist/cli/manuals.js";
import { flagOf } from "../../dist/plan/declare.js";
import { folderWith, ROOT } from "../support/command.js";
import { PAGES, withRealOutputs } from "./examples.js";

const read = (name) => readFileSync(join(ROOT, name), "utf8");

describe("the manual", () => {
  for (const name of PAGES.filter((name) => /^```(console|js)$/m.test(read(name)))) {
    it(`shows what the examples in ${name} give`, () => {
      expect(withRealOutputs(read(name)), "if the change is meant, npm run docs:examples").to.equal(read(name));
    });
  }

  it("has the present reference", async () => {
    const filepath = join(ROOT, "docs/reference.md");
    const page = await format(referencePage(), { ...(await resolveConfig(filepath)), filepath });
    expect(read("docs/reference.md"), "npm run docs").to.equal(page);
  });

  it("has the present table of an expression's parts", async () => {
    const filepath = join(ROOT, "docs/expressions.md");
    const page = withSyntaxTable(read("docs/expressions.md"));
    expect(page, "the table was not found").not.to.equal(read("docs/expressions.md"));
    expect(read("docs/expressions.md"), "npm run docs").to.equal(
      await format(page, { ...(await resolveConfig(filepath)), filepath }),
    );
  });

  it("opens with a command that works in a built clone", () => {
    const [, command, output] = /^npm ci && (node .*)\n```\n\n```text\n([^`]*)```/m.exec(read("README.md"));
    expect(folderWith().shell(command, { cwd: ROOT })).to.include({ status: 0, stdout: output, stderr: "" });
  });

  it("explains every option somewhere outside the reference", () => {
    const text = PAGES.filter((name) => name !== "docs/reference.md")
      .map(read)
      .join("");
    const missing = COMMANDS.flatMap(({ options }) => Object.keys(options)).filter(
      (name) => !new RegExp(`${flagOf(name)}(?![-\\w])`).test(text),
    );
    expect(missing).to.deep.equal([]);
  });

  it("lists every page in the README", () => {
    expect(PAGES.slice(1).filter((name) => !read("README.md").includes(`(${name})`))).to.deep.equal([]);
  });

  it("links only to files and headings that exist", () => {
    const anchorsOf = (name) =>
      [...read(name).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
    const broken = PAGES.flatMap((name) =>
      [...read(name).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)]
        .filter(([, path, anchor]) => {
          const target = path ? join(dirname(name), path) : name;
          return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
        })
        .map(([link]) => `${name}: ${link}`),
    );
    expect(broken).to.deep.equal([]);
  });
});
