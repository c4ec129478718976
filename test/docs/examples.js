// Runs the examples of a page. In a `console` block, each `$ ` line is followed by its standard output, its standard
// error and any exit code but 0. A `js` block is followed by a `text` block with what it prints.
import { cpSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { folderWith, ROOT } from "../support/command.js";

const EXAMPLE = /^```console\n([^]*?)^```$|^```js\n([^]*?)^```$(?:\n\n```text\n[^]*?^```$)?/gm;
const COMMAND = /^\$ ((?:.*\\\n)*.*)$/gm;

export const PAGES = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith(".md"),
);

/** The page with the outputs that its examples really give. They run in order, in one copy of fixtures/. */
export function withRealOutputs(page) {
  const folder = folderWith();
  cpSync(join(ROOT, "fixtures"), folder.path(), { recursive: true });
  mkdirSync(folder.path("node_modules"));
  symlinkSync(ROOT, folder.path("node_modules/streamop"));
  const outputOf = (command) => {
    const { status, stdout, stderr } = folder.shell(command);
    return (stdout + stderr).replaceAll("\r\n", "\n") + (status === 0 ? "" : `[exit code ${status}]\n`);
  };
  const fenced = (language, text) => `\`\`\`${language}\n${text}\`\`\``;
  return page.replace(EXAMPLE, (_, session, program) => {
    if (session !== undefined) {
      const steps = [...session.matchAll(COMMAND)].map(([line, command]) => `${line}\n${outputOf(command)}`);
      return fenced("console", steps.join(""));
    }
    folder.write("example.mjs", program);
    return `${fenced("js", program)}\n\n${fenced("text", outputOf(`'${process.execPath}' example.mjs`))}`;
  });
}
