// Writes docs/reference.md, and the table in docs/expressions.md, from the source of the help. With --examples, it instead
// puts the real output of each example into the manual; read the difference before committing it.
import { readFileSync, writeFileSync } from "node:fs";
import { format, resolveConfig } from "prettier";
import { referencePage, withSyntaxTable } from "../dist/cli/manuals.js";

if (process.argv.includes("--examples")) {
  const { PAGES, withRealOutputs } = await import("../test/docs/examples.js");
  for (const name of PAGES) writeFileSync(name, withRealOutputs(readFileSync(name, "utf8")));
} else {
  const pages = {
    "docs/reference.md": referencePage(),
    "docs/expressions.md": withSyntaxTable(readFileSync("docs/expressions.md", "utf8")),
  };
  for (const [filepath, page] of Object.entries(pages))
    writeFileSync(filepath, await format(page, { ...(await resolveConfig(filepath)), filepath }));
}
