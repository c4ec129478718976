import { existsSync } from "node:fs";
import { expect } from "chai";
import { folderWith } from "../support/command.js";
import { WATCHED } from "../support/threads.js";

const ROWS = 260_000;
const note = "x".repeat(60);

function numbered(line) {
  return Array.from({ length: ROWS }, (_, row) => `${line(row)}\n`).join("");
}

/** Large enough for the second thread to start, with all that makes it stop and hand back. */
const INPUTS = {
  "a table with quoted line ends, comments and bad rows": {
    text: `time,note,c1\n${numbered((row) => {
      if (row % 50_021 === 7) return `${row},too,many,1`;
      if (row % 9973 === 5) return "# restarted";
      return row % 7 === 0 ? `${row},"one\n${row},two,1",1\r` : `${row},${note},${row % 2}`;
    })}`,
    args: "",
  },
  "JSON with ever new keys and malformed records": {
    text: numbered((row) => {
      if (row % 50_021 === 7) return `{"time":${row},"c1":tru}`;
      const key = row > ROWS - 40_000 && row % 3 === 0 ? `k${row}` : `k${row % 3}`;
      return `{"time":${row},"${key}":"${note}","c1":${row % 5 > 0}}`;
    }),
    args: " --ports 1",
  },
};

describe("scanning ahead on a second thread", () => {
  for (const [name, { text, args }] of Object.entries(INPUTS)) {
    it(`gives the bytes, messages and accounts of one thread for ${name}`, () => {
      const { run } = folderWith({ log: text });
      const [alone, ...others] = [1, 2, 4].map((jobs) =>
        run(`demux log --on-error skip --stats --jobs ${jobs}${args}`),
      );
      expect(alone.stderr).to.match(/log +260,000 +6 /);
      for (const { status, stdout, stderr } of others) {
        expect([status, stderr]).to.deep.equal([0, alone.stderr]);
        expect(stdout === alone.stdout, "the same output").to.equal(true);
      }
    });
  }

  it("starts the thread for a large input, unless one thread is asked for", () => {
    const folder = folderWith({ log: `time,note\n${numbered((row) => `${row},${note}`)}` });
    const starts = (jobs) => {
      expect(folder.run(`demux log --route time<0 --jobs ${jobs}`, { env: WATCHED }).status).to.equal(0);
      return existsSync(folder.path("started"));
    };
    expect([starts(1), starts(2)]).to.deep.equal([false, true]);
  });

  it("drops what it has scanned when more text comes first, as it does in an array of long records", () => {
    const records = Array.from({ length: 400 }, (_, time) => ({ time, v: `${1000 + time}`.repeat(17_500) }));
    const { status, stdout } = folderWith({ log: JSON.stringify(records) }).run(
      "demux log --route true -o o1=- --jobs 2",
    );
    const expected = records.map((record) => `${JSON.stringify(record)}\n`).join("");
    expect([status, stdout === expected]).to.deep.equal([0, true]);
  });
});
