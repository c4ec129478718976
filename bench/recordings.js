// Recordings: whether memory stays flat, and the time beside the usual readers.
import { closeSync, existsSync, mkdirSync, openSync, renameSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { DRIVE_CHANNELS, driveStep, McapWriter } from "../test/support/recordings/mcap.js";
import { FLIGHT_DEFINITIONS, flightStep, ulogOf } from "../test/support/recordings/ulog.js";
import { inputsOf } from "./inputs.js";
import { inTurns, measure, printHeader, printRow, succeeds } from "./measure.js";

const ROSBAGS = `python '${fileURLToPath(new URL("rosbags-to-csv.py", import.meta.url))}'`;
/** The steps repeat after so many, but for their times. */
const CYCLE = 6000;
const ULOG_TIME_OFFSET = 5;
const IMAGE_BYTES = 4000;

function writeFlight(write, bytes) {
  write(ulogOf(FLIGHT_DEFINITIONS));
  const messages = Array.from({ length: CYCLE }, (_, step) => flightStep(step)).flat();
  for (let written = 0; written < bytes;) {
    written += write(Buffer.concat(messages));
    for (const message of messages)
      message.writeBigUInt64LE(message.readBigUInt64LE(ULOG_TIME_OFFSET) + BigInt(CYCLE * 100_000), ULOG_TIME_OFFSET);
  }
}

/** Most of its bytes are those of a camera, as they usually are. */
function writeDrive(write, bytes) {
  let written = 0;
  const camera = { ...DRIVE_CHANNELS[0], topic: "/camera" };
  const writer = new McapWriter((piece) => (written += write(piece)), [...DRIVE_CHANNELS, camera]);
  const image = Buffer.alloc(IMAGE_BYTES, 7);
  for (let step = 0; written < bytes; step++) {
    const messages = driveStep(step);
    for (const message of messages) writer.add(...message);
    if (messages.length > 1) writer.add(DRIVE_CHANNELS.length, messages[1][1], image);
  }
  writer.close();
}

function made(folder, name, bytes, writeRecording) {
  const path = join(folder, name);
  if (existsSync(path)) return name;
  const descriptor = openSync(`${path}.part`, "w");
  writeRecording((piece) => writeSync(descriptor, piece), bytes);
  closeSync(descriptor);
  renameSync(`${path}.part`, path);
  return name;
}

export function recordings({ folder, rows, runs }) {
  mkdirSync(folder, { recursive: true });
  const [small, large] = [rows * 20, rows * 200].map((bytes, index) => ({
    flight: made(folder, `flight-${index}.ulg`, bytes, writeFlight),
    drive: made(folder, `drive-${index}.mcap`, bytes, writeDrive),
  }));
  const cellOf = ({ megabytes, seconds }) => `${seconds.toFixed(2)} s, ${megabytes} MB`;
  const sizeOf = (name) => `${Math.round(statSync(join(folder, name)).size / 1e6)} MB`;
  printHeader("two topics joined", "size", "time and memory");
  for (const [file, one, other] of [small, large].flatMap(({ drive, flight }) => [
    [flight, "sensor_combined", "vehicle_status"],
    [drive, "imu", "odom"],
  ])) {
    const result = measure(`streamop join ${file}:${one} ${file}:${other} --match backward -o /dev/null`, folder);
    printRow(file, sizeOf(file), cellOf(result));
  }
  console.log();
  printHeader("to CSV", "streamop", "peer", "share of the peer's time");
  const race = (name, ours, theirs) => {
    const results = inTurns([`streamop select ${ours} --to csv > $OUT/all`, theirs], folder, { runs, digests: true });
    if (String(results[0].digest) !== String(results[1].digest)) throw new Error(`${name}: the results differ`);
    printRow(name, ...results.map(cellOf), (results[0].seconds / results[1].seconds).toFixed(2));
  };
  if (succeeds("python -c 'import rosbags'"))
    race("an MCAP topic, beside rosbags", `${large.drive}:imu`, `${ROSBAGS} ${large.drive} > $OUT/all`);
  if (!succeeds("python -c 'import polars'")) return;
  const polars = (code) => `python -c "import polars as pl; ${code}"`;
  inputsOf("imu.csv", folder, rows);
  if (!existsSync(join(folder, "imu.parquet")))
    measure(polars("pl.scan_csv('imu.csv').sink_parquet('imu.parquet')"), folder);
  race("Parquet, beside Polars", "imu.parquet", polars("pl.scan_parquet('imu.parquet').sink_csv('$OUT/all')"));
}
