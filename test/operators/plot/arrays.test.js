// Arrays that a plot reads an element at a time, against its twin, which parses each.
import { expect } from "chai";
import fc from "fast-check";
import { run } from "../../../dist/index.js";
import { Sampler } from "../../../dist/operators/plot/sampler.js";
import { folderWith } from "../../support/command.js";
import { arrayRecords, holdsInTime, logOf } from "../../support/making.js";

async function outcomeOf(folder, flags, addArrays) {
  const original = Sampler.prototype.addArrays;
  Sampler.prototype.addArrays = addArrays;
  const warnings = [];
  try {
    await run(["plot", folder.path("log"), "-o", folder.path("page.html"), ...flags], {
      onWarning: ({ message }) => warnings.push(message),
    });
    return { warnings, figure: folder.read("page.html") };
  } catch ({ message }) {
    return { warnings, message };
  } finally {
    Sampler.prototype.addArrays = original;
  }
}

describe("arrays in a plot", () => {
  for (const isJson of [false, true])
    it(`give the figure that they do one by one, in ${isJson ? "JSON" : "a table"}`, async () => {
      const { addArrays } = Sampler.prototype;
      let taken = 0;
      function counting(column, path, from, to) {
        const end = addArrays.call(this, column, path, from, to);
        taken += end - from;
        return end;
      }
      const flags = fc.constantFrom([], ["--fields=v"], ["--fields=v[1]"], ["--by=label"]);
      await holdsInTime(60, arrayRecords(isJson), flags, async (records, flags) => {
        const labelled = records.map((record, index) => ({ ...record, label: `"${"aab"[index % 3]}"` }));
        const folder = folderWith({ log: logOf(labelled, isJson) });
        const twin = await outcomeOf(folder, flags, (_column, _path, from) => from);
        expect(await outcomeOf(folder, flags, counting)).to.eql(twin);
      });
      expect(taken).to.be.above(200);
    });
});
