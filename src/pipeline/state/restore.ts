// From a snapshot back to an engine that goes on.
import { continuationOf, recognise, type Resumption } from "../../inputs/fingerprint.js";
import type { Engine } from "../engine.js";
import type { StepContext } from "../step-context.js";
import { loadRows, type SavedRow } from "./rows.js";
import type { Snapshot } from "./snapshot.js";

type Resumptions = (Resumption | undefined)[][];

/** Finds where each file goes on, or nothing if a signal comes first. To be called before any input is read. */
export async function findResumptions(context: StepContext, snapshot: Snapshot): Promise<Resumptions | undefined> {
  // A compressed file must be inflated up to its position, which can take minutes.
  const search = { isOver: false };
  const found = recogniseAll(context, snapshot);
  const end = () => {
    search.isOver = true;
    context.notifier.notify();
  };
  found.then(end, end);
  while (!search.isOver && !context.isInterrupted) await context.notifier.wait();
  return search.isOver ? found : undefined;
}

async function recogniseAll({ inputs }: StepContext, snapshot: Snapshot): Promise<Resumptions> {
  const all = [];
  for (const input of inputs) {
    const { profile, reader } = snapshot.inputs[input.index];
    const resumptions = input.channel
      ? [continuationOf(reader.bookmarks)]
      : await recognise(input.locations, reader.bookmarks);
    input.profile = profile;
    input.positions = resumptions.map((resumption) => resumption?.bookmark.position ?? 0);
    all.push(resumptions);
  }
  return all;
}

export function restoreEngine(
  { diagnostics }: StepContext,
  engine: Engine,
  snapshot: Snapshot,
  rows: Iterable<SavedRow>,
  resumptions: Resumptions,
): void {
  engine.writer.load(snapshot.writer);
  engine.operator.load(snapshot.operator, loadRows(engine, snapshot.schemas, rows));
  engine.stage.retained?.load(snapshot.retained);
  engine.readers.forEach((reader, index) => {
    const saved = snapshot.inputs[index];
    reader.ingester.accounts.load(saved.counts);
    reader.ingester.timing.load(saved);
    for (const file of reader.load(saved.reader, resumptions[index])) {
      const { isControl, name, read } = reader.input.plan;
      const lead = isControl ? `${read.holdsIntervals ? "--during" : "--control"} ${name}` : name;
      diagnostics.warn(
        `${file} was replaced since the last run, so the end of the old file may be unread`,
        `This run goes on without it. After the next rotation, give the rotated file first: ${lead}=OLD ${lead}=${file}`,
      );
    }
  });
}
