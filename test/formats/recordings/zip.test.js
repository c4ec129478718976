import { expect } from "chai";
import { gzipSync } from "node:zlib";
import { folderWith, lines } from "../../support/command.js";
import { survivesDamage } from "../../support/recordings/damage.js";
import { data, message, subscription, ulogOf } from "../../support/recordings/ulog.js";
import { zipOf, zstdOf } from "../../support/recordings/zip.js";

const LOG = lines("time,v", "1,a", "2,b");
const FLIGHT = ulogOf(
  ["up", "down"].flatMap((topic, id) => [
    message("F", `${topic}:uint64_t timestamp;int8_t v;`),
    subscription(id, topic),
    data(id, 5, [id]),
  ]),
);
const run = (members, command, options) => folderWith({ "a.zip": zipOf(members, options) }).run(command);

describe("a zip archive", () => {
  it("needs no name for its only member, whatever else is in it", () => {
    const members = [
      ["d/", ""],
      ["d/empty", ""],
      ["__MACOSX/d/._log", "x"],
      ["d/.DS_Store", "x"],
      ["d/log", LOG],
    ];
    for (const isZip64 of [false, true])
      expect(run(members, "select a.zip", { isZip64 })).to.include({ status: 0, stdout: LOG });
  });

  it("reads a member as any file is read", () => {
    const members = [
      ["stored.csv", LOG, { method: 0 }],
      ["g.csv.gz", gzipSync(LOG)],
      ["z.csv.zst", zstdOf([LOG])],
      [Buffer.from("K\x81hl.txt", "latin1"), Buffer.from("\ufefftime;v\n1;a\n2;b\n", "utf16le")],
    ];
    const rows = ["1,a", "2,b"].flatMap((row) => ["stored", "g", "z", "Kühl"].map((name) => `${name},${row}`));
    expect(run(members, "merge a.zip").stdout).to.equal(lines("port,time,v", ...rows));
  });

  it("takes a bare name only if that is unique, and hides no member behind another", () => {
    const members = [
      ["x/a.csv", LOG],
      ["y/a.csv", LOG],
      ["y/b.csv", LOG],
      ["y/b.csv", "time\n7\n"],
    ];
    expect(run(members, "select a.zip:b.csv").stdout).to.equal(LOG);
    expect(run(members, "select a.zip:b.csv~2").stdout).to.equal("time\n7\n");
    expect(run(members, "select a.zip:a.csv").stderr).to.include("Give the path of one: x/a.csv, y/a.csv.");
  });

  it("lends the parts of a recording in it", () => {
    const members = [["flight.ulg", FLIGHT]];
    expect(run(members, "select a.zip:flight.ulg:down").stdout).to.equal(lines("timestamp,v", "5,1"));
    expect(run(members, "select a.zip:flight.ulg").stderr).to.include("as in a.zip:flight.ulg:up.");
    expect(run(members, "select a.zip:flight.ulg:dawn").stderr).to.match(/did you mean "?flight.ulg:down/i);
    const { inputs } = JSON.parse(run(members, "inspect --json a.zip").stdout);
    expect(inputs.map(({ name, format, unit }) => [name, format, unit])).to.eql([
      ["flight_up", "ulog", "us"],
      ["flight_down", "ulog", "us"],
    ]);
  });

  it("goes only so deep into archives", () => {
    const nested = (depth) => (depth === 0 ? [["log", LOG]] : [["in.zip", zipOf(nested(depth - 1))]]);
    expect(run(nested(3), "select a.zip").stdout).to.equal(LOG);
    expect(run(nested(4), "select a.zip").stderr).to.include("lies within more than 3 archives");
  });

  for (const [stated, cause] of [
    [{ crc: 1 }, "a.zip is damaged: log fails its checksum"],
    [{ size: 3 }, "log is longer than its stated size"],
    [{ size: 99 }, "log is shorter than its stated size"],
    [{ flags: 1 }, "a.zip:log is encrypted"],
    [{ method: 14 }, "a.zip:log is compressed with LZMA"],
  ]) {
    it(`says: ${cause}`, () => {
      const outcome = run([["log", LOG, stated]], "select a.zip");
      expect(outcome).to.include({ status: 1, stdout: "" });
      expect(outcome.stderr).to.include(cause);
    });
  }

  it("checks the checksum of a long member, and knows when it is cut", () => {
    const long = `time\n${Array.from({ length: 50_000 }, (_, time) => `${time}\n`).join("")}`;
    expect(run([["log", long]], "select a.zip").stdout === long).to.equal(true);
    expect(run([["log", long, { crc: 1 }]], "select a.zip").stderr).to.include("fails its checksum");
    const cut = zipOf([["log", LOG]]).subarray(0, -9);
    expect(folderWith({ cut }).run("select cut").stderr).to.include("cut is damaged: it is cut short");
  });

  it("goes on from a state", () => {
    const folder = folderWith();
    for (const log of [LOG, `${LOG}3,c\n`]) {
      folder.write("a.zip", zipOf([["log", log]]));
      expect(folder.run("select a.zip:log -o out.csv --state state").status).to.equal(0);
      expect(folder.read("out.csv")).to.equal(log);
    }
  });

  it("survives damage", async () => {
    await survivesDamage(
      zipOf(
        [
          ["log", LOG],
          ["other", LOG, { method: 0 }],
        ],
        { isZip64: true },
      ),
      ":log",
    );
    await survivesDamage(zipOf([["f", FLIGHT]]), ":f:up");
  });
});

describe("parts that are no logs", () => {
  const notes = [
    ["README", "Logs of a day\n"],
    ["secret", LOG, { flags: 1 }],
  ];
  const members = [notes[0], ["a b.csv", LOG], notes[1], ["c.csv", LOG]];

  it("are listed by inspect with the cause", () => {
    const { status, stdout } = run(members, "inspect a.zip");
    expect(status).to.equal(0);
    expect(stdout).to.match(/README +cannot tell which field is the time\n +a b.csv +2 .*\n +secret +is encrypted\n/);
    const { inputs } = JSON.parse(run(members, "inspect --json a.zip").stdout);
    expect(inputs.map(({ problem, rows }) => problem ?? rows)).to.eql([
      "a.zip:README: cannot tell which field is the time",
      2,
      "a.zip:secret is encrypted",
      2,
    ]);
    expect(Object.keys(inputs[0])).to.eql([...Object.keys(inputs[1]), "problem", "fix"]);
    expect(run(notes, "inspect a.zip").stdout).to.include("a.zip  2 parts");
  });

  it("stop merge, whose advice works", () => {
    const folder = folderWith({ "a.zip": zipOf(members) });
    const { status, stderr } = folder.run("merge a.zip");
    expect(status).to.equal(2);
    expect(stderr).to.include("a.zip:README: cannot tell");
    const merged = folder.shell(`streamop merge ${/in place of a.zip: (.*)/.exec(stderr)[1]}`);
    expect(merged.stdout).to.equal(lines("port,time,v", "a_b,1,a", "c,1,a", "a_b,2,b", "c,2,b"));
  });
});
