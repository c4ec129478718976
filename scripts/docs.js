// Writes docs/reference.md from the declaration of the options. With --examples, it instead puts the real output of
// each example into the manual; read the difference before committing it.
import { readFileSync, writeFileSync } from "node:fs";
import { format, resolveConfig } from "prettier";
import { referencePage } from "../dist/cli/manuals.js";

if (process.argv.includes("--examples")) {
  const { PAGES, withRealOutputs } = await import("../test/docs/examples.js");
  for (const name of PAGES) writeFileSync(name, withRealOutputs(readFileSync(name, "utf8")));
} else {
  const filepath = "docs/reference.md";
  writeFileSync(filepath, await format(referencePage(), { ...(await resolveConfig(filepath)), filepath }));
}
