import { expect } from "chai";
import { THRESHOLDS } from "../../../dist/core/thresholds.js";
import { run } from "../../../dist/index.js";
import { RowsByField } from "../../../dist/inputs/fields/rows-by-field.js";
import { each, folderWith } from "../../support/command.js";
import { diceFrom } from "../../support/logs.js";

const ROWS = 3000;

/** The kinds are too unlike to share a union. Each has some fields that others have in another place, and one comes late. */
function logFrom(seed) {
  const { below, pick } = diceFrom(seed);
  const odd = () => pick("null", '"off"', "true", "0.12345678901234567", '"007"', "[1,2]");
  const value = (name) => (name.endsWith("b") && below(90) === 0 ? odd() : below(900) / 8);
  let time = 0;
  return each(ROWS, (row) => {
    const kind = below(row < ROWS / 2 ? 9 : 10);
    const names = [..."abcdefg"].map((letter) => `s${kind}${letter}`);
    names.splice(kind % 4, 0, `shared${kind % 2}`, "sharedb");
    const members = names.map((name) => `,"${name}":${value(name)}`);
    if (kind < 2) members.push(kind === 0 ? `,"v[0]":${below(90)}` : `,"v":[${below(90)}]`);
    return `{"time":${(time += pick(0, 1, 1, 2))},"k":"k${below(2)}"${members.join("")}}`;
  });
}

describe("fields that are read from the rows of several schemas at once", () => {
  const { survey } = RowsByField.prototype;
  const { vectorRows } = THRESHOLDS;
  beforeEach(() => (THRESHOLDS.vectorRows = 700));
  afterEach(() => {
    RowsByField.prototype.survey = survey;
    THRESHOLDS.vectorRows = vectorRows;
  });

  async function outcomeOf(folder, [command, ...flags], surveyWith) {
    RowsByField.prototype.survey = surveyWith;
    const name = command === "plot" ? "out.html" : "out";
    const warnings = [];
    const onWarning = (warning) => warnings.push(JSON.stringify(warning));
    await run([command, folder.path("log"), "-o", folder.path(name), "--jobs=1", ...flags], { onWarning });
    return { output: folder.read(name), warnings: warnings.sort() };
  }

  [
    "window --every=300",
    "window --every=900 --by=k --agg=first(*),last(*),std(*),count(*)",
    "window --every=700 --agg=median(*),max(*),sum(*)",
    "plot",
    "plot --by=k",
    "plot --fields=shared0,sharedb,s3b",
  ].forEach((command, seed) => {
    it(`give what they give a run at a time: ${command}`, async () => {
      const folder = folderWith({ log: logFrom(seed) });
      let surveys = 0;
      const outcome = await outcomeOf(folder, command.split(" "), function (rows) {
        return survey.call(this, rows) && ++surveys > 0;
      });
      expect(outcome).to.deep.equal(await outcomeOf(folder, command.split(" "), () => false));
      expect(surveys).to.be.above(1);
    });
  });
});
