import { JSON_FORMAT } from "./json/sink.js";
import { PARQUET_FORMAT } from "./recordings/parquet/write/sink.js";
import type { SinkFormat } from "./sink.js";
import { tableFormat } from "./table/sink.js";

/** The formats that are written. */
export const SINK_FORMATS = {
  csv: tableFormat(",", [".csv"]),
  tsv: tableFormat("\t", [".tsv", ".tab"]),
  ndjson: JSON_FORMAT,
  parquet: PARQUET_FORMAT,
} satisfies Record<string, SinkFormat>;

export type FormatName = keyof typeof SINK_FORMATS;
export const FORMAT_NAMES = Object.keys(SINK_FORMATS) as FormatName[];
export const TEXT_FORMAT_NAMES = FORMAT_NAMES.filter((name) => SINK_FORMATS[name].reading);

export function formatOfPath(path: string): FormatName | undefined {
  return FORMAT_NAMES.find((name) =>
    SINK_FORMATS[name].extensions.some((end) => path.toLowerCase().replace(/\.gz$/, "").endsWith(end)),
  );
}
