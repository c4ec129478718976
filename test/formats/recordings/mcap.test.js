import { readFileSync } from "node:fs";
import { expect } from "chai";
import { folderWith, lines } from "../../support/command.js";
import { survivesDamage } from "../../support/recordings/damage.js";
import { cdr, driveOf, join, mcapOf, rosSchema, sized } from "../../support/recordings/mcap.js";
import { pack } from "../../support/recordings/ulog.js";

const ZSTD = readFileSync(new URL("../../../fixtures/drive.mcap", import.meta.url));
const select = (log, rest = "") => folderWith({ log }).run(`select log${rest}`);
const fileOf = (encoding, schema, ...contents) =>
  mcapOf(
    [{ topic: "/a", encoding, schema }],
    contents.map((content, index) => [0, index + 1, content]),
    { chunkBytes: 0 },
  );

describe("an MCAP file", () => {
  it("gives the same however it is laid out", () => {
    const { stdout } = select(ZSTD, ":odom");
    expect(stdout.trim().split("\n")).to.have.length(4);
    for (const layout of [
      { chunkBytes: 0 },
      { chunkBytes: 200 },
      { chunkBytes: 200, compression: "lz4", hasSummary: false },
    ])
      expect(select(driveOf(20, layout), ":/odom")).to.include({ stdout, stderr: "" });
  });

  it("gives the whole messages of a chunk that is cut", () => {
    const whole = driveOf(20);
    const { stdout, stderr } = select(whole.subarray(0, whole.lastIndexOf("base")), ":imu");
    expect(stdout.trim().split("\n")).to.have.length(19);
    expect(stderr.match(/cut off/g)).to.have.length(1);
  });

  it("fails on a checksum, but leaves the chunks of other topics unread", () => {
    const changed = (log) => log.fill("c", log.indexOf("base"), log.indexOf("base") + 1);
    for (const chunkBytes of [0, 1])
      expect(select(changed(driveOf(5, { chunkBytes })), ":imu").stderr).to.contain("fails its checksum");
    expect(select(changed(driveOf(5, { chunkBytes: 1 })), ":odom").stderr).to.equal("");
  });

  for (const layout of [{ chunkBytes: 400 }, { chunkBytes: 400, hasSummary: false }, { chunkBytes: 0 }])
    it(`loses no messages to a record of the wrong kind, with ${JSON.stringify(layout)}`, () => {
      const whole = driveOf(8, layout);
      const starts = [];
      for (let at = 8; at < whole.length - 8; at += 9 + whole.readUInt32LE(at + 1)) starts.push(at);
      const holders = starts.filter((at) => whole[at] === (layout.chunkBytes ? 6 : 5));
      for (const [at, kind] of [[holders[0], 0x86], ...[2, 7, 15, 0x86].map((one) => [holders.at(-1), one])]) {
        const { status, stderr } = select(Buffer.from(whole).fill(kind, at, at + 1), ":imu");
        expect([status, stderr.includes("log is damaged")], `kind ${kind}`).to.eql([1, true]);
      }
    });

  it("reads big-endian CDR, and no message that is longer than its schema", () => {
    const big = [0, 0, 0, 0, 1, 2, 0, 0, 0, 0, 0, 2, 65, 0];
    const log = fileOf("cdr", ["p/msg/A", "ros2msg", "int16 n\nstring s"], big, [...big, 0, 0, 0, 0]);
    const { stdout, stderr } = select(log);
    expect(stdout).to.equal(lines('{"time":1,"n":258,"s":"A"}'));
    expect(stderr).to.match(/log:2: .* 4 bytes more than its schema says/);
  });

  it("takes no last message for a footer", () => {
    expect(select(fileOf("json", undefined, '{"t":1}', "{}"), " --time t").status).to.equal(1);
  });

  it("gives the types of ROS 2 exactly, and a short message as a bad row", () => {
    const schema = rosSchema("int8 K=1\nbool time\nuint64 u # all\nstring<=9 s\nuint8[] b\nE e\nfloat32[2] f", {
      "p/E": "",
    });
    const whole = cdr(
      ["bool", 1],
      ["uint64_t", 2n ** 64n - 1n],
      'é"\n',
      ["uint32_t", 2],
      ["uint8_t", 1, 2, 0],
      ["float", 9.81, 0],
    );
    const log = fileOf("cdr", ["p/msg/A", "ros2msg", schema], whole, whole.subarray(0, 9));
    const { stdout, stderr } = select(log, " --on-error skip");
    expect(stdout).to.equal(
      lines('{"time":1,"message_time":true,"u":18446744073709551615,"s":"é\\"\\n","b":"AQI=","e":{},"f":[9.81,0]}'),
    );
    expect(stderr).to.contain("ends in the middle of a field");
    expect(select(log, " --on-error skip --fields f").stdout).to.equal(lines('{"time":1,"f":[9.81,0]}'));
  });

  it("keeps the spelling of JSON", () => {
    expect(select(fileOf("json", undefined, '{\n "time": 1.50,\n "message_time": [1, "} "]\n}', "7")).stdout).to.equal(
      lines('{"time":1,"message_time_":1.50,"message_time":[1,"} "]}', '{"time":2,"value":7}'),
    );
  });

  it("names an encoding that it cannot read", () => {
    expect(select(fileOf("flatbuffer", undefined, "x")).stderr).to.match(/flatbuffer.*reads only/);
  });

  const part = (number, ...parts) => join([number * 8 + 2, join(...parts).length], ...parts);
  const field = (name, number, type, label = 1, ...more) =>
    part(2, part(1, name), [24, number, 32, label, 40, type], ...more);
  const entry = part(4, part(1, "E"), field("key", 1, 5), field("value", 2, 9), part(7, [56, 1]));
  const choice = [field("x", 3, 5, 1, [72, 0]), field("y", 4, 8, 1, [72, 0])];
  const main = part(
    4,
    part(1, "A"),
    field("s", 1, 18, 3),
    field("m", 2, 11, 3, part(6, ".E")),
    ...choice,
    field("d", 5, 1),
  );
  const content = join(
    part(1, [1, 4], Array(9).fill(255), [1]),
    [8, 3, 24, 5, 32, 1, 120, 9],
    part(2, [8, 7], part(2, "v")),
  );
  const PROTOBUF = fileOf("protobuf", ["A", "protobuf", join(part(1, main), part(1, entry))], content);

  it("gives protobuf's packed numbers, maps, oneofs and defaults", () => {
    expect(select(PROTOBUF).stdout).to.equal(
      lines('{"time":1,"s":[-1,2,-9223372036854775808,-2],"m":{"7":"v"},"x":null,"y":true,"d":0}'),
    );
  });

  it("survives damage", async () => {
    await survivesDamage(ZSTD, ":odom");
    await survivesDamage(driveOf(9, { chunkBytes: 0, hasSummary: false }), ":odom");
    await survivesDamage(PROTOBUF.subarray(0, -1), "");
  }).timeout(60_000);
});

describe("a ROS 1 bag", () => {
  const fields = (named) => sized(...Object.entries(named).map(([name, value]) => sized(`${name}=`, value)));
  const conn = pack("uint32_t", 0);
  const connection = join(
    fields({ op: [7], conn, topic: "/a" }),
    fields({ type: "p/A", message_definition: "byte b\ntime at" }),
  );
  const messages = [1, 2].map((step) =>
    join(fields({ op: [2], conn, time: pack("uint32_t", step, 5) }), sized([255], pack("uint32_t", step, 6))),
  );
  const records = join(connection, ...messages);
  const chunk = join(fields({ op: [5], compression: "none", size: pack("uint32_t", records.length) }), sized(records));
  const start = (index) =>
    join(
      "#ROSBAG V2.0\n",
      fields({ op: [3], index_pos: pack("uint64_t", index), chunk_count: pack("uint32_t", 1) }),
      sized(),
    );
  const info = join(fields({ op: [6], chunk_pos: pack("uint64_t", start(0).length) }), sized(pack("uint32_t", 0, 2)));
  const BAG = join(start(start(0).length + chunk.length), chunk, connection, info);
  const ROWS = [1, 2].map((step) => `{"time":${step}000000005,"b":-1,"at":{"sec":${step},"nanosec":6}}`);

  it("has stamps as ROS 2 has", () => {
    expect(select(BAG)).to.include({ stdout: lines(...ROWS), stderr: "" });
  });

  it("gives its whole messages when it is cut", () => {
    const { stdout, stderr } = select(join(start(0), chunk.subarray(0, -1)));
    expect(stdout).to.equal(lines(ROWS[0]));
    expect(stderr).to.contain("cut off");
  });

  it("warns if only its index is cut", () => {
    const { stdout, stderr } = select(BAG.subarray(0, -1));
    expect(stdout).to.equal(lines(...ROWS));
    expect(stderr).to.contain("cut off");
  });

  it("loses no messages to a chunk of the wrong kind", () => {
    const at = BAG.indexOf("op=\x05") + 3;
    expect(select(Buffer.from(BAG).fill(4, at, at + 1)).stderr).to.contain("no chunk where the index has one");
  });

  it("survives damage", () => survivesDamage(BAG, "")).timeout(60_000);
});
