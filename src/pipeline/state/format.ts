// The state file's envelope. `docs/live.md` describes the format; a change to what it holds needs a new version, and a
// migration from every older one.
import { readFileSync, statSync } from "node:fs";
import { StateError } from "../../core/errors.js";
import { lazy } from "../../core/lazy.js";
import { blocksOf, type FileRange, formatLongJson, parseLongJson } from "./long-json.js";
import type { SavedStep } from "./snapshot.js";
import { type EnvelopeV1, isIntactV1, migrateV1 } from "./version-1.js";

const FORMAT = "streamop-state";
export const VERSION = 2;

/** How far the runs so far have got. */
export interface SavedProgress {
  /** Empty before the first save. */
  steps: SavedStep[];
}

export interface State extends SavedProgress {
  /** The options that every run on this state must share. */
  configuration: Record<string, string>;
  /** The output files, by their real paths. `start` is what one held before --append took it up. */
  files: Record<string, { length: number; content: string; start?: number }>;
  isMigrated?: true;
}

// With these around its lines the file is one JSON value, in which even the first streamop can find the version.
const OPENING = `{"format":"${FORMAT}","version":${VERSION},"parts":[\n`;
const closingOf = (checksum: string) => `{"checksum":"${checksum}"}]}\n`;
const CLOSING_BYTES = closingOf("0".repeat(64)).length;

/** The text of a state file, a line at a time. */
export function* formatState(state: State): Generator<string> {
  const hash = lazy("node:crypto").createHash("sha256");
  yield OPENING;
  for (const line of formatLongJson(state)) {
    hash.update(line);
    yield line;
  }
  yield closingOf(hash.digest("hex"));
}

/** Checks the whole file. Its rows and held bytes stay there until they are iterated. */
export function readState(path: string, label: string): State {
  const { size } = statSync(path);
  const opening = textOf({ path, start: 0, end: Math.min(size, OPENING.length) });
  checkNotNewer(Number(new RegExp(`^{"format":"${FORMAT}","version":(\\d+)`).exec(opening)?.[1]), label);
  if (opening !== OPENING) return readOlder(path, label);
  const body = { path, start: OPENING.length, end: Math.max(OPENING.length, size - CLOSING_BYTES) };
  const closing = textOf({ path, start: body.end, end: size });
  if (!closing.startsWith('{"checksum":')) throw damaged(label, "it is not whole JSON");
  const hash = lazy("node:crypto").createHash("sha256");
  for (const chunk of blocksOf(body)) hash.update(chunk);
  if (closing !== closingOf(hash.digest("hex"))) throw damaged(label, "its checksum does not match");
  return parseLongJson(body) as State;
}

/** Version 1 was written from one string, so it fits in one. */
function readOlder(path: string, label: string): State {
  let envelope: ({ format?: unknown; version?: unknown } & EnvelopeV1) | null;
  try {
    envelope = JSON.parse(readFileSync(path, "utf8")) as typeof envelope;
  } catch {
    throw damaged(label, "it is not whole JSON");
  }
  if (envelope?.format !== FORMAT || typeof envelope.version !== "number")
    throw damaged(label, "it has no format version");
  checkNotNewer(envelope.version, label);
  if (envelope.version === VERSION) throw damaged(label, "its lines have been changed");
  if (envelope.version !== 1) throw damaged(label, `there is no format version ${envelope.version}`);
  if (!isIntactV1(envelope)) throw damaged(label, "its checksum does not match");
  return { ...migrateV1(envelope.state), isMigrated: true };
}

function checkNotNewer(version: number, label: string): void {
  if (version > VERSION) {
    throw new StateError(
      `${label} has format version ${version}, which is newer than this streamop's ${VERSION}`,
      "Upgrade streamop.",
    );
  }
}

function damaged(label: string, cause: string): StateError {
  return new StateError(
    `${label} is damaged or is not a state file: ${cause}`,
    "Restore it from a backup, or remove it and its outputs to start afresh.",
  );
}

function textOf(range: FileRange): string {
  return Array.from(blocksOf(range), (chunk) => chunk.toString("latin1")).join("");
}
