// Writes ULog files.

const WRITERS = {
  bool: [1, "writeUInt8"],
  int8_t: [1, "writeInt8"],
  uint8_t: [1, "writeUInt8"],
  int16_t: [2, "writeInt16LE"],
  uint16_t: [2, "writeUInt16LE"],
  int32_t: [4, "writeInt32LE"],
  uint32_t: [4, "writeUInt32LE"],
  int64_t: [8, "writeBigInt64LE"],
  uint64_t: [8, "writeBigUInt64LE"],
  float: [4, "writeFloatLE"],
  double: [8, "writeDoubleLE"],
};

export function pack(type, ...values) {
  const [size, write] = WRITERS[type];
  const bytes = Buffer.alloc(size * values.length);
  values.forEach((value, index) => bytes[write](type.includes("64") ? BigInt(value) : value, index * size));
  return bytes;
}

export function message(kind, ...parts) {
  const content = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([pack("uint16_t", content.length), Buffer.from(kind), content]);
}

export const subscription = (id, format, instance = 0) => message("A", [instance], pack("uint16_t", id), format);
export const data = (id, time, ...parts) => message("D", pack("uint16_t", id), pack("uint64_t", time), ...parts);
export const SYNC = message("S", [0x2f, 0x73, 0x13, 0x20, 0x25, 0x0c, 0xbb, 0x12]);

/** `appendedAt` is where messages were added after the log had ended. */
export function ulogOf(messages, { appendedAt = 0, flags = Number(appendedAt > 0) } = {}) {
  const header = Buffer.concat([Buffer.from("ULog\x01\x12\x35\x01"), pack("uint64_t", 0)]);
  return Buffer.concat([header, message("B", pack("uint64_t", 0, flags, appendedAt, 0, 0)), ...messages]);
}

export const FLIGHT_DEFINITIONS = [
  message("F", "sensor_combined:uint64_t timestamp;float[3] gyro_rad;float[3] accelerometer_m_s2;"),
  message("F", "vehicle_status:uint64_t timestamp;uint8_t nav_state;bool armed;uint8_t[6] _padding0;"),
  message("F", "battery_status:uint64_t timestamp;float voltage_v;"),
  subscription(0, "sensor_combined"),
  subscription(1, "vehicle_status"),
  subscription(2, "battery_status"),
  subscription(3, "battery_status", 1),
];

/** What a flight logs in one step of 100 ms. */
export function flightStep(step) {
  const time = 2_000_000 + step * 100_000;
  const wave = (size, phase) => Math.round(Math.sin(step / 3 + phase) * size * 1000) / 1000;
  return [
    ...(step % 4 === 0 ? [data(1, time, [step % 12 < 4 ? 17 : 3, 1])] : []),
    data(
      0,
      time + 50,
      pack("float", wave(0.2, 0), wave(0.1, 1), wave(0.05, 2), wave(1, 3), wave(1, 4), wave(0.5, 5) - 9.81),
    ),
    ...(step % 5 === 0
      ? [2, 3].map((id) => data(id, time + 70, pack("float", 16.75 - id / 4 - (step % 100) / 40)))
      : []),
  ];
}

export function flightOf(steps) {
  return ulogOf([...FLIGHT_DEFINITIONS, ...Array.from({ length: steps }, (_, step) => flightStep(step)).flat()]);
}
