// An engine that stands at a boundary, as plain JSON: all that its later results depend on, and apart from that its counts.
import type { SavedLedger } from "../../core/messages/ledger.js";
import type { SchemaSpec } from "../../core/rows/schema.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import type { InputCounts } from "../../inputs/accounts.js";
import type { ReaderAtBoundary } from "../../inputs/reader.js";
import type { Boundary } from "../../io/boundaries.js";
import type { SavedColumns } from "../../outputs/output-ports.js";
import type { Engine } from "../engine.js";
import { loadRows, RowSaver, type SavedRow } from "../state/rows.js";

export interface StateAtBoundary {
  /** Nothing for an input that has ended. */
  readers: (ReaderAtBoundary | null)[];
  names: string[];
  columns: SavedColumns;
  schemas: SchemaSpec[];
  rows: SavedRow[];
  operator: unknown;
  retained: unknown;
}

export interface Counts {
  inputs: InputCounts[];
  ports: SavedLedger[];
  outputs: number[];
  tally: number;
}

/** A state with more costs more to pass around than a partition gains. */
const MOST_ROWS = 2000;
const MOST_RETAINED_BYTES = 1 << 17;
/** A thread cannot know how many lines come before its partition, so it counts each input's from a multiple of this. */
const LINE_BASE = 2 ** 40;

export function firstLineOf(input: number): number {
  return (input + 1) * LINE_BASE;
}

/** Nothing if a reader is within a record, or too much waits. The operator must have no more results to give. */
export function saveAtBoundary(engine: Engine): StateAtBoundary | undefined {
  const readers = engine.readers.map((reader) => (reader.status === "ended" ? null : reader.saveAtBoundary()));
  if (readers.includes(undefined) || engine.store.kept > THRESHOLDS.keptBytesAtBoundary) return undefined;
  const held = saveOperator(engine);
  const { names } = engine.writer.outputs;
  return (
    held && {
      ...held,
      readers: readers as StateAtBoundary["readers"],
      names: [...names],
      columns: engine.writer.outputs.saveColumns(),
    }
  );
}

export function saveOperator(engine: Engine): Omit<StateAtBoundary, "readers" | "names" | "columns"> | undefined {
  const { ledgers } = engine.operator;
  const { retained } = engine.stage;
  const saver = new RowSaver(engine);
  engine.operator.tidy();
  const counts = ledgers.map((ledger) => ledger.take());
  const operator = engine.operator.save(saver.comparably);
  ledgers.forEach((ledger, port) => {
    ledger.add(counts[port]);
  });
  if (saver.size > MOST_ROWS || (retained?.bytes ?? 0) > MOST_RETAINED_BYTES) return undefined;
  return { schemas: saver.listSchemas(), rows: [...saver], operator, retained: retained?.save() };
}

/** The counts stay as they are. With `isGuess`, lines are counted as `firstLineOf` says. */
export function loadAtBoundary(
  engine: Engine,
  state: StateAtBoundary,
  boundaries: readonly Boundary[],
  isGuess = false,
): void {
  const { operator, readers, stage, store, writer } = engine;
  const counts = operator.ledgers.map((ledger) => ledger.take());
  const { kept, fresh } = store;
  writer.outputs.load(state.names, state.columns);
  operator.load(state.operator, loadRows(engine, state.schemas, state.rows));
  // The rows that it held before are still there, for the next collection to free.
  [store.kept, store.fresh] = [kept, Math.max(fresh, store.kept - kept)];
  operator.ledgers.forEach((ledger, port) => {
    ledger.add(counts[port]);
  });
  stage.retained?.load(state.retained);
  state.readers.forEach((saved, input) => {
    const reader = readers[input];
    if (saved)
      reader.loadAtBoundary(
        saved,
        reader.input.locations[boundaries[input].file].label,
        isGuess ? firstLineOf(input) : undefined,
      );
    else if (reader.status !== "ended") {
      reader.status = "ended";
      engine.closePortsOf(input);
    }
  });
}

/** As JSON, with the lines that a thread has counted moved by so many for each input. */
export function spellState(state: StateAtBoundary, shifts?: readonly number[]): string {
  const moved = (key: string, value: unknown) =>
    key === "line" && typeof value === "number" && value >= LINE_BASE
      ? value + (shifts as number[])[Math.floor(value / LINE_BASE) - 1]
      : value;
  return JSON.stringify(state, shifts && moved);
}

/** Leaves the engine's at zero. */
export function takeCounts({ accounts, operator, stage: { tally }, writer }: Engine): Counts {
  const counts = {
    inputs: accounts.map((input) => input.take()),
    ports: operator.ledgers.map((ledger) => ledger.take()),
    outputs: [...writer.counts],
    tally: tally?.count ?? 0,
  };
  writer.counts.fill(0);
  if (tally) tally.count = 0;
  return counts;
}

export function addCounts(
  { accounts, operator, stage, writer }: Engine,
  { inputs, outputs, ports, tally }: Counts,
): void {
  accounts.forEach((input, index) => {
    input.add(inputs[index]);
  });
  operator.ledgers.forEach((ledger, port) => {
    ledger.add(ports[port]);
  });
  outputs.forEach((count, output) => (writer.counts[output] = (writer.counts.at(output) ?? 0) + count));
  if (stage.tally) stage.tally.count += tally;
}
