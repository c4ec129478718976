// What a power cut would find, judged from the order of the command's calls.
import { expect } from "chai";
import { appendFileSync } from "node:fs";
import { basename, join } from "node:path";
import { ENVIRONMENT, folderWith, lines, ROOT } from "../../support/command.js";

const NODE_OPTIONS = `--require ${JSON.stringify(join(ROOT, "test/pipeline/state/record-calls.cjs"))}`;
// So many that the later ones have no descriptor of their own.
const KINDS = [..."abcdefghij"];

function callsOf(folder, ...more) {
  const args = ["demux", "in.csv", "--split-by", "kind", "--out-dir", "out", "--state", "state", ...more];
  expect(folder.run(args, { env: { ...ENVIRONMENT, NODE_OPTIONS } })).to.include({ status: 0, stderr: "" });
  return folder.read("calls.log").trim().split("\n");
}

function expectSyncedBefore(calls, last, files) {
  const before = calls.slice(0, calls.lastIndexOf(last));
  expect(calls).to.include(last);
  for (const file of files) {
    expect(before).to.include(`write ${file}`);
    expect(before.findLast((call) => call.endsWith(` ${file}`))).to.equal(`sync ${file}`);
  }
}

describe("the disk", () => {
  it("has the outputs before the state that counts them is put in place, or removed", () => {
    const rowsFrom = (start) => lines(...KINDS.map((kind, index) => `${start + index},${kind}`));
    const outputs = KINDS.map((kind) => `${kind}.csv`);
    const folder = folderWith({ "in.csv": `time,kind\n${rowsFrom(0)}` });
    const calls = callsOf(folder);
    expectSyncedBefore(calls, "rename state.new", [...outputs, "state.new"]);
    expect(calls[calls.lastIndexOf("rename state.new") + 1]).to.equal(`sync ${basename(folder.path())}`);

    appendFileSync(folder.path("in.csv"), rowsFrom(20));
    expectSyncedBefore(callsOf(folder, "--finish"), "remove state", outputs);
  });
});
