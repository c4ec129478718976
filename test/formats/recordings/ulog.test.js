import { gzipSync } from "node:zlib";
import { expect } from "chai";
import { folderWith, lines, TINY_ENVIRONMENT } from "../../support/command.js";
import { survivesDamage } from "../../support/recordings/damage.js";
import { data, flightOf, message, pack, subscription, SYNC, ulogOf } from "../../support/recordings/ulog.js";

const TINY = { env: TINY_ENVIRONMENT };
const LEVEL = [message("F", "level:uint64_t timestamp;int8_t v;"), subscription(7, "level")];
const levels = (...times) => times.map((time) => data(7, time, [time]));
const select = (log, options = "") => folderWith({ log }).run(`select log ${options}`.trim());

describe("a ULog", () => {
  it("gives every type exactly, with nested fields and no padding", () => {
    const log = ulogOf([
      message("F", "pair:int16_t a;uint8_t[2] _padding0;"),
      message(
        "F",
        "all:uint64_t timestamp;uint64_t u;int64_t i;float f;double d;pair[2] p;char[6] s;bool b;uint8_t[3] _padding0;",
      ),
      subscription(0, "all"),
      data(
        0,
        1,
        pack("uint64_t", 2n ** 64n - 1n),
        pack("int64_t", -(2n ** 63n)),
        pack("float", 9.81),
        pack("double", 0.1),
        pack("int16_t", -3, 0, 4, 0),
        'a,"\0zz',
        [1],
      ),
      data(
        0,
        2,
        pack("uint64_t", 2n ** 53n + 1n),
        pack("int64_t", -5),
        pack("float", NaN),
        pack("double", 1e21),
        pack("int16_t", 0, 0, 0, 0),
        "abcdef",
        [0, 9, 9, 9],
      ),
    ]);
    expect(select(log).stdout).to.equal(
      lines(
        "timestamp,u,i,f,d,p[0].a,p[1].a,s,b",
        '1,18446744073709551615,-9223372036854775808,9.81,0.1,-3,4,"a,""",1',
        "2,9007199254740993,-5,NaN,1e+21,0,0,abcdef,0",
      ),
    );
  });

  it("has its times in microseconds, and a part for each instance", () => {
    const { stdout } = folderWith({ log: flightOf(12) }).run(
      "window log:battery_status.1 --every 1s --agg max(voltage_v),count()",
    );
    expect(stdout).to.equal(lines("time,voltage_v_max,count", "2000000,16,2", "3000000,15.75,1"));
  });

  it("gives the same through any blocks", () => {
    const { run } = folderWith({ log: flightOf(300) });
    for (const command of ["merge log --to ndjson", "join log:vehicle_status log:sensor_combined --match nearest"]) {
      const { stdout } = run(command);
      expect(stdout.split("\n").length).to.be.above(70);
      expect(run(command, TINY).stdout).to.equal(stdout);
    }
  });

  it("gives its whole messages and one warning if it is cut off, or ends in zeros", () => {
    const whole = ulogOf([...LEVEL, ...levels(1, 2)]);
    for (const log of [whole.subarray(0, -3), Buffer.concat([whole.subarray(0, -14), Buffer.alloc(99)])]) {
      const { status, stderr, stdout } = select(log);
      expect([status, stdout]).to.deep.equal([0, lines("timestamp,v", "1,1")]);
      expect(stderr.match(/log is cut off/g)).to.have.length(1);
    }
  });

  it("goes on with appended data, past a message that this broke off", () => {
    const start = [...LEVEL, ...levels(1), levels(2)[0].subarray(0, 5)];
    const { stderr, stdout } = select(ulogOf([...start, ...levels(3)], { appendedAt: ulogOf(start).length }));
    expect([stdout, stderr]).to.deep.equal([lines("timestamp,v", "1,1", "3,3"), ""]);
  });

  it("counts a message of the wrong size, and a damaged stretch, as bad rows", () => {
    const log = ulogOf([...LEVEL, ...levels(1), data(7, 2, [1, 2]), Buffer.from([1, 2, 3, 4]), SYNC, ...levels(5)]);
    const folder = folderWith({ log });
    expect(folder.run("select log:level").stderr).to.match(/log:level:2: the message has 10 bytes, and its format 9/);
    expect(folder.run("select log --on-error skip --stats-file stats").stdout).to.equal(
      lines("timestamp,v", "1,1", "5,5"),
    );
    expect(JSON.parse(folder.read("stats")).inputs.log).to.deep.equal({ rows: 4, dropped: { invalid: 2 } });
  });

  it("counts a message whose values are all empty as a bad row", () => {
    const messages = ["\0", "1", "\0", "2"].map((text) => message("D", [0, 0], text));
    const log = ulogOf([message("F", "note:char[1] s;"), subscription(0, "note"), ...messages]);
    const { stderr, stdout } = select(log, "--time s --on-error skip --stats");
    expect(stdout).to.equal(lines("s", "1", "2"));
    expect(stderr).to.match(/log:1: [^]*log +4 +2 +0/);
  });

  it("is to be unpacked if it is compressed as a whole", () => {
    const { run } = folderWith({ log: gzipSync(flightOf(2)) });
    for (const input of ["log", "log:vehicle_status"])
      expect(run(`select ${input}`).stderr).to.match(/npack it to a file/);
  });

  it("counts a first message that is too short once", () => {
    const { stderr } = select(ulogOf([...LEVEL, data(7, 1), ...levels(2)]), "--on-error skip --stats");
    expect(stderr).to.match(/log:1: [^]*log +2 +1 +0/);
  });

  it("has all rows before a bad message written, though a second thread reads ahead", () => {
    const good = Array.from({ length: 3000 }, (_, time) => data(7, time + 1, [0]));
    const { run } = folderWith({ log: ulogOf([...LEVEL, ...good, data(7, 3001), data(7, 3002, [0])]) });
    for (const settings of [undefined, TINY]) {
      const { status, stdout } = run("select log --jobs 2", settings);
      expect([status, stdout.trimEnd().split("\n").at(-1)]).to.deep.equal([1, "3000,0"]);
    }
  });

  it("is refused if a format is only padding", () => {
    const log = ulogOf([message("F", "level:uint8_t[9] _padding0;"), LEVEL[1], ...levels(1)]);
    expect(select(log).stderr).to.contain("there is no field");
  });

  for (const [what, fields, cause] of [
    ["holds itself", "level inner;", /nested deeper/],
    ["is too long", "float[999999999] v;", /more fields than a message can hold/],
    ["has endless empty fields", "none[999999999999] v;", /more fields than a message can hold/],
    ["has an unknown type", "quad v;", /"quad" is not defined/],
  ]) {
    it(`is refused if a format ${what}`, () => {
      const { status, stderr } = select(
        ulogOf([message("F", "none:"), message("F", `level:uint64_t timestamp;${fields}`), LEVEL[1], ...levels(1)]),
      );
      expect(status).to.equal(1);
      expect(stderr).to.match(cause);
    });
  }

  it("is refused if it has a feature that no reader may ignore", () => {
    expect(select(ulogOf([...LEVEL, ...levels(1)], { flags: 2 })).stderr).to.match(/needs a newer reader/);
  });

  it("survives damage", () => survivesDamage(flightOf(8), ":sensor_combined"));
});
