// The state files under fixtures/state are never made again: whatever changes, each must go on working.
import { expect } from "chai";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith, ROOT } from "../../support/command.js";

const FIXTURES = join(ROOT, "fixtures/state/v1");

describe("a state file of format version 1", () => {
  const cases = JSON.parse(readFileSync(join(FIXTURES, "cases.json"), "utf8"));

  it("is kept for each case", () => {
    const kept = readdirSync(FIXTURES).filter((name) => name.endsWith(".state"));
    expect(kept).to.have.members(cases.map(({ state }) => state));
  });

  // Each was saved when the inputs were shorter. `before` is what that run wrote, and `after` what is left to write.
  for (const { state, args, before, after } of cases) {
    it(`is opened and finished: ${args}`, () => {
      const folder = folderWith();
      cpSync(FIXTURES, folder.path(), { recursive: true });
      expect(JSON.parse(folder.read(state)).version).to.equal(1);
      const resumed = folder.run(`${args} --state ${state} --finish --quiet --stats-file resumed.json`);
      expect(resumed).to.include({ status: 0, stderr: "", stdout: after });
      expect(existsSync(folder.path(state))).to.equal(false);

      const whole = folder.run(`${args} --quiet --stats-file whole.json`).stdout;
      const header = whole.startsWith("{") ? "" : whole.slice(0, whole.indexOf("\n") + 1);
      expect(header + before.replace(header, "") + after.replace(header, "")).to.equal(whole);
      expect(folder.read("resumed.json")).to.equal(folder.read("whole.json"));
    });
  }
});
