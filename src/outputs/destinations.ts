// From `-o` and `--out-dir` to the places that output goes, each with its format.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../core/errors.js";
import { didYouMean, list } from "../core/words.js";
import { formatOf } from "../formats/dialect.js";
import { type FormatName, formatOfPath, OUTPUT_FORMATS, type OutputFormat } from "../formats/sinks.js";
import type { Profile } from "../inputs/probe.js";
import type { Outputs } from "../io/outputs.js";
import { STANDARD_STREAM } from "../plan/inputs.js";
import type { Plan } from "../plan/plan.js";
import { type Destination, isPortCalled } from "./writer.js";

export interface Request {
  port?: string;
  path: string;
}

export function requestsOf({ options }: Plan): Request[] {
  const requests = options.output.map((text): Request => {
    const parts = existsSync(text) ? null : /^([^=/]+)=(.+)$/s.exec(text);
    return parts ? { port: parts[1], path: parts[2] } : { path: text };
  });
  const packed = requests.find(({ path }) => /\.(gz|zst|xz|bz2|zip|xlsx|parquet)$/i.test(path));
  if (packed)
    throw new UsageError(
      `${packed.path} would hold plain text`,
      "streamop writes CSV, TSV or NDJSON. To compress it, pipe it to gzip.",
    );
  return requests.length > 0 || options.outDir !== undefined ? requests : [{ path: STANDARD_STREAM }];
}

export function contentOf({ port }: Request): string {
  return port === undefined ? "all ports" : `port ${port}`;
}

/** `names` are the output ports that are known before the run. */
export function destinationsOf(plan: Plan, profiles: readonly Profile[], names: readonly string[], outputs: Outputs) {
  const { layout, outDir, outputFormat, splitBy, spreadsheet } = plan.options;
  const requests = requestsOf(plan);
  const usual = outputFormat ?? inputFormatOf(plan, profiles);
  const formatFor = (path: string) => outputFormat ?? formatOfPath(path) ?? usual;
  const stray = requests.find(
    ({ port }) => port !== undefined && !splitBy && !names.some((_, index) => isPortCalled(port, names, index)),
  )?.port;
  if (stray !== undefined) {
    throw new UsageError(
      `there is no output port "${stray}"`,
      `${didYouMean(stray, names)}They are: ${list(names)}. For a file with = in its name, begin with ./.`,
    );
  }
  if (layout && requests.every(({ port }) => port !== undefined)) {
    throw new UsageError(
      "--layout cannot apply where each port has a stream of its own",
      "Add -o FILE for all ports, or leave it out.",
    );
  }
  const formats = [...requests.map(({ path }) => formatFor(path)), ...(outDir === undefined ? [] : [usual])];
  const writesTables = formats.some(delimiterOf);
  if (spreadsheet && !writesTables) {
    throw new UsageError("--spreadsheet applies only to tables", "Add --output-format csv.");
  }
  const open = (request: Request, format: FormatName): Destination => ({
    port: request.port,
    sink: outputs.add(request.path, contentOf(request)),
    syntax: { delimiter: delimiterOf(format), guardsFormulas: spreadsheet },
  });
  if (outDir !== undefined) outputs.needFolder(outDir);
  const inFolder = (name: string) =>
    open({ port: name, path: join(outDir as string, fileNameOf(name) + OUTPUT_FORMATS[usual].extensions[0]) }, usual);
  return {
    destinations: requests.map((request) => open(request, formatFor(request.path))),
    writesTables,
    directory: outDir === undefined ? undefined : inFolder,
  };
}

function delimiterOf(format: FormatName): string | undefined {
  return (OUTPUT_FORMATS[format] as OutputFormat).delimiter;
}

/** Of the first input that has anything in it, or else by what was stated or by its name. */
function inputFormatOf({ inputs, options }: Plan, profiles: readonly Profile[]): FormatName {
  const dialect = profiles.find(({ sample }) => sample)?.dialect;
  if (dialect) return formatOf(dialect);
  return options.inputFormat.common ?? formatOfPath(inputs[0].files[0].replace(/\.gz$/, "")) ?? "ndjson";
}

/** Whatever the data calls a port, its file stays inside the folder. */
export function fileNameOf(name: string): string {
  const encode = (character: string) => Buffer.from(character).toString("hex").toUpperCase().replace(/../g, "%$&");
  return name.replace(/^\.|[^\p{L}\p{M}\p{Nd} _.-]/gu, encode);
}
