// Each package costs 10 to 20 ms to load, and most runs need none of these, so they are loaded when first used.
import type * as Crypto from "node:crypto";
import { createRequire } from "node:module";
import type * as Net from "node:net";
import type * as Tty from "node:tty";
import type * as V8 from "node:v8";
import type * as WorkerThreads from "node:worker_threads";
import type * as Zlib from "node:zlib";
import type * as Commander from "commander";
import type * as CsvParse from "csv-parse/sync";
import type * as CsvStringify from "csv-stringify/sync";
import type * as ParquetBytes from "hyparquet-writer/src/bytewriter.js";
import type * as ParquetPages from "hyparquet-writer/src/datapage.js";
import type * as ParquetFooter from "hyparquet-writer/src/metadata.js";
import type * as ParquetBounds from "hyparquet-writer/src/unconvert.js";
import type * as ParquetConstants from "hyparquet/src/constants.js";
import type * as ParquetDelta from "hyparquet/src/delta.js";
import type * as ParquetMetadata from "hyparquet/src/metadata.js";
import type * as Thrift from "hyparquet/src/thrift.js";
import type * as Snappy from "hysnappy";
import type * as Saxes from "saxes";
import type * as TemporalPolyfill from "temporal-polyfill";

interface Packages {
  commander: typeof Commander;
  "csv-parse/sync": typeof CsvParse;
  "csv-stringify/sync": typeof CsvStringify;
  "hyparquet-writer/src/bytewriter.js": typeof ParquetBytes;
  "hyparquet-writer/src/datapage.js": typeof ParquetPages;
  "hyparquet-writer/src/metadata.js": typeof ParquetFooter;
  "hyparquet-writer/src/unconvert.js": typeof ParquetBounds;
  "hyparquet/src/constants.js": typeof ParquetConstants;
  "hyparquet/src/delta.js": typeof ParquetDelta;
  "hyparquet/src/metadata.js": typeof ParquetMetadata;
  "hyparquet/src/thrift.js": typeof Thrift;
  hysnappy: typeof Snappy;
  saxes: typeof Saxes;
  "seek-bzip": { decode(packed: Buffer, size: number): Buffer };
  "temporal-polyfill": typeof TemporalPolyfill;
  "node:crypto": typeof Crypto;
  "node:net": typeof Net;
  "node:tty": typeof Tty;
  "node:v8": typeof V8;
  "node:worker_threads": typeof WorkerThreads;
  "node:zlib": typeof Zlib;
}

const require = createRequire(import.meta.url);
const loaded: Partial<Packages> = {};

export function lazy<Name extends keyof Packages>(name: Name): Packages[Name] {
  return (loaded[name] ??= require(name) as Packages[Name]);
}
