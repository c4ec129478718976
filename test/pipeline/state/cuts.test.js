import { expect } from "chai";
import fc from "fast-check";
import { readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { folderWith } from "../../support/command.js";

const ROUNDS = Number(process.env.STREAMOP_CUT_ROUNDS ?? 1);
const SEED = Number(process.env.STREAMOP_CUT_SEED ?? 100);

// A, B and C stand for inputs, T for a tagged one, and `dated` cases cross the hour that Berlin repeats.
const CASES = [
  "join A B",
  "join A B --duplicates last --lateness 3 --how left",
  "join A B C --how outer --duplicates keep",
  "join A B --match backward --source-times --shift b=-2",
  "join A B --match nearest --drift a=-900ppm --drift b=50000ppm",
  "join A B C --match b=forward --match c=nearest --tolerance 2 --how left",
  "join A B --match linear --how outer --output-format csv",
  "join A B --every 2 --match nearest --how outer --since 4 --until 30",
  "join A B --one-to-one --tolerance 3 --lateness 2",
  "join A B --by key --tolerance 4 --how left --layout tagged",
  "join A B --match backward --by key --out-dir out --output-format ndjson",
  "join A B --zone Europe/Berlin --output-time iso --match nearest dated",
  "join T --ports 2 --how outer --output-format csv",
  "demux A --control B --fields b=on",
  "demux A --control B --hold --route up=b.on --route big=a.level>4 --otherwise rest --out-dir out",
  "demux A --control B --fields b=on --by key --tolerance 3 --duplicates keep --output-format csv",
  "demux A --split-by key --out-dir out --output-format csv --lateness 2",
  "demux A --split-by key --duplicates last --otherwise rest --output-format csv",
  "demux A --route low=level<5 --route on --zone Europe/Berlin --output-time s dated",
];

const RECORDS = [1, 2, 2, 3].map((time) => ({ time, note: { text: "é\n}" } }));
const DIALECTS = {
  "an array of JSON": JSON.stringify(RECORDS, null, 2),
  "UTF-16 with quoted line ends": Buffer.from('\ufefftime\tnote\r\n1\t"a\r\nb"\r\n2\t😀\r\n3\tc', "utf16le"),
  "Windows-1252 with CR": Buffer.from("time;x\r1;a\r2;1,5\r3;2 °C\r4;é\r", "latin1"),
  "a title, units and a footer": "Pump test\n\ntime,flow\ns,l/s\n1,2\n# paused\n2,3\ntime,flow\n3,4\nTotal,9\nEnd\n",
  "dates that a later row settles": "date,x\n01/02/2024,a\n02/02/2024,b\n13/02/2024,c\n01/03/2024,d\n",
};

const row = fc.record({
  step: fc.constantFrom(1, 1, 2, 3, 0, -2, 5),
  key: fc.constantFrom("x", "y", "zoë", "a, b"),
  level: fc.integer({ min: 0, max: 99 }).map((tenths) => tenths / 10),
  on: fc.boolean(),
  isBad: fc.constantFrom(false, false, false, false, false, false, false, true),
});
const share = fc.oneof(
  { arbitrary: fc.integer({ min: 0, max: 1000 }), weight: 5 },
  { arbitrary: fc.integer({ min: 0, max: 60 }), weight: 1 },
);
const log = fc.record({
  rows: fc.array(row, { minLength: 8, maxLength: 30, size: "max" }),
  format: fc.constantFrom("csv", "ndjson", "semicolons"),
  way: fc.constantFrom("grown", "grown", "rotated", "packed", "piped"),
  rotatedAfter: fc.integer({ min: 2, max: 7 }),
  cuts: fc.array(share, { minLength: 3, maxLength: 3 }).map((cuts) => cuts.toSorted((left, right) => left - right)),
});

function berlinTime(time) {
  const minutes = 80 + time * 7;
  return new Date(Date.UTC(2024, 9, 27, 0, minutes < 180 ? minutes : minutes - 60)).toISOString().slice(0, 19);
}

function linesOf({ rows, format }, { isDated, isTagged }) {
  let time = 0;
  const records = rows.map(({ step, isBad, ...fields }, index) => {
    // A rising start keeps a file from being taken for newest-first.
    time += index < 2 ? 1 : step;
    const port = isTagged ? { port: fields.on ? "i1" : "i2" } : {};
    return { ...port, time: isBad && index > 1 ? "9x" : isDated ? berlinTime(time) : time, ...fields };
  });
  if (format === "ndjson") return { header: "", body: records.map((record) => `${JSON.stringify(record)}\n`) };
  const [delimiter, end] = format === "csv" ? [",", "\n"] : [";", "\r\n"];
  const spell = (cell) => {
    if (format === "semicolons") return String(cell).replace(".", ",");
    return String(cell).includes(",") ? `"${cell}"` : cell;
  };
  const line = (cells) => cells.map(spell).join(delimiter) + end;
  return { header: line(Object.keys(records[0])), body: records.map((record) => line(Object.values(record))) };
}

/** Puts a log in the folder as it stood at `to` thousandths of its length. A pipe gets only what is new since `from`. */
function deliver(folder, name, { header, body, way, rotatedAfter }, from, to) {
  const upTo = (length, thousandths) => Math.floor((length * thousandths) / 1000);
  if (way === "piped") {
    const all = [header, ...body];
    return { files: ["-"], input: all.slice(upTo(all.length, from), upTo(all.length, to)).join("") };
  }
  const parts = way === "grown" ? [body] : [body.slice(0, rotatedAfter), body.slice(rotatedAfter)];
  const [older, newer = Buffer.alloc(0)] = parts.map((part) => Buffer.from(header + part.join("")));
  const length = upTo(older.length + newer.length, to);
  const isRotated = length > older.length;
  folder.write(`${name}.log`, isRotated ? newer.subarray(0, length - older.length) : older.subarray(0, length));
  if (!isRotated) return { files: [`${name}.log`] };
  folder.write(`${name}.log.1`, way === "packed" ? gzipSync(older) : older);
  return { files: [`${name}.log.1`, `${name}.log`] };
}

function runPart(folder, words, logs, [from, to], extra) {
  let input = "";
  const args = words.flatMap((word, index) => {
    if (!logs[word]) return [word];
    const name = word.toLowerCase();
    const part = deliver(folder, name, logs[word], from(logs[word]), to(logs[word]));
    input += part.input ?? "";
    const flag = words[index - 1] === "--control" ? ["--control"] : [];
    return part.files.flatMap((file, position) => [...(position > 0 ? flag : []), `${name}=${file}`]);
  });
  const output = words.includes("--out-dir") ? [] : ["-o", "out/all"];
  const accounts = "--on-error skip --quiet --stats-file stats.json".split(" ");
  const { status, stderr } = folder.run([...args, ...output, ...accounts, ...extra], { input });
  expect(status, stderr).to.be.oneOf([0, 3]);
}

function resultsOf(folder) {
  const files = readdirSync(folder.path("out")).map((name) => [name, folder.read(`out/${name}`)]);
  return { files: Object.fromEntries(files), stats: JSON.parse(folder.read("stats.json")) };
}

describe("input cut into runs with --state", () => {
  CASES.forEach((command, index) => {
    it(`gives the bytes and accounts of one run: ${command}`, () => {
      const words = command.split(" ").filter((word) => word !== "dated");
      const names = words.filter((word) => /^[ABCT]$/.test(word));
      const property = fc.property(fc.tuple(...names.map(() => log)), (drawn) => {
        const piped = drawn.findIndex(({ way }) => way === "piped");
        const entries = drawn.map((each, position) => {
          const kind = { isDated: command.endsWith("dated"), isTagged: names[position] === "T" };
          const way = each.way === "piped" && position !== piped ? "grown" : each.way;
          return [names[position], { ...each, way, ...linesOf(each, kind) }];
        });
        const logs = Object.fromEntries(entries);
        const [whole, cut] = [folderWith({ "out/.keep": "" }), folderWith({ "out/.keep": "" })];
        const edges = [() => 0, ...[0, 1, 2].map((run) => (each) => each.cuts[run]), () => 1000];
        runPart(whole, words, logs, [edges[0], edges[4]], []);
        for (let run = 0; run < 4; run++) {
          runPart(cut, words, logs, edges.slice(run), ["--state", "state", ...(run === 3 ? ["--finish"] : [])]);
        }
        expect(resultsOf(cut)).to.deep.equal(resultsOf(whole));
      });
      fc.assert(property, { seed: SEED + index, numRuns: ROUNDS, endOnFailure: true, unbiased: true });
    });
  });

  Object.entries(DIALECTS).forEach(([name, content], index) => {
    it(`reads a file that is cut at any byte: ${name}`, () => {
      const bytes = Buffer.from(content);
      const args = "demux log --route true -o o1=out/all --rejects out/rejects --stats-file stats.json --quiet";
      const whole = folderWith({ log: bytes, "out/.keep": "" });
      expect(whole.run(args)).to.include({ status: 0, stderr: "" });
      const property = fc.property(fc.array(fc.nat(bytes.length), { minLength: 3, maxLength: 3 }), (cuts) => {
        const cut = folderWith({ "out/.keep": "" });
        [...cuts.toSorted((left, right) => left - right), bytes.length].forEach((length, run) => {
          cut.write("log", bytes.subarray(0, length));
          const { status, stderr } = cut.run(`${args} --state state${run === 3 ? " --finish" : ""}`);
          expect(status, stderr).to.equal(0);
        });
        expect(resultsOf(cut)).to.deep.equal(resultsOf(whole));
      });
      fc.assert(property, { seed: SEED + index, numRuns: ROUNDS, endOnFailure: true, unbiased: true });
    });
  });
});
