import js from "@eslint/js";
import { createTypeScriptImportResolver } from "eslint-import-resolver-typescript";
import { importX } from "eslint-plugin-import-x";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";
import { BOUNDARIES } from "./scripts/boundaries.js";

export default defineConfig(
  { ignores: ["dist"] },
  js.configs.recommended,
  // Control characters are what a reader of raw text looks for.
  { languageOptions: { globals: globals.node }, rules: { "no-control-regex": "off" } },
  { files: ["test/**"], languageOptions: { globals: globals.mocha } },
  { files: ["test/integration/page.check.js"], languageOptions: { globals: globals.browser } },
  {
    files: ["src/**/*.ts", "viewer/**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/restrict-template-expressions": [
        "error",
        { allowNumber: true, allowNullish: true, allowBoolean: true },
      ],
    },
  },
  {
    // AssemblyScript has types of its own, which its compiler checks. Its long literals are 64-bit integers.
    files: ["kernel/**/*.ts"],
    extends: [typescript.configs.recommended],
    rules: { "no-loss-of-precision": "off" },
  },
  {
    files: ["src/**/*.ts", "kernel/**/*.ts"],
    plugins: { "import-x": importX },
    settings: {
      "import-x/extensions": [".ts"],
      "import-x/parsers": { "@typescript-eslint/parser": [".ts"] },
      "import-x/resolver-next": [createTypeScriptImportResolver()],
    },
    rules: { "import-x/no-cycle": ["error", { ignoreExternal: true }] },
  },
  BOUNDARIES,
);
