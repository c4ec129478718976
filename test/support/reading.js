import { expect } from "chai";
import { folderWith } from "./command.js";

/** Passes every row of a log through the command. Gives the lines of CSV, the messages and the input's accounts. */
export function pass(content, options = [], files = { "log.csv": content }) {
  const folder = folderWith(files);
  const inputs = Object.keys(files).map((name) => `log=${name}`);
  const { status, stdout, stderr } = folder.run([
    ..."demux --route true -o o1=- --output-format csv --stats-file stats.json".split(" "),
    ...(Array.isArray(options) ? options : options.split(" ")),
    ...inputs,
  ]);
  const dropped = status === 0 ? JSON.parse(folder.read("stats.json")).inputs.log.dropped : undefined;
  return { status, rows: stdout.split("\n").slice(0, -1), stderr, dropped };
}

export function expectClean({ status, rows, stderr }, ...expected) {
  expect({ status, stderr, rows }).to.eql({ status: 0, stderr: "", rows: expected });
}

export function expectRefused({ status, stderr }, code, ...words) {
  expect(status, stderr).to.equal(code);
  for (const word of words) expect(stderr).to.include(word);
  expect(stderr).not.to.match(/\n\s+at /);
}
