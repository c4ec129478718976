// All that one step of a run needs to go on, as plain JSON.
import type { Operator } from "../../core/messages/operator.js";
import type { SchemaSpec } from "../../core/rows/schema.js";
import type { InputCounts } from "../../inputs/accounts.js";
import type { Profile } from "../../inputs/probe.js";
import type { SavedReader } from "../../inputs/reader.js";
import type { SavedTiming } from "../../inputs/time/timing.js";
import type { SavedWriter } from "../../outputs/writer.js";
import { loadRows, type RowHolder, RowSaver, type SavedRow } from "./rows.js";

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
  schemas: SchemaSpec[];
  /** It names rows by their number, from 1. */
  operator: unknown;
}

export interface SavedStep {
  snapshot: Snapshot;
  rows: Iterable<SavedRow>;
}

interface Holder extends RowHolder {
  operator: Operator;
}

/** The rows are spelt only as they are written, so that must happen before the run goes on. */
export function saveStep(holder: Holder, stages: Pick<Snapshot, "inputs" | "writer">): SavedStep {
  const rows = new RowSaver(holder);
  const operator = holder.operator.save(rows.numberOf);
  return { snapshot: { ...stages, schemas: rows.specs, operator }, rows };
}

export function loadOperator(holder: Holder, { snapshot, rows }: SavedStep): void {
  holder.operator.load(snapshot.operator, loadRows(holder, snapshot.schemas, rows));
}
