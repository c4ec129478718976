// Arrays that a plot reads an element at a time, against its twin, which parses each.
import { expect } from "chai";
import fc from "fast-check";
import { run } from "../../../dist/index.js";
import { Sampler } from "../../../dist/operators/plot/sampler.js";
import { CHANGING_LOGS } from "../../support/changing-json.js";
import { folderWith, lines } from "../../support/command.js";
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

async function holdsForLog(log, flags) {
  const folder = folderWith({ log });
  const twin = await outcomeOf(folder, flags, (_column, _path, from) => from);
  expect(await outcomeOf(folder, flags, Sampler.prototype.addArrays)).to.eql(twin);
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

  for (const [what, log] of Object.entries(CHANGING_LOGS))
    it(`give the figure that they do one by one, in ${what}`, () =>
      holdsInTime(60, log, fc.constantFrom([], ["--fields=v"], ["--fields=v[0].k,m"], ["--by=label"]), holdsForLog));

  const logOfArrays = (count, arrayAt) =>
    lines(...Array.from({ length: count }, (_, time) => JSON.stringify({ time, v: arrayAt(time) })));

  it("do so with more parts than a vector holds, and with more keys than are looked through", async () => {
    const parts = (time) => Array.from({ length: 1 + (time % 7) }, (_, index) => ({ x: time + index, y: index }));
    await holdsForLog(logOfArrays(1500, parts), []);
    const withId = (time) => [{ x: time, [`id${time % 1200}`]: null }];
    await holdsForLog(logOfArrays(2400, withId), ["--fields=v[0].x"]);
  });

  it("hold a boolean across a wait only if no value, not even a text, has come twice in a row", async () => {
    for (const last of ["other", "again"]) {
      const words = [
        "first",
        ...Array.from({ length: 40 }, (_, index) => index % 2 === 1),
        "again",
        "apart",
        "again",
        last,
      ];
      const timeOf = (index) => index + (index > 20 ? 500 : 0);
      await holdsForLog(lines(...words.map((word, index) => JSON.stringify({ time: timeOf(index), v: [word] }))), []);
    }
  });

  it("do so with short texts, booleans among them", async () => {
    for (const words of [
      ["up", "down", "up", "down"],
      ["up", "down", "down", "up"],
      ["up", "off", "on", "No"],
    ]) {
      const records = [...words, ...words, 1, 2, 3].map((word, index) => ({ time: index ** 3, v: [{ word }] }));
      await holdsForLog(lines(...records.map((record) => JSON.stringify(record))), []);
    }
  });
});
