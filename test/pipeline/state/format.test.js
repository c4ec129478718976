import { expect } from "chai";
import { createHash } from "node:crypto";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { formatState, readState } from "../../../dist/pipeline/state/format.js";
import { ENVIRONMENT, folderWith, lines, ROOT } from "../../support/command.js";

const range = (length, make) => Array.from({ length }, (_, index) => make(index));
const isStream = (part) => part instanceof Object && Symbol.iterator in part;
const plain = (value) => JSON.parse(JSON.stringify(value, (_, part) => (isStream(part) ? [...part] : part)));
const table = (count, text) => `time,x\n${range(count, (time) => `${time},${text}\n`).join("")}`;

describe("the state file", () => {
  const stepOf = (text) => ({
    snapshot: { operator: { lanes: [{ queued: range(50_000, (index) => -index), held: [1] }] } },
    rows: new Set(range(9000, (line) => ({ line, cells: [text] }))),
  });
  const state = {
    configuration: {},
    files: {},
    held: [[], [{ label: "stdin", chunks: new Set(["QQ==", "Qg=="]) }]],
    steps: [stepOf('é\n"😀'), { snapshot: {}, rows: new Set() }, stepOf("second")],
  };
  const read = (text) => readState(folderWith({ state: text }).path("state"), "state");

  it("gives back several steps, from short lines that are together one JSON value", () => {
    const written = [...formatState(state)];
    expect(Math.max(...written.map(({ length }) => length))).to.be.below(1 << 16);
    expect(JSON.parse(written.join(""))).to.include({ format: "streamop-state", version: 2 });
    expect(plain(read(written.join("")))).to.deep.equal(plain(state));
  });

  it("gives back an item that is longer than what is read at once", () => {
    const long = { ...state, steps: [{ snapshot: {}, rows: new Set(["a", "é".repeat(1 << 19), "b"]) }] };
    expect(plain(read([...formatState(long)].join("")))).to.deep.equal(plain(long));
  });

  it("is refused without any one of its lines", () => {
    const written = [...formatState({ ...state, steps: [] })];
    written.forEach((_, index) => expect(() => read(written.toSpliced(index, 1).join(""))).to.throw(/damaged/));
  });
});

describe("a state that is larger than the JavaScript heap", () => {
  const env = { ...ENVIRONMENT, NODE_OPTIONS: "--max-old-space-size=24" };
  const long = table(30_000, "x".repeat(1000));

  for (const [what, other] of Object.entries({ "waiting rows": "time,y\n0,p\n", "bytes from a pipe": "time,y\n" })) {
    it(`is saved and opened: ${what}`, () => {
      const folder = folderWith({ "a.csv": long, "b.csv": other });
      const command = "streamop join a=- b.csv --how left --quiet";
      const paused = folder.shell(`cat a.csv | ${command} --state state -o out.csv; wc -c < state`, { env });
      expect(paused.stderr).to.equal("");
      expect(Number(paused.stdout)).to.be.above(long.length);
      const script = `echo 29999,q >> b.csv; : | ${command} --state state -o out.csv --finish &&
        ${command} < a.csv | cmp - out.csv`;
      expect(folder.shell(script, { env })).to.include({ status: 0, stderr: "" });
    });
  }
});

describe("the migration from version 1", () => {
  it("keeps bytes that were held from a pipe, and checks them", () => {
    const text = table(20_000, "é");
    const held = [[{ label: "stdin", bytes: Buffer.from(text).toString("base64") }], []];
    const state = { configuration: { command: "join", inputs: "a, b" }, files: {}, held };
    const checksum = createHash("sha256").update(JSON.stringify(state)).digest("hex");
    const saved = JSON.stringify({ format: "streamop-state", version: 1, checksum, state });
    const folder = folderWith({ state: saved, edited: saved.replace("stdin", "other"), "b.csv": "time,y\n19999,q\n" });
    const args = "join a=- b.csv --finish --quiet --state";
    expect(folder.run(`${args} edited`).stderr).to.include("its checksum does not match");
    expect(folder.run(`${args} state`)).to.include({ status: 0, stdout: lines("time,x,y", "19999,é,q") });
  });

  it("is saved as version 2, and goes on from that", () => {
    const folder = folderWith();
    cpSync(join(ROOT, "fixtures/state/v1"), folder.path(), { recursive: true });
    const { args, after } = JSON.parse(folder.read("cases.json")).find(({ state }) => state === "nearest.state");
    // A new output has the state written again before any row is read.
    const command = `${args} --state nearest.state --quiet -o out.ndjson`;
    expect(folder.run(command)).to.include({ status: 0, stderr: "" });
    expect(JSON.parse(folder.read("nearest.state")).version).to.equal(2);
    expect(folder.run(`${command} --finish`)).to.include({ status: 0, stderr: "" });
    const timesIn = (text) => text.match(/(?<=^|"time":)\d+/gm);
    expect(timesIn(folder.read("out.ndjson"))).to.deep.equal(timesIn(after));
  });
});
