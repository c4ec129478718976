// All that one step of a run needs to go on, as plain JSON.
import type { SchemaSpec } from "../../core/rows/schema.js";
import type { InputCounts } from "../../inputs/accounts.js";
import type { HeldStream } from "../../inputs/input.js";
import type { Profile } from "../../inputs/probe.js";
import type { SavedReader } from "../../inputs/reader.js";
import type { SavedTiming } from "../../inputs/time/timing.js";
import type { SavedWriter } from "../../outputs/writer.js";
import type { Engine } from "../engine.js";
import { RowSaver, type SavedRow } from "./rows.js";

export interface SavedInput extends SavedTiming {
  /** As it was when the run began, which made the clock, and as it is now. */
  initialProfile: Profile;
  profile: Profile;
  reader: SavedReader;
  counts: InputCounts;
}

export interface Snapshot {
  inputs: SavedInput[];
  writer: SavedWriter;
  /** How many bytes it has written for the next step. */
  handedOn?: number;
  schemas: SchemaSpec[];
  /** It names rows by their number, from 1. */
  operator: unknown;
  retained?: unknown;
}

export interface SavedStep {
  /** For each input, what was taken from pipes or from the step before, and not yet read. */
  held: HeldStream[][];
  /** For each port, its newest time if that may be wild. */
  leaps?: (string | null)[];
  /** Absent until every input has shown its first row. */
  snapshot?: Snapshot;
  rows?: Iterable<SavedRow>;
}

/** The rows are spelt only as they are written, so that must happen before the run goes on. */
export function saveEngine(
  engine: Engine,
  handedOn: number | undefined,
): Required<Pick<SavedStep, "snapshot" | "rows">> {
  const rows = new RowSaver(engine);
  const operator = engine.operator.save(rows.lazily);
  const inputs = engine.readers.map((reader, index) => ({
    initialProfile: engine.initialProfiles[index],
    profile: reader.input.profile as Profile,
    reader: reader.save(),
    counts: reader.ingester.accounts.save(),
    ...reader.ingester.timing.save(),
  }));
  const retained = engine.stage.retained?.save();
  return {
    snapshot: { inputs, writer: engine.writer.save(), handedOn, schemas: rows.listSchemas(), operator, retained },
    rows,
  };
}
