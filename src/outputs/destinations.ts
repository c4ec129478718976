// From `-o` and `--out-dir` to the places that output goes, each with its format.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { refuseFirst, UsageError } from "../core/errors.js";
import { formatOf } from "../formats/dialect.js";
import type { SinkFormat } from "../formats/sink.js";
import { type FormatName, formatOfPath, SINK_FORMATS } from "../formats/sinks.js";
import type { Profile } from "../inputs/probe.js";
import { STANDARD_STREAM } from "../io/location.js";
import { fillTemplate, type NameTemplate } from "../plan/name-template.js";
import type { Plan } from "../plan/plan.js";

export interface OutputRequest {
  port?: string;
  path: string;
  /** It lies under `--out-dir`, in folders that may have to be made. */
  isInFolder?: boolean;
  /** For files that are named by time, of which `path` is only the template. */
  pathAt?: ((wallTime: string) => string) | undefined;
}

/** Those for records. */
export function requestsOf({ command, options }: Plan): OutputRequest[] {
  if (command.draws) return [];
  const requests = options.output.map((text): OutputRequest => {
    const parts = existsSync(text) ? null : /^([^=/]+)=(.+)$/s.exec(text);
    return parts ? { port: parts[1], path: parts[2] } : { path: text };
  });
  const templated = options.outName ? [templatedRequest(options, undefined)] : [];
  const all = [...requests, ...templated];
  const misnamed = all.find(({ path }) => formatOfPath(path) === "parquet");
  if (misnamed && (options.outputFormat ?? "parquet") !== "parquet")
    throw new UsageError(`${misnamed.path} would hold plain text`, "Leave out --output-format, or give another name.");
  const wrapping = options.outputFormat === "parquet" ? /\.(gz|zst|xz|bz2|zip)$/i : /\.parquet\.(gz|zst|xz|bz2|zip)$/i;
  const wrapped = all.find(({ path }) => wrapping.test(path));
  if (wrapped)
    throw new UsageError(
      `${wrapped.path} cannot be written, as Parquet is compressed inside and its readers take nothing around it`,
      "End the name with .parquet.",
    );
  const packed = all.find(({ path }) => /\.(zst|xz|bz2|zip|xlsx)$/i.test(path));
  if (packed)
    throw new UsageError(
      `${packed.path} would hold plain text`,
      "streamop writes CSV, TSV or NDJSON, which a name that ends in .gz compresses, and Parquet.",
    );
  if (options.outName?.hasPort === false) return all;
  return requests.length > 0 || options.outDir !== undefined ? requests : [{ path: STANDARD_STREAM }];
}

/** Without `{port}`, it is for all ports. */
function templatedRequest({ outDir = "", outName }: Plan["options"], port: string | undefined): OutputRequest {
  const template = outName as NameTemplate;
  const pathAt = (wallTime?: string) => join(outDir, fillTemplate(template, fileNameOf(port ?? ""), wallTime));
  return {
    port,
    isInFolder: true,
    ...(template.seconds ? { path: join(outDir, template.text), pathAt } : { path: pathAt() }),
  };
}

export function writesParquet(plan: Plan): boolean {
  return (
    plan.options.outputFormat === "parquet" ||
    [...requestsOf(plan).map(({ path }) => path), plan.options.outName?.text ?? ""].some(
      (path) => formatOfPath(path) === "parquet",
    )
  );
}

/** Ends the content of a file that is named by time, and so may be moved away. */
export const BY_TIME = ", by time";

export function contentOf({ pathAt, port }: OutputRequest): string {
  return (port === undefined ? "all ports" : `port ${port}`) + (pathAt ? BY_TIME : "");
}

/** Somewhere that output goes: all ports, or the one that `port` names. */
export interface Destination extends OutputRequest {
  format: SinkFormat;
}

export interface Destinations {
  named: Destination[];
  /** The destination under `--out-dir` of an output that has no other of its own. */
  inFolder: ((name: string) => Destination) | undefined;
  isAnyFlat: boolean;
  areAllFlat: boolean;
}

export function destinationsOf(plan: Plan, profiles: readonly Profile[]): Destinations {
  const {
    layout,
    outDir,
    outName,
    outputDecimal: decimal,
    outputDelimiter: delimiter,
    outputFormat,
    spreadsheet,
  } = plan.options;
  const hasMarks = (delimiter ?? decimal) !== undefined;
  const formatCalled = (name: FormatName): SinkFormat => {
    const plain: SinkFormat = SINK_FORMATS[name];
    return (hasMarks && plain.withMarks?.({ delimiter, decimal })) || plain;
  };
  const usual = outputFormat ?? inputFormatOf(plan, profiles);
  const named = requestsOf(plan).map((request) => ({
    ...request,
    format: formatCalled(outputFormat ?? formatOfPath(request.path) ?? usual),
  }));
  const format = formatCalled(outputFormat ?? formatOfPath(outName?.text ?? "") ?? usual);
  const formats = [...named.map((one) => one.format), ...(outDir === undefined ? [] : [format])];
  const isAnyText = formats.some((one) => one.withMarks !== undefined);
  const isAnyFlat = formats.some((one) => one.isFlat);
  refuseFirst([
    [
      layout && named.every(({ port }) => port !== undefined),
      "--layout cannot apply where each port has a stream of its own",
      "Add -o FILE for all ports, or leave it out.",
    ],
    [spreadsheet && !isAnyFlat, "--spreadsheet applies only to tables", "Add --output-format csv."],
    [spreadsheet && !isAnyText, "--spreadsheet cannot apply to Parquet", "Leave it out."],
    [
      hasMarks && !isAnyText,
      `--output-${delimiter ? "delimiter" : "decimal"} applies only to CSV and TSV`,
      "Add --output-format csv.",
    ],
  ]);
  const inFolder = (name: string) =>
    outName
      ? { ...templatedRequest(plan.options, name), format }
      : { port: name, path: join(outDir as string, fileNameOf(name) + format.extensions[0]), format };
  return {
    named,
    isAnyFlat,
    areAllFlat: formats.every((one) => one.isFlat),
    inFolder: outDir === undefined || outName?.hasPort === false ? undefined : inFolder,
  };
}

/** Of the first input that has anything in it, or else by what was stated or by its name. */
function inputFormatOf({ inputs, options }: Plan, profiles: readonly Profile[]): FormatName {
  const dialect = profiles.find(({ sample }) => sample)?.dialect;
  if (dialect) return formatOf(dialect);
  const named = formatOfPath(inputs[0].files[0].replace(/\.(gz|zst)$/, ""));
  return options.inputFormat.common ?? (named === "parquet" ? "csv" : named) ?? "ndjson";
}

/** Whatever the data calls a port, its file stays inside the folder. */
export function fileNameOf(name: string): string {
  const encode = (character: string) => Buffer.from(character).toString("hex").toUpperCase().replace(/../g, "%$&");
  return name.replace(/^\.|[^\p{L}\p{M}\p{Nd} _.-]/gu, encode);
}
