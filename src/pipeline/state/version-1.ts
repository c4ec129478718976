// The migration from format version 1, which was one line of JSON and had one step.
import { renameKeys } from "../../core/rename-keys.js";
import { hashOf } from "../../inputs/fingerprint.js";
import type { State } from "./format.js";
import type { SavedRow } from "./rows.js";
import type { Snapshot } from "./snapshot.js";

interface StateV1 extends Pick<State, "configuration" | "files"> {
  held: { label: string; bytes: string; isCut?: true }[][];
  run?: Snapshot & { rows: SavedRow[] };
}

export interface EnvelopeV1 {
  checksum?: unknown;
  state?: StateV1;
}

const NEW_NAMES = {
  decoder: "source",
  fates: "pending",
  founding: "initialProfile",
  lanes: "cursors",
  marks: "bookmarks",
  pace: "outputTimes",
  shape: "schema",
  shapes: "schemas",
};

/** A multiple of four, so that each piece is base64 by itself. */
const PIECE_LENGTH = 1 << 16;

export function isIntactV1(envelope: EnvelopeV1): envelope is Required<EnvelopeV1> {
  return envelope.state !== undefined && hashOf(JSON.stringify(envelope.state)) === envelope.checksum;
}

export function migrateV1({ configuration, files, held, run }: StateV1): State {
  const { rows, ...snapshot } = renameKeys(run ?? {}, NEW_NAMES) as Required<StateV1>["run"];
  const streams = held.map((own) => own.map(({ bytes, ...stream }) => ({ ...stream, chunks: inPieces(bytes) })));
  return { configuration, files, steps: [{ held: streams, ...(run && { snapshot, rows }) }] };
}

function inPieces(text: string): Iterable<string> {
  return {
    *[Symbol.iterator]() {
      for (let start = 0; start < text.length; start += PIECE_LENGTH) yield text.slice(start, start + PIECE_LENGTH);
    },
  };
}
