// Builds the package when npm asks. In a global install from a git URL, npm leaves the clone without the build's tools.
import { spawnSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";

// npm takes --allow-scripts only for a global install.
const env = { ...process.env, npm_config_allow_scripts: undefined };

function node(...args) {
  const { status } = spawnSync(process.execPath, args, { env, stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}

/** Without --install-links, npm installs a link to its temporary clone, deletes that, and reports success. */
function isLinkedToTemporaryClone() {
  const installed = join(process.env.npm_config_global_prefix ?? "", "lib/node_modules/streamop");
  const clone = realpathSync(".");
  return basename(clone).startsWith("git-clone") && existsSync(installed) && realpathSync(installed) === clone;
}

if (isLinkedToTemporaryClone()) {
  console.error("To install streamop from a git URL, add --install-links to npm install -g.");
  process.exit(1);
}

// The settings of the install in hand reach this one through the environment, so they are overruled.
const LOCALLY = "--global=false --location=project --prefix . --include=dev --ignore-scripts --no-audit --no-fund";

if (!existsSync("node_modules/assemblyscript")) node(process.env.npm_execpath, "ci", ...LOCALLY.split(" "));
node("scripts/build.js");
