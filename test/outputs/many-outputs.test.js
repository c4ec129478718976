import { readdirSync } from "node:fs";
import { expect } from "chai";
import { ENVIRONMENT, folderWith, lines } from "../support/command.js";
import { textOf, until, watch } from "../support/live.js";

const KEYS = 1100;
const CSV = { extension: "csv", header: "time,id\n", spell: ({ time, id }) => `${time},${id}\n` };
const NDJSON = { extension: "ndjson", header: "", spell: (row) => `${JSON.stringify(row)}\n` };
const FEW_DESCRIPTORS = "ulimit -n 64;";
const CLEAN = { status: 0, stderr: "" };

const rowsOf = (count, keyOf) => Array.from({ length: count }, (_, time) => ({ time, id: `k${keyOf(time)}` }));
const logOf = ({ header, spell }, rows) => header + rows.map(spell).join("");

/** Each way to make an output for each key: its options, the files that it needs, and an output's name. */
const WAYS = {
  "--split-by": { options: "--split-by id", filesFor: () => ({}), nameOf: (id) => id },
  "--during": {
    options: "--during spans --by id",
    filesFor: (keys) => ({
      spans: lines("time,end,id", ...Array.from({ length: keys }, (_, key) => `0,999999,k${key}`)),
    }),
    nameOf: (id) => String(Number(id.slice(1)) + 1).padStart(4, "0"),
  },
};
const SPLIT = "streamop demux --split-by id --out-dir out";

function expectSplit(folder, rows, format = CSV, { nameOf } = WAYS["--split-by"]) {
  const expected = {};
  for (const row of rows) {
    const name = `${nameOf(row.id)}.${format.extension}`;
    expected[name] = (expected[name] ?? format.header) + format.spell(row);
  }
  const found = readdirSync(folder.path("out")).map((name) => [name, folder.read(`out/${name}`)]);
  expect(Object.fromEntries(found)).to.deep.equal(expected);
}

describe("many outputs", () => {
  const rows = rowsOf(KEYS * 3, (time) => time % KEYS);

  for (const [flag, way] of Object.entries(WAYS)) {
    const command = `${FEW_DESCRIPTORS} streamop demux log ${way.options}`;

    for (const format of [CSV, NDJSON]) {
      it(`of ${flag} get interleaved ${format.extension} rows, with few descriptors`, () => {
        const folder = folderWith({ log: logOf(format, rows), ...way.filesFor(KEYS) });
        expect(folder.shell(`${command} --out-dir out`)).to.include(CLEAN);
        expectSplit(folder, rows, format, way);
      });
    }

    it(`of ${flag} share one tagged stream`, () => {
      const folder = folderWith({ log: logOf(CSV, rows), ...way.filesFor(KEYS) });
      const stdout = lines("port,time,id", ...rows.map(({ time, id }) => `${way.nameOf(id)},${time},${id}`));
      expect(folder.shell(command)).to.include({ ...CLEAN, stdout });
    });

    it(`of ${flag} go on from a state`, () => {
      const some = rowsOf(240, (time) => time % 80);
      const folder = folderWith({ log: logOf(NDJSON, some.slice(0, 50)), ...way.filesFor(80) });
      expect(folder.shell(`${command} --out-dir out --state s`)).to.include(CLEAN);
      folder.write("log", logOf(NDJSON, some));
      expect(folder.shell(`${command} --out-dir out --state s --finish`)).to.include(CLEAN);
      expectSplit(folder, some, NDJSON, way);
    });
  }

  it("get rows from a pipe", () => {
    const folder = folderWith({ log: logOf(CSV, rows) });
    expect(folder.shell(`${FEW_DESCRIPTORS} cat log | ${SPLIT}`)).to.include(CLEAN);
    expectSplit(folder, rows);
  });

  it("are written early when they hold too much together", () => {
    const long = rowsOf(2000, (time) => "k".repeat(150) + (time % 20));
    const folder = folderWith({ log: logOf(CSV, long) });
    expect(folder.shell(`STREAMOP_TINY_THRESHOLDS=1 ${SPLIT} log --state s --finish`)).to.include(CLEAN);
    expectSplit(folder, long);
  });

  it("go on after a run that failed once it had made new files", () => {
    const some = rowsOf(120, (time) => time % (time < 60 ? 20 : 40));
    const folder = folderWith({ log: logOf(CSV, some.slice(0, 60)) });
    expect(folder.shell(`${SPLIT} log --state s`).status).to.equal(0);
    folder.write("log", logOf(CSV, some) + lines("bad,k1", "999,k1"));
    expect(folder.shell(`${SPLIT} log --state s`).status).to.equal(1);
    folder.write("log", logOf(CSV, some));
    expect(folder.shell(`${SPLIT} log --state s --finish`)).to.include(CLEAN);
    expectSplit(folder, some);
  });

  it("go on after a run that was killed with rows in files that no checkpoint had counted", async () => {
    const some = rowsOf(120, (time) => time % 40);
    const folder = folderWith({ log: logOf(CSV, some.slice(0, 80)) });
    const env = { ...ENVIRONMENT, STREAMOP_CHECKPOINT_MS: "600000" };
    const run = watch(folder.start("demux log --split-by id --out-dir out --state s --follow", { env }));
    await until(() => textOf(folder, "out/k38.csv").includes("78,"));
    await run.stop("SIGKILL");
    folder.write("log", logOf(CSV, some));
    expect(folder.shell(`${SPLIT} log --state s --finish`)).to.include(CLEAN);
    expectSplit(folder, some);
  });

  it("leave no file behind after an error", () => {
    const folder = folderWith({ log: logOf(CSV, rows) + lines("bad,k1", "99999,k1") });
    expect(folder.shell(`${SPLIT} log`).status).to.equal(1);
    expect(readdirSync(folder.path())).to.deep.equal(["log"]);
  });

  it("end at 100,000", () => {
    const keys = rowsOf(100_001, (time) => time);
    const { status, stderr } = folderWith({ log: logOf(CSV, keys) }).run("demux log --split-by id -o k1=one.csv");
    expect(stderr).to.include("log:100002: id has more different values than the limit of 100,000 outputs");
    expect(status).to.equal(1);
  });
});
