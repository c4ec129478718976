import { readdirSync, readFileSync, rmSync, truncateSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { expect } from "chai";
import { THRESHOLDS } from "../../../dist/core/thresholds.js";
import { run } from "../../../dist/index.js";
import { Reader } from "../../../dist/inputs/reader.js";
import { Background } from "../../../dist/io/background.js";
import { Partitions } from "../../../dist/pipeline/partitions/partitions.js";
import { each, folderWith } from "../../support/command.js";
import { diceFrom } from "../../support/logs.js";

const EFFORT = Number(process.env.STREAMOP_EFFORT ?? 1);
const ROWS = 2500;

/** Each changes some rows of a log, which are `{ tick, tag, v, on, note }`, or a whole line as a text. */
const TROUBLES = {
  nothing: (rows) => rows,
  "quoted line breaks": (rows, dice) =>
    rows.map((row) =>
      dice.chance(0.2) ? { ...row, note: dice.pick("a\nb", `x\n${row.tick},a,1,1,y\n${row.tick + 1},b,2,0,z\n`) } : row,
    ),
  "long records": (rows, dice) =>
    rows.map((row) => (dice.chance(0.003) ? { ...row, note: "x".repeat(dice.below(9000)) } : row)),
  "long runs of equal times": (rows) =>
    rows.map((row) => (row.tick % 1000 < 300 ? { ...row, tick: row.tick - (row.tick % 1000) } : row)),
  "late rows": (rows, dice) =>
    rows.map((row, index) => (index > 900 && dice.chance(0.003) ? { ...row, tick: row.tick - 40 } : row)),
  "bad rows": (rows, dice) =>
    rows.map((row, index) => (index > 1200 && dice.chance(0.004) ? dice.pick("9,a,1,1,x,y,z", "oops", "# note") : row)),
  "a silence": (rows, dice) => rows.toSpliced(dice.below(ROWS / 2), ROWS / 3),
  "an early end": (rows) => rows.slice(0, ROWS / 2),
  "few rows": (rows) => rows.filter((_, index) => index % 200 === 0),
  "a late text and key": (rows) =>
    rows.with(1700, { ...rows[1700], v: "12 W" }).with(2100, { ...rows[2100], tag: "new" }),
};

const COMMANDS = [
  "join a b",
  "join a b --match backward --how left --source-times",
  "join a b --tolerance 3ms --by tag",
  "join a b --match linear --fields v",
  "join a b --how outer --to ndjson",
  "join a b --every 5ms",
  "join a b --tolerance 2ms --one-to-one --shift b=1ms",
  "join a b --tolerance 3ms --one-to-one --by tag",
  "join a b --match nearest --drift a=-40ppm --drift b=900ppm",
  "join a b --lateness 10ms --duplicates last",
  "join a --port-field tag --ports a,b,c --match backward",
  "merge a b",
  "demux a --route low=v<100 --route rare=v>995 --otherwise rest",
  "demux a --split-by tag --out-dir out",
  "demux a --control b --hold --fields b=on",
  "select a --add d=v-prev(v) --by tag --where d>0",
  "select a --add m=moving_mean(v,20ms) --rename note=text",
  "window a --every 20ms --by tag",
  "window a --runs on --agg change(v),median(v),count()",
  "join a b --match backward then window --every 50ms",
];

function logOf(dice, trouble, format) {
  let tick = 0;
  const rows = Array.from({ length: ROWS }, () => ({
    tick: (tick += dice.pick(1, 1, 1, 2)),
    tag: dice.pick("a", "b", "c"),
    v: dice.below(8000) / 8,
    on: dice.pick(0, 1),
    note: "n",
  }));
  const lineOf = ({ tick, ...rest }) => {
    const time = 1_700_000_000_000 + tick;
    if (format === "json") return JSON.stringify({ time, ...rest });
    if (format === "prefixed") return `plant/${rest.tag}|${JSON.stringify({ time, ...rest })}`;
    const cells = [format === "crlf" ? new Date(time).toISOString() : time, ...Object.values(rest)];
    return cells.map((cell) => (/\n/.test(cell) ? `"${cell}"` : cell)).join(",");
  };
  const lines = trouble(rows, dice).map((row) => (typeof row === "string" ? row : lineOf(row)));
  return [...(format === "json" || format === "prefixed" ? [] : ["time,tag,v,on,note"]), ...lines, ""].join(
    format === "crlf" ? "\r\n" : "\n",
  );
}

describe("partitions", () => {
  const usual = { ...THRESHOLDS };
  const { take } = Partitions.prototype;
  let offered = 0;
  let taken = 0;
  let onTake;

  before(() => {
    Object.assign(THRESHOLDS, {
      bytesForThread: 2048,
      partitionBytes: 4096,
      warmUpBytes: 512,
      threadHeadStart: 5000,
      leastUncopiedBytes: 500,
    });
    Partitions.prototype.take = function (...parts) {
      const isTaken = take.apply(this, parts);
      offered++;
      taken += Number(isTaken);
      onTake?.();
      return isTaken;
    };
  });

  after(() => {
    Object.assign(THRESHOLDS, usual);
    Partitions.prototype.take = take;
  });

  /** Warnings are told as they are found, so their order goes with where batches end. */
  async function outcomeOf(folder, command, jobs) {
    const warnings = [];
    const words = command
      .split(" ")
      .map((word, index, all) =>
        /^(a|b|out|\w+=\w+\.\w+)$/.test(word) && all[index - 1] !== "--ports"
          ? word.replace(/[\w.]+$/, folder.path)
          : word,
      );
    const output = command.includes("--out-dir") ? [] : ["-o", folder.path("out/all")];
    rmSync(folder.path("out"), { recursive: true, force: true });
    folder.write("out/.keep", "");
    const onWarning = (warning) => warnings.push(JSON.stringify(warning));
    const stats = await run([...words, ...output, "--jobs", String(jobs)], { onWarning }).catch(
      ({ message }) => message,
    );
    const files = readdirSync(folder.path("out")).map((name) => [
      name,
      readFileSync(folder.path(`out/${name}`), "latin1"),
    ]);
    return { stats, files, warnings: typeof stats === "string" ? [] : warnings.sort() };
  }

  async function expectAlike(files, command, jobs) {
    const folder = folderWith(files);
    const plain = await outcomeOf(folder, command, 1);
    const before = { offered, taken };
    expect(await outcomeOf(folder, command, jobs), `${command} --jobs ${jobs}`).to.deep.equal(plain);
    return { plain, offered: offered - before.offered, taken: taken - before.taken };
  }

  COMMANDS.forEach((command, seed) => {
    it(`leave most of plain logs to other threads in ${command}`, async () => {
      const dice = diceFrom(seed);
      const format = dice.pick("csv", "crlf", "json");
      const files = { a: logOf(dice, TROUBLES.nothing, format), b: logOf(dice, TROUBLES.nothing, format) };
      // Left to its timings, the main thread may keep more for itself on a busy machine.
      THRESHOLDS.costOfTaking = 100;
      const outcome = await expectAlike(files, command, 2).finally(() => (THRESHOLDS.costOfTaking = undefined));
      expect(outcome.plain.stats).to.be.an("object");
      expect(outcome.taken).to.be.at.least(3);
    });
  });

  for (const rule of ["--match backward", "--match nearest", "--match linear --fields v"]) {
    it(`are taken though each thread meets the keys in another order, in join --by with ${rule}`, async () => {
      const withKeys = (rows, dice) => rows.map((row) => ({ ...row, tag: `k${dice.below(8)}` }));
      const dice = diceFrom(7);
      const files = { a: logOf(dice, withKeys, "csv"), b: logOf(dice, withKeys, "csv") };
      THRESHOLDS.costOfTaking = 100;
      const outcome = await expectAlike(files, `join a b --by tag --tolerance 40ms ${rule}`, 2).finally(
        () => (THRESHOLDS.costOfTaking = undefined),
      );
      expect(outcome.plain.stats).to.be.an("object");
      expect(outcome.taken).to.be.above(outcome.offered / 2);
    });
  }

  it("are taken from the first, where windows reach further back than a thread would read at first", async () => {
    const a = `time,v\n${each(9000, (row) => `${16_000 + row},${row % 7}`)}`;
    const outcome = await expectAlike({ a }, "window a --every 160", 2);
    expect(outcome.taken).to.equal(outcome.offered).and.be.above(0);
  });

  it("are not given out while windows reach further back than a thread may read", async () => {
    const a = `time,v\n${each(30_000, (row) => `${row},${row % 7}`)}`;
    expect((await expectAlike({ a }, "window a --every 50000", 2)).offered).to.be.at.most(2);
  });

  it("are tried ever less often while the state is too large to pass", async () => {
    const a = `time,tag,v\n${each(30_000, (row) => `${row},k${row % 3000},1`)}`;
    const { saveAtBoundary } = Reader.prototype;
    let tries = 0;
    Reader.prototype.saveAtBoundary = function () {
      tries++;
      return saveAtBoundary.call(this);
    };
    await expectAlike({ a }, "select a --add d=prev(v) --by tag", 2).finally(
      () => (Reader.prototype.saveAtBoundary = saveAtBoundary),
    );
    expect(tries).to.be.within(1, a.length / THRESHOLDS.partitionBytes / 3);
  });

  it("are not given out while the rows that wait are few but long", async () => {
    const a = `time,v\n${each(2000, (row) => `${row},${"x".repeat(200)}`)}`;
    const { bytesBetweenCollections, keptBytesAtBoundary } = THRESHOLDS;
    const offeredWith = async (bytes) => {
      Object.assign(THRESHOLDS, { bytesBetweenCollections: 1, keptBytesAtBoundary: bytes });
      const outcome = await expectAlike({ a }, "select a --lateness 100", 2).finally(() =>
        Object.assign(THRESHOLDS, { bytesBetweenCollections, keptBytesAtBoundary }),
      );
      return outcome.offered;
    };
    expect(await offeredWith(10_000)).to.be.at.most(2);
    expect(await offeredWith(100_000)).to.be.above(5);
  });

  it("end where all of many inputs have been read, however many rows have yet to be freed", async () => {
    const a = `time,v\n${each(100_000, (row) => `${row},1`)}`;
    const inputs = Array.from({ length: 8 }, (_, input) => `n${input}=a.csv`);
    const { passBoundary } = Partitions.prototype;
    const { bytesBetweenCollections, partitionBytes } = THRESHOLDS;
    const unread = [];
    Partitions.prototype.passBoundary = function (hasFailed) {
      unread.push(this.engine.readers.filter(({ status }) => status === "open").length);
      return passBoundary.call(this, hasFailed);
    };
    Object.assign(THRESHOLDS, { bytesBetweenCollections: 1 << 30, partitionBytes: 1 << 17 });
    await expectAlike({ "a.csv": a }, `join ${inputs.join(" ")}`, 2).finally(() => {
      Partitions.prototype.passBoundary = passBoundary;
      Object.assign(THRESHOLDS, { bytesBetweenCollections, partitionBytes });
    });
    expect(unread).to.have.length.above(10);
    expect(Math.max(...unread)).to.equal(0);
  });

  it("give the cells of Parquet as one thread does", async () => {
    const dice = diceFrom(1);
    const files = { a: logOf(dice, TROUBLES.nothing, "crlf"), b: logOf(dice, TROUBLES.nothing, "json") };
    for (const command of ["join a b --how outer --to parquet", "demux a --split-by tag --out-dir out --to parquet"]) {
      const outcome = await expectAlike(files, command, 2);
      expect(outcome.plain.files.at(-1)[1]).to.match(/^PAR1/);
      expect(outcome.taken, command).to.be.at.least(3);
    }
  });

  it("take lines apart by a pattern as one thread does, whatever the trouble", async () => {
    for (const [seed, trouble] of Object.values(TROUBLES).entries()) {
      const dice = diceFrom(seed);
      const files = { a: logOf(dice, trouble, "prefixed"), b: logOf(dice, TROUBLES.nothing, "prefixed") };
      const outcome = await expectAlike(files, "join a b --line {topic}|{} --match backward --on-error skip", 2);
      expect(outcome.plain.stats).to.be.an("object");
      if (trouble === TROUBLES.nothing) expect(outcome.taken).to.be.at.least(3);
    }
  });

  Object.entries(TROUBLES)
    .slice(1)
    .forEach(([name, trouble], number) => {
      it(`change no byte, warning or count where there are ${name}`, async function () {
        this.timeout(EFFORT * 60_000);
        let some = 0;
        for (let round = 0; round < 3 * EFFORT; round++) {
          const dice = diceFrom(round * 100 + number);
          const format = dice.pick("csv", "csv", "crlf", "json");
          const [first, second] = dice.pick(
            [trouble, trouble],
            [trouble, TROUBLES.nothing],
            [TROUBLES.nothing, trouble],
          );
          const files = { a: logOf(dice, first, format), b: logOf(dice, second, format) };
          const command = dice.pick(...COMMANDS) + (dice.chance(0.8) ? " --on-error skip" : "");
          some += (await expectAlike(files, command, [2, 3, 8][round % 3])).taken;
        }
        expect(some).to.be.above(0);
      });
    });

  it("name the true line of a bad row that comes after many of them", async () => {
    const a = logOf(diceFrom(1), (rows) => rows.with(2400, "9,a,1,1,x,y,z"), "csv");
    const { plain, taken } = await expectAlike({ a }, "select a", 3);
    expect(plain.stats).to.match(/a:2402: the row has 7 cells/);
    expect(taken).to.be.above(3);
  });

  it("leave a tag that no port has to the thread that warns of it", async () => {
    const strays = (rows) =>
      rows.map((row, index) => (index > 1000 && index % 300 === 0 ? { ...row, tag: `t${index}` } : row));
    const a = logOf(diceFrom(4), strays, "csv");
    const command = "join a --port-field tag --ports x,y";
    const { plain, taken } = await expectAlike({ a }, command, 3);
    expect(plain.warnings.join()).to.include("t1200, t1500, t1800");
    expect(taken).to.be.above(0);
  });

  it("check --interpolate against the first records that are interpolated, wherever those are", async () => {
    const log = (record) => Array.from({ length: ROWS }, (_, row) => `${JSON.stringify(record(row))}\n`).join("");
    for (const first of [1000, 1100, 1200, 1300]) {
      const a = log((row) => ({ time: row * 2 + Number(row === first || row > 2400), n: row }));
      const b = log((row) => ({ time: row * 2, [row < 2000 ? "yaw" : "other"]: row }));
      const { plain } = await expectAlike({ a, b }, "join a b --match linear --interpolate yaw=degrees --to ndjson", 3);
      expect(plain.warnings).to.eql([]);
    }
  });

  it("go through the files of one input, plain or packed", async () => {
    const dice = diceFrom(2);
    const [header, ...lines] = logOf(dice, TROUBLES.nothing, "csv").split(/(?<=\n)/);
    const part = (from, to) => header + lines.slice(from, to).join("");
    const files = {
      "a1.csv": part(0, 1100),
      "a2.csv": part(1100, 2200),
      "a3.csv": gzipSync(part(2200)),
      b: logOf(dice, TROUBLES.nothing, "csv"),
    };
    expect((await expectAlike(files, "join x=a1.csv x=a2.csv x=a3.csv b", 2)).taken).to.be.above(3);
  });

  describe("with a slow disk", () => {
    const { write } = Background.prototype;
    let uncopied;

    beforeEach(() => {
      uncopied = 0;
      Background.prototype.write = function (descriptor, bytes) {
        if (this.isDirect) return write.call(this, descriptor, bytes);
        uncopied += Number(bytes.buffer instanceof SharedArrayBuffer);
        return setTimeout(20).then(() => write.call(this, descriptor, bytes));
      };
    });

    afterEach(() => {
      Background.prototype.write = write;
    });

    for (const command of ["merge a b", "demux a --split-by tag --out-dir out"]) {
      it(`are written from where they lie by a fifth job, and by none of four, in ${command}`, async () => {
        const files = {
          a: logOf(diceFrom(5), TROUBLES.nothing, "json"),
          b: logOf(diceFrom(6), TROUBLES.nothing, "json"),
        };
        expect((await expectAlike(files, command, 4)).taken).to.be.above(5);
        expect(uncopied).to.equal(0);
        await expectAlike(files, command, 5);
        expect(uncopied).to.be.above(5);
      });
    }
  });

  it("do not hide that a file has shrunk", async () => {
    const folder = folderWith({ a: logOf(diceFrom(3), TROUBLES.nothing, "csv") });
    onTake = () => truncateSync(folder.path("a"), 20_000);
    const { stats } = await outcomeOf(folder, "select a", 2).finally(() => (onTake = undefined));
    expect(stats).to.match(/shrank while it was read/);
  });
});
