// The ESLint rules that say what may import what. docs/architecture.md gives the reasons.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = join(dirname(fileURLToPath(import.meta.url)), "..");

/** Each imports only those before it. */
const FOLDERS = ["core", "io", "formats", "plan", "inputs", "outputs", "operators", "pipeline", "cli", "library"];
const MESSAGE_API = ["src/library/join.ts", "src/library/demultiplexer.ts"];

const entriesOf = (folder) => readdirSync(join(ROOT, folder)).map((name) => `${folder}/${name}`);
const foldersIn = (folder, shared) => entriesOf(folder).filter((path) => !path.endsWith(".ts") && !shared.test(path));
const outside = (folders) => FOLDERS.map((name) => `src/${name}`).filter((path) => !folders.includes(path));

const folderOrder = FOLDERS.slice(0, -1).map((name, index) => ({
  target: `src/${name}`,
  from: FOLDERS.slice(index + 1).map((later) => `src/${later}`),
  message: `A folder imports only those before it: ${FOLDERS.join(", ")}.`,
}));

const operatorsAreClosed = foldersIn("src/operators", /\/align$/).map((own) => ({
  target: [
    ...outside(["src/operators", "src/cli", "src/library"]),
    ...entriesOf("src/operators").filter((path) => path !== own && path !== "src/operators/index.ts"),
    // `inspect` tries out the join that it suggests.
    ...entriesOf("src/cli").filter((path) => !(path === "src/cli/inspect" && own === "src/operators/join")),
  ],
  from: own,
  message: "Reach an operator through its definition in src/operators/index.ts.",
}));

const formatsAreClosed = {
  target: outside(["src/formats"]),
  from: [...foldersIn("src/formats", /\/(text|time|recordings)$/), ...foldersIn("src/formats/recordings", /^$/)],
  message: "Reach a format through the text source, src/formats/recordings/formats.ts or src/formats/sinks.ts.",
};

/** These files and all that they load. An import of types alone loads nothing. */
function loadedBy(roots) {
  const files = new Set(roots);
  for (const file of files) {
    const imports = readFileSync(join(ROOT, file), "utf8").matchAll(/^(?:import|export) (?!type )[^;]*"(\..*)\.js";/gm);
    for (const [, path] of imports) files.add(posix.join(posix.dirname(file), `${path}.ts`));
  }
  return [...files];
}

const PROCESS = { name: "process", message: "Only src/cli touches the process. Ask the run's Host." };
const CLOCKS_AND_IO = ["performance", "console", "setTimeout", "setImmediate", "fetch"];

function withoutNode(files, globals, message) {
  return {
    files,
    rules: {
      "no-restricted-globals": ["error", PROCESS, ...globals.map((name) => ({ name, message }))],
      "no-restricted-imports": ["error", { patterns: [{ regex: "^[^.]|/uptime\\.js$", message }] }],
      "no-restricted-properties": ["error", { object: "Date", property: "now", message }],
    },
  };
}

export const BOUNDARIES = [
  {
    files: ["src/**/*.ts"],
    rules: {
      "import-x/no-restricted-paths": [
        "error",
        { basePath: ROOT, zones: [...folderOrder, ...operatorsAreClosed, formatsAreClosed] },
      ],
    },
  },
  {
    files: ["src/**/*.ts"],
    ignores: ["src/cli/**", "src/core/uptime.ts"],
    rules: {
      "no-restricted-globals": [
        "error",
        PROCESS,
        { name: "performance", message: "Use uptime(), which loads nothing." },
      ],
      "no-restricted-imports": ["error", PROCESS, { ...PROCESS, name: "node:process" }],
    },
  },
  withoutNode(["src/operators/**/*.ts"], CLOCKS_AND_IO, "Operators know no files or clocks."),
  withoutNode(
    loadedBy(MESSAGE_API),
    [...CLOCKS_AND_IO, "Buffer"],
    "The message API loads this file, and must run in a browser.",
  ),
];
