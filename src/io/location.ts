// What a path leads to.
import {
  type BigIntStats,
  existsSync,
  fstatSync,
  lstatSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Problem } from "../core/problem.js";
import { remembered } from "../core/remembered.js";
import { attempt, codeOf } from "./failure.js";

/** In place of a path: standard input or output. */
export const STANDARD_STREAM = "-";

export interface Location {
  path: string;
  /** What messages call it. */
  label: string;
  kind: "regular" | "pipe" | "device" | "absent";
  /** Set if it is open already, as standard input is. */
  descriptor?: number;
  size: number;
  /** The same for two paths to one file. */
  identity: string;
  /** It was put in order with others, so no other file may be read in its name. */
  isPinned?: boolean;
  /** Of a recording: what follows the colon in `FILE:PART`, and once it is open, the part's text. */
  part?: string | undefined;
  decode?: () => AsyncGenerator<Decoded>;
}

/** Whether it is a file that can be made, or replaced whole, by its path. */
export function isReplaceable({ descriptor, kind }: Location): boolean {
  return descriptor === undefined && (kind === "regular" || kind === "absent");
}

/** Some text, or in place of one of its lines, why that row could not be decoded. */
export type Decoded = Buffer | RowFault;

export interface RowFault extends Problem {
  row: number;
}

/** `FILE:PART`, if that is what it is. The path of a file that is there is never split. */
export function splitPart(text: string): [path: string, part?: string] {
  for (let at = existsSync(text) ? -1 : text.lastIndexOf(":"); at > 0; at = text.lastIndexOf(":", at - 1)) {
    const path = text.slice(0, at);
    if (path === STANDARD_STREAM || (existsSync(path) && !statSync(path).isDirectory()))
      return [path, text.slice(at + 1)];
  }
  return [text];
}

const MOST_LINKS = 40;

export function inputLocation(file: string): Location {
  const [path, part] = splitPart(file);
  const label = path === STANDARD_STREAM ? "stdin" : path;
  return attempt(`read ${label}`, () => {
    const descriptor = descriptorOf(path, 0);
    const location = locationOf(
      path,
      label,
      descriptor,
      descriptor === undefined ? statSync(path, { bigint: true }) : undefined,
    );
    return location.kind === "regular" && descriptor !== undefined && !isAtStart(descriptor)
      ? { ...location, part, kind: "device" }
      : { ...location, part };
  });
}

/** `folders` remembers real paths, for a run that makes very many files in one folder. */
export function outputLocation(path: string, folders = new Map<string, string>()): Location {
  const label = path === STANDARD_STREAM ? "standard output" : path;
  return attempt(`write ${label}`, () => {
    if (path.endsWith("/")) throw folderError();
    const descriptor = descriptorOf(path, 1);
    if (descriptor === undefined && !path.includes("..") && !lstatSync(path, { throwIfNoEntry: false })) {
      const folder = dirname(resolve(path));
      const identity = join(
        remembered(folders, folder, () => realPathOf(folder)),
        basename(path),
      );
      return { path, label, kind: "absent", size: 0, identity };
    }
    const stats = descriptor === undefined ? statSync(path, { bigint: true, throwIfNoEntry: false }) : undefined;
    if (stats || descriptor !== undefined) return locationOf(path, label, descriptor, stats);
    return { path, label, kind: "absent", size: 0, identity: realPathOf(path) };
  });
}

/** Follows symbolic links, also to a file or a folder that is not there yet. */
export function realPathOf(path: string, links = 0): string {
  try {
    return realpathSync(path);
  } catch (error) {
    if (codeOf(error) !== "ENOENT" || links > MOST_LINKS) throw error;
  }
  const folder = realPathOf(dirname(resolve(path)));
  try {
    return realPathOf(resolve(folder, readlinkSync(path)), links + 1);
  } catch {
    return join(folder, basename(path));
  }
}

/** Opening these paths anew fails for sockets, and loses the position in a file. */
function descriptorOf(path: string, standard: number): number | undefined {
  if (path === STANDARD_STREAM) return standard;
  const named = ["/dev/stdin", "/dev/stdout", "/dev/stderr"].indexOf(path);
  const numbered = /^\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(path);
  return named >= 0 ? named : numbered ? Number(numbered[1]) : undefined;
}

function locationOf(
  path: string,
  label: string,
  descriptor: number | undefined,
  known: BigIntStats | undefined,
): Location {
  const stats = known ?? fstatSync(descriptor as number, { bigint: true });
  if (stats.isDirectory()) throw folderError();
  const kind = stats.isFile() ? "regular" : stats.isFIFO() || stats.isSocket() ? "pipe" : "device";
  return { path, label, kind, descriptor, size: Number(stats.size), identity: identityOf(stats) };
}

export function identityOf({ dev, ino }: BigIntStats): string {
  return `${dev}:${ino}`;
}

function folderError(): Error {
  return Object.assign(new Error(), { code: "EISDIR" });
}

/** Node cannot ask a descriptor for its position. Where the system does not tell either, the file is read as a stream. */
function isAtStart(descriptor: number): boolean {
  try {
    return /^pos:\s*0$/m.test(readFileSync(`/proc/self/fdinfo/${descriptor}`, "latin1"));
  } catch {
    return false;
  }
}
