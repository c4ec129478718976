export interface OutputFormat {
  /** The first is given to the files of `--out-dir`. */
  extensions: readonly string[];
  /** Of a table. */
  delimiter?: string;
}

export const OUTPUT_FORMATS = {
  csv: { extensions: [".csv"], delimiter: "," },
  tsv: { extensions: [".tsv", ".tab"], delimiter: "\t" },
  ndjson: { extensions: [".ndjson", ".jsonl", ".json"] },
} satisfies Record<string, OutputFormat>;

export type FormatName = keyof typeof OUTPUT_FORMATS;
export const FORMAT_NAMES = Object.keys(OUTPUT_FORMATS) as FormatName[];

export function formatOfPath(path: string): FormatName | undefined {
  return FORMAT_NAMES.find((name) => OUTPUT_FORMATS[name].extensions.some((end) => path.toLowerCase().endsWith(end)));
}
