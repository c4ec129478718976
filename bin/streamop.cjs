#!/usr/bin/env node
// Scripts call the command in loops, so it starts the quickest way that Node 20 has: as CommonJS, from code that the
// build has compiled already. Any other version of Node compiles it as usual.
const { existsSync, readFileSync } = require("node:fs");
const { join } = require("node:path");
const { Script } = require("node:vm");

const filename = join(__dirname, "../dist/command/main.cjs");
const cache = `${filename}.${process.version}-${process.platform}-${process.arch}.cache`;

function load(cachedData = existsSync(cache) ? readFileSync(cache) : undefined) {
  const script = new Script(readFileSync(filename, "latin1"), { filename, cachedData });
  const command = {};
  script.runInThisContext()(command, require, filename);
  return { script, ...command };
}

if (require.main === module) load().main(process.argv.slice(2));
else module.exports = { load, cache };
