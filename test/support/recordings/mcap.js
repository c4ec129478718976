// Writes MCAP files, whole or step by step.
import { execFileSync } from "node:child_process";
import { crc32 } from "node:zlib";
import { pack } from "./ulog.js";

const MAGIC = Buffer.from("\x89MCAP0\r\n", "latin1");
export const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
export const sized = (...parts) => join(pack("uint32_t", join(...parts).length), ...parts);
const record = (kind, ...parts) =>
  join(
    [kind],
    pack(
      "uint64_t",
      parts.reduce((sum, { length }) => sum + length, 0),
    ),
    ...parts,
  );

const PACKERS = {
  "": (bytes) => bytes,
  // A frame of one stored block.
  lz4: (bytes) =>
    join([4, 0x22, 0x4d, 0x18, 0x60, 0x70, 0x73], pack("uint32_t", 2 ** 31 + bytes.length), bytes, [0, 0, 0, 0]),
  // It needs the program, so tests use the fixture instead.
  zstd: (input) => execFileSync("zstd", ["-c"], { input, maxBuffer: Infinity }),
};

/** A channel is `{ topic, encoding, schema: [name, encoding, data] }`, and its id is its index. With no `chunkBytes`, there are no chunks. */
export class McapWriter {
  #position = 0;
  #crc = 0;
  #waiting = [];
  #waitingBytes = 0;
  #summary = [];

  constructor(write, channels, { compression = "", chunkBytes = 1 << 20, hasSummary = true } = {}) {
    Object.assign(this, { write, compression, chunkBytes, hasSummary });
    for (const [id, { topic, encoding, schema }] of channels.entries()) {
      if (schema) this.#summary.push(record(3, pack("uint16_t", id + 1), ...schema.map((part) => sized(part))));
      this.#summary.push(record(4, pack("uint16_t", id, schema ? id + 1 : 0), sized(topic), sized(encoding), sized()));
    }
    this.#put(MAGIC, record(1, sized(channels[0].encoding === "cdr" ? "ros2" : ""), sized()), ...this.#summary);
  }

  add(id, time, content) {
    const bytes = record(5, pack("uint16_t", id, 0, 0), pack("uint64_t", time, time), Buffer.from(content));
    if (!this.chunkBytes) return this.#put(bytes);
    this.#waiting.push({ id, time: BigInt(time), bytes, offset: this.#waitingBytes });
    if ((this.#waitingBytes += bytes.length) >= this.chunkBytes) this.#endChunk();
  }

  close() {
    if (this.#waiting.length > 0) this.#endChunk();
    this.#put(record(15, pack("uint32_t", this.#crc)));
    const footer = join([2], pack("uint64_t", 20, this.hasSummary ? this.#position : 0, 0));
    const rest = Buffer.concat([...(this.hasSummary ? this.#summary : []), footer]);
    this.#put(rest, pack("uint32_t", crc32(rest)), MAGIC);
  }

  #endChunk() {
    const messages = this.#waiting.splice(0);
    const plain = Buffer.concat(messages.map(({ bytes }) => bytes));
    const packed = PACKERS[this.compression](plain);
    const times = messages.map(({ time }) => time).sort((one, other) => Number(one - other));
    const [span, name, start] = [pack("uint64_t", times[0], times.at(-1)), sized(this.compression), this.#position];
    const [plainSize, packedSize] = [plain, packed].map(({ length }) => pack("uint64_t", length));
    this.#put(record(6, span, plainSize, pack("uint32_t", crc32(plain)), name, packedSize, packed));
    const end = this.#position;
    const offsets = [...new Set(messages.map(({ id }) => id))].map((id) => {
      const entry = join(pack("uint16_t", id), pack("uint64_t", this.#position));
      const places = messages.filter((one) => one.id === id).map(({ time, offset }) => pack("uint64_t", time, offset));
      this.#put(record(7, pack("uint16_t", id), sized(Buffer.concat(places))));
      return entry;
    });
    const place = pack("uint64_t", start, end - start);
    this.#summary.push(
      record(8, span, place, sized(...offsets), pack("uint64_t", this.#position - end), name, packedSize, plainSize),
    );
    this.#waitingBytes = 0;
  }

  #put(...pieces) {
    for (const bytes of pieces) {
      this.write(bytes);
      this.#position += bytes.length;
      this.#crc = crc32(bytes, this.#crc);
    }
  }
}

/** A message is `[channel, time, content]`. */
export function mcapOf(channels, messages, options) {
  const pieces = [];
  const writer = new McapWriter((bytes) => pieces.push(bytes), channels, options);
  for (const message of messages) writer.add(...message);
  writer.close();
  return Buffer.concat(pieces);
}

/** From texts, and from lists of a type and its values. */
export function cdr(...fields) {
  let body = Buffer.alloc(0);
  for (const field of fields) {
    const isText = typeof field === "string";
    const alignment = isText ? 4 : pack(field[0], 0).length;
    body = Buffer.concat([
      body,
      Buffer.alloc(-body.length & (alignment - 1)),
      isText ? sized(field, [0]) : pack(...field),
    ]);
  }
  return join([0, 1, 0, 0], body);
}

export function rosSchema(root, types = {}) {
  return [root, ...Object.entries(types).map(([name, text]) => `${"=".repeat(80)}\nMSG: ${name}\n${text}`)].join("\n");
}

const TYPES = {
  "std_msgs/Header": "builtin_interfaces/Time stamp\nstring frame_id",
  "builtin_interfaces/Time": "int32 sec\nuint32 nanosec",
  "rover/Vector": "float64 x\nfloat64 y\nfloat64 z",
  "rover/Pose": "Vector position\nfloat32 heading",
};
const rover = (topic, name, fields) => ({
  topic,
  encoding: "cdr",
  schema: [`rover/msg/${name}`, "ros2msg", rosSchema(`std_msgs/Header header\n${fields}`, TYPES)],
});
export const DRIVE_CHANNELS = [
  rover("/odom", "Odometry", "Pose pose"),
  rover("/imu", "Imu", "Vector angular_velocity\nVector linear_acceleration"),
];

/** What a drive logs in one step of 20 ms. */
export function driveStep(step) {
  const stamp = 1_700_000_000_000_000_000n + BigInt(step) * 20_000_000n;
  const header = (time) => [["int32_t", Number(time / 10n ** 9n), Number(time % 10n ** 9n)], "base"];
  const wave = (size, phase) => Math.round(Math.sin(step / 7 + phase) * size * 1000) / 1000 + 0;
  const imu = [
    1,
    stamp + 400_000n,
    cdr(...header(stamp), ["double", 0, 0, wave(0.2, 0), wave(1, 1), wave(1, 2), 9.81]),
  ];
  if (step % 5 > 0) return [imu];
  const pose = [
    ["double", step / 50, wave(0.3, 0), 0],
    ["float", wave(0.1, 1)],
  ];
  return [imu, [0, stamp + 15_000_000n, cdr(...header(stamp + 3_000_000n), ...pose)]];
}

export function driveOf(steps, options) {
  return mcapOf(DRIVE_CHANNELS, Array.from({ length: steps }, (_, step) => driveStep(step)).flat(), options);
}
