// Makes the page that plot fills in: the viewer's markup, with its styles, its code and uPlot inside.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";

const require = createRequire(import.meta.url);
const read = (path) => readFileSync(path, "utf8");
const uplot = (path) => read(resolve(dirname(require.resolve("uplot/package.json")), path));

/** `transpile` turns a TypeScript file into JavaScript. */
export async function viewerPage(transpile) {
  const { rollup } = await import("rollup");
  const sources = {
    name: "typescript",
    resolveId: (id, importer = "") => resolve(dirname(importer), id.replace(/\.js$/, ".ts")),
    load: transpile,
  };
  const bundled = await rollup({ input: "viewer/main.ts", external: ["uplot"], plugins: [sources] });
  const [{ code }] = (await bundled.generate({ format: "iife", globals: { uplot: "uPlot" } })).output;
  const library = `/* uPlot\n\n${uplot("LICENSE")}*/\n${uplot("dist/uPlot.iife.min.js")}`;
  return read("viewer/page.html")
    .replace("<!-- style -->", () => `<style>\n${uplot("dist/uPlot.min.css")}\n${read("viewer/style.css")}</style>`)
    .replace("<!-- script -->", () => `<script>\n${library}</script>\n<script>\n${code}</script>`);
}
