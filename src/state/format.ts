// The state file's envelope. `docs/live.md` describes the format; a change to what it holds needs a new version, and a
// migration here from every older one.
import { StateError } from "../errors.js";
import type { HeldStream } from "../read/input.js";
import { hashOf } from "../read/trail.js";
import type { Snapshot } from "./snapshot.js";

const FORMAT = "streamop-state";
export const VERSION = 1;

export interface State {
  /** The options that every run on this state must share. */
  configuration: Record<string, string>;
  /** The output files, by their real paths. */
  files: Record<string, { length: number; content: string }>;
  /** For each input, what was taken from pipes and not yet read. */
  held: HeldStream[][];
  /** Absent until every input has shown its first row. */
  run?: Snapshot;
}

export function formatState(state: State): string {
  const body = JSON.stringify(state);
  return `{"format":"${FORMAT}","version":${VERSION},"checksum":"${hashOf(body)}","state":${body}}\n`;
}

export function parseState(text: string, label: string): State {
  const damaged = (cause: string) =>
    new StateError(
      `${label} is damaged or is not a state file: ${cause}`,
      "Restore it from a backup, or remove it and its outputs to start afresh.",
    );
  let envelope: { format?: unknown; version?: unknown; checksum?: unknown; state?: State } | null;
  try {
    envelope = JSON.parse(text) as typeof envelope;
  } catch {
    throw damaged("it is not whole JSON");
  }
  if (envelope?.format !== FORMAT || typeof envelope.version !== "number") throw damaged("it has no format version");
  if (envelope.version > VERSION) {
    throw new StateError(
      `${label} has format version ${envelope.version}, which is newer than this streamop's ${VERSION}`,
      "Upgrade streamop.",
    );
  }
  if (envelope.version !== VERSION) throw damaged(`there is no format version ${envelope.version}`);
  if (!envelope.state || hashOf(JSON.stringify(envelope.state)) !== envelope.checksum)
    throw damaged("its checksum does not match");
  return envelope.state;
}
