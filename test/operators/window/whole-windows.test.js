import { expect } from "chai";
import fc from "fast-check";
import { THRESHOLDS } from "../../../dist/core/thresholds.js";
import { each, folderWith, lines } from "../../support/command.js";
import { diceFrom } from "../../support/logs.js";
import { AGGS, anyCase, CLOCKS, expectAsRowByRow, iso, logOf } from "./row-by-row.js";

const CUTS = [
  ...["1s", "300ms", "10s"].map((step) => [`--every=${step}`]),
  ["--every=1s", "--by=mode"],
  ["--every=3s", "--by=mode,y"],
  ["--every=300ms", "--keep-empty"],
  ["--every=2s", "--keep-empty"],
  ["--every=300ms", "--keep-empty", "--by=mode"],
  ["--every=1s", "--keep-empty", "--by=mode,y"],
  ["--gap=250ms"],
  ["--gap=1s"],
  ["--runs=mode"],
  ["--runs=x"],
  ["--while=x>-9"],
  ["--while=mode!='up'"],
];

describe("windows that lie wholly inside a batch", () => {
  it("give the bytes, accounts and state that they give a row at a time", async function () {
    this.timeout(600_000);
    const takenBy = new Map();
    const choices = [CUTS, AGGS, [THRESHOLDS.vectorRows, 17]].map((list) => fc.constantFrom(...list));
    const property = fc.asyncProperty(anyCase, ...choices, async (sample, cut, agg, batchRows) => {
      const flags = [...cut, `--agg=${agg}`, ...sample.clock.flags];
      const { whole } = await expectAsRowByRow(logOf({ ...sample, cut }), flags, batchRows);
      for (const part of [agg, sample.clock, cut]) takenBy.set(part, (takenBy.get(part) ?? 0) + whole);
    });
    const numRuns = 300 * Number(process.env.STREAMOP_EFFORT ?? 1);
    await fc.assert(property, { seed: 1, numRuns, unbiased: true, endOnFailure: true });
    for (const part of [...AGGS, ...CLOCKS, ...CUTS]) expect(takenBy.get(part), JSON.stringify(part)).to.be.above(0);
  });

  it("are all but the last where batches can be cut between steps", async () => {
    const { whole } = await expectAsRowByRow(`time,x\n${each(300, (row) => `${row},${row % 7}`)}`, ["--every=5"], 17);
    expect(whole).to.equal(295);
  });

  it("do not take in the row after a batch if --until comes first", async () => {
    for (const until of [14, 15, 16]) {
      const flags = ["--every=5", `--until=${until}`, "--agg=count(),duration()"];
      await expectAsRowByRow(`time,x\n${each(40, (row) => `${row},1`)}`, flags, 17);
    }
  });

  for (const [which, rows, flags] of [
    [
      "there are more keys and records than are sorted by insertion and made at once",
      each(6000, (row) => `${row},k${(row * row) % 41},${row % 7}`),
      ["--every=30", "--by=k", `--agg=${Array.from({ length: 20 }, (_, power) => `sum(x*${power})`)}`],
    ],
    [
      "there are more empty steps than are made at once",
      each(40, (row) => `${row * 1500},a,${row}`),
      ["--every=1", "--keep-empty", "--agg=count(),mean(*)"],
    ],
    [
      "the empty windows of all keys are more than are made at once",
      each(6010, (row) => `${row < 6000 ? 0 : row - 5999},k${row % 6003},${row}`),
      ["--every=1", "--keep-empty", "--by=k", "--agg=count(),mean(*)"],
    ],
    [
      "the clocks change between a window's last row and its end",
      each(20, (row) => `${iso(row * 3000 - 700)},a,1`),
      ["--gap=1s", "--output-zone=Europe/Berlin", "--output-time=iso"],
    ],
    [
      "the first text among numbers is not on the first line",
      lines("2,a,1", "1,b,1", "3,5,1", "4,6,1", "9,6,1", "20,1,1"),
      ["--every=1", "--lateness=2"],
    ],
    [
      "a duration is just past what 64 bits hold",
      each(4, (row) => `${["0", "18446744073.709551617", "28446744073", "38446744073"][row]},k${row},1`),
      ["--runs=k", "--time-unit=ms", "--agg=duration()"],
    ],
  ]) {
    it(`do so where ${which}`, async () => {
      const { whole } = await expectAsRowByRow(`time,k,x\n${rows}`, flags, THRESHOLDS.vectorRows);
      expect(whole).to.be.above(0);
    });
  }
});

describe("windows of long decimals", () => {
  const agg = "--agg=mean(*),sum(x),min(x),max(*),first(x),last(x),std(x),rms(x),mean(x+x),max(x+1),d=max(x)-min(x)";

  /** Some have the same double, some sums are all but midway between two, and some need more than 128 bits. */
  function spellingsFrom(seed) {
    const { below, pick } = diceFrom(seed);
    const digits = (count) => `${1 + below(9)}${Array.from({ length: count - 1 }, () => below(10)).join("")}`;
    const sign = () => pick("", "", "-");
    const kinds = [
      () => `${sign()}${below(1000)}.${digits(14 + below(3))}`,
      () => `${sign()}0.${"0".repeat(below(9))}${digits(17)}`,
      () => `${sign()}${digits(1)}.${digits(18)}e-${below(27)}`,
      () => `${sign()}${digits(17 + below(3))}`,
      () => `${sign()}0.3000000000000000${pick("0", "01", "010", "1", "")}`,
      () => `${sign()}${pick("9007199254740993", "4503599627370496.5", "0.000000000000000001", "4294967296", "0.0")}`,
      () => pick("0.3", "-0.3", "null", `"${digits(17)}"`, "1e2", "18446744073709551616", "9223372036854775808"),
    ];
    return () => {
      const some = [pick(...kinds), pick(...kinds)];
      return () => pick(...some)();
    };
  }

  for (const [which, values, mean] of [
    ["outgrows 128 bits", ["0.000000000000000001", ...Array(299).fill("999999999999999999")], "996666666666666600"],
    ["is just -2^64", Array(2).fill("-9223372036854775808"), "-9223372036854776000"],
  ]) {
    it(`have the right mean where their sum ${which}`, () => {
      const a = lines("time,x", "0,1", ...values.map((x) => `1,${x}`), "2,1");
      expect(
        folderWith({ a }).run("window a --every 1 --agg mean(x)").stdout.split("\n")[2].split(",").at(-1),
      ).to.equal(mean);
    });
  }

  for (const [cut, batchRows] of [
    [["--every=4"], THRESHOLDS.vectorRows],
    [["--every=40"], THRESHOLDS.vectorRows],
    [["--every=20", "--by=k"], 7],
    [["--every=20", "--by=k", "--keep-empty"], 7],
    [["--while=time%17>0", "--by=k"], 7],
  ]) {
    it(`give what they give a row at a time, with ${cut.join(" ")}`, async function () {
      this.timeout(600_000);
      for (let seed = 0; seed < 2 * Number(process.env.STREAMOP_EFFORT ?? 1); seed++) {
        const nextKind = spellingsFrom(seed);
        let spell;
        const log = each(4000, (row) => {
          const x = (spell = row % 40 === 0 ? nextKind() : spell)();
          return seed % 2 ? `{"time":${row},"k":${row % 3},"x":${x}}` : `${row},${row % 3},${x.replace("null", "")}`;
        });
        const { slotted, whole } = await expectAsRowByRow(
          seed % 2 ? log : `time,k,x\n${log}`,
          [...cut, agg],
          batchRows,
        );
        expect(whole + slotted).to.be.above(3000);
      }
    });
  }
});
