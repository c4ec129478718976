import { expect } from "chai";

/** A test for each `[command, words, mended, output]`: the command is refused in those words, and the mended one works. */
export function refusesAndAdvises(folder, cases) {
  for (const [command, words, mended, output] of cases) {
    it(`refuses ${command}`, () => {
      const refused = folder.shell(`streamop ${command}`);
      expect(refused).to.include({ status: 2, stdout: "" });
      expect(refused.stderr).to.include(words);
      expect(folder.shell(`streamop ${mended}`)).to.include({ status: 0, stdout: output, stderr: "" });
    });
  }
}
