import { HEAD_BYTES } from "../../io/sample.js";
import type { RecordedFile } from "./file.js";
import { PARQUET } from "./parquet/index.js";
import { MCAP } from "./mcap/index.js";
import type { RecordingFormat } from "./recording.js";
import { ROS_BAG } from "./rosbag/index.js";
import { ULOG } from "./ulog/index.js";
import { XLSX } from "./xlsx/index.js";
import { zipFormat } from "./zip/index.js";

/** The first that claims a file reads it. */
export const RECORDING_FORMATS: RecordingFormat[] = [ULOG, MCAP, ROS_BAG, PARQUET, XLSX, zipFormat(formatOfRecording)];

export function formatOfRecording(file: RecordedFile): RecordingFormat | undefined {
  const head = file.read(0, HEAD_BYTES);
  return RECORDING_FORMATS.find((format) => format.claims(head, file));
}
