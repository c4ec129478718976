// Keys that are kept as their texts, against those that are kept with their values.
import { expect } from "chai";
import fc from "fast-check";
import { THRESHOLDS } from "../../../dist/core/thresholds.js";
import { SeriesKeys } from "../../../dist/operators/window/series-keys.js";
import { each, folderWith, lines } from "../../support/command.js";
import { outcomeOf } from "./row-by-row.js";

const NUMBERS = ["0", "-0", "7", "7.0", "-7.50", "1e3", "1E+3", "12345678901234567890", "0.1234567890123456789"];
const TEXTS = [
  ...[...NUMBERS, "007", "+1", ".5", "1.", "0x1f", "NaN", "-Infinity", "true", "NO", "null", "", " ", " a", "a,b"],
  ...['a"b', "a\\b", "a\nb", "süd", "😀", "[1, 2]", "2024-03-31T01:00:00+01:00", "k".repeat(700)],
];
const CSV_CELLS = [...TEXTS.map((text) => `"${text.replaceAll('"', '""')}"`), ...NUMBERS, "a", " b ", ""];
const JSON_CELLS = [
  ...TEXTS.map((text) => JSON.stringify(text)),
  ...[...NUMBERS, "true", "null", "[1, 2]", '["a"]', '"\\u0061"', '"\\ud800"', '"\\/"'],
];
const FLAGS = [
  ["--gap=2"],
  ["--every=7", "--agg=count(),own=k,twice=if(k==7,k*2,0)"],
  ["--every=1000", "--agg=change(x)", "--to=ndjson"],
  ["--while=x>0", "--agg=median(x)", "--to=csv"],
];

function logOf(isJson, picks) {
  const cells = isJson ? JSON_CELLS : CSV_CELLS;
  const lines = picks.map(([one, other], time) => {
    const [k, l, x] = [cells[one % cells.length], cells[other % cells.length], time % 3];
    return isJson ? `{"time":${time},"k":${k},"l":${l},"x":${x}}\n` : `${time},${k},${l},${x}\n`;
  });
  return (isJson ? "" : "time,k,l,x\n") + lines.join("");
}

async function outcomeWith(keysWithValues, log, flags, batchRows) {
  const [usual, { keyAt }] = [THRESHOLDS.keysWithValues, SeriesKeys.prototype];
  let asTexts = 0;
  SeriesKeys.prototype.keyAt = function (...args) {
    const key = keyAt.apply(this, args);
    if (!Array.isArray(key)) asTexts++;
    return key;
  };
  THRESHOLDS.keysWithValues = keysWithValues;
  try {
    return { outcome: (await outcomeOf(log, flags, batchRows))[0], asTexts };
  } finally {
    [THRESHOLDS.keysWithValues, SeriesKeys.prototype.keyAt] = [usual, keyAt];
  }
}

describe("keys that are kept as their texts", () => {
  it("give the records and the state that keys with values give", async () => {
    const picks = fc.array(fc.tuple(fc.nat(999), fc.nat(999)), { minLength: 60, maxLength: 90 });
    const flags = fc.tuple(fc.constantFrom(...FLAGS), fc.constantFrom("--by=k", "--by=k,l"));
    const property = fc.asyncProperty(fc.boolean(), picks, flags, fc.constantFrom(1, 40), async (isJson, ...rest) => {
      const [log, all, batchRows] = [logOf(isJson, rest[0]), [...rest[1].flat(), "--time=time"], rest[2]];
      const { outcome, asTexts } = await outcomeWith(0, log, all, batchRows);
      expect(asTexts).to.be.above(0);
      expect({ outcome, asTexts: 0 }).to.eql(await outcomeWith(Infinity, log, all, batchRows));
    });
    await fc.assert(property, { seed: 1, numRuns: 80, endOnFailure: true });
  });

  it("are not those of a table's rows among JSON", () => {
    const first = each(THRESHOLDS.keysWithValues, (key) => `{"time":1,"k":"k${key}"}`);
    const folder = folderWith({ "a.ndjson": first, "b.csv": lines("time,k", "2,007", "2,7 up", "2,7") });
    const { stdout } = folder.run("window a=a.ndjson a=b.csv --by k --agg count()");
    const last = stdout.trim().split("\n").slice(-3);
    expect(last.map((line) => JSON.parse(line).k)).to.eql(["007", "7 up", 7]);
  });

  it("are not those of more fields than a form can tell of", async () => {
    const names = Array.from({ length: 34 }, (_, place) => `k${place}`);
    const fields = names.map((name, place) => `"${name}":${place === 1 ? 1 : '"a"'}`);
    const log = `{"time":1,${fields}}\n{"time":9,${fields}}\n`;
    const { outcome, asTexts } = await outcomeWith(0, log, ["--every=5", `--by=${names}`, "--agg=count()"], 40);
    expect([asTexts, outcome.output]).to.eql([0, `{"time":0,${fields},"count":1}\n`]);
  });
});
