import type { Rename } from "../core/messages/messages.js";
import { MOST_BYTES } from "../core/rows/memory.js";
import { MOST_BATCH_BYTES } from "../core/rows/store.js";
import { THRESHOLDS } from "../core/thresholds.js";
import type { Plan } from "../plan/plan.js";
import type { Engine } from "./engine.js";

/** A collection needs room for the rows and for their copies, so past this much it cannot be put off for long. */
export const MOST_HELD_BYTES = MOST_BYTES * (3 / 8);

const LEAST_SPARE_KEY_BYTES = 1 << 16;

/** How many bytes of rows are read from an input at a time. */
export function budgetOf({ inputs, mostBufferBytes }: Plan): number {
  return Math.ceil(Math.min(MOST_BATCH_BYTES, Math.min(mostBufferBytes / 4, 4 << 20) / inputs.length) / 8) * 8;
}

/** What shared schemas add to rows does not count, or the way in which JSON is kept could end a run. */
export function waitingBytes({ keys, stage, store }: Engine): number {
  return store.kept - store.keptOverhead + (keys?.bytes ?? 0) + (stage.retained?.bytes ?? 0);
}

/** Frees the rows, keys and schemas that the operator no longer needs, if it is time. It must have no results in hand. */
export function collectIfDue(engine: Engine, mostBytes: number): void {
  const { keys, operator, readers, stage, store } = engine;
  const { fresh, kept, schemas } = store;
  const least = THRESHOLDS.bytesBetweenCollections;
  const most = Math.min(mostBytes, MOST_HELD_BYTES);
  const mayBeOverLimit = fresh + waitingBytes(engine) > most && fresh > most / 8;
  // A long backlog is not moved for a few schemas. A row that waits to be sorted has one that no collection would see.
  const retires = schemas.crowded && fresh * 128 >= kept && readers.every(({ ingester }) => !ingester.sorter);
  if (fresh < Math.max(least, kept * (kept < 4 * least ? 4 : 1)) && !mayBeOverLimit && !retires) return;
  const hasRoom = fresh + waitingBytes(engine) <= most / 2;
  operator.tidy(hasRoom);
  const visit = (name: Rename) => operator.save(name);
  if (
    hasRoom ? keys?.isCrowded(THRESHOLDS.spareKeyBytes, stage.retained?.keys) : keys?.isCrowded(LEAST_SPARE_KEY_BYTES)
  )
    keys?.renew((rekey) => {
      collect(engine, retires, rekey);
    });
  else if (kept < least || retires || !store.keepInPlace(visit)) collect(engine, retires);
  if (waitingBytes(engine) > most / 2) store.countOverhead(visit);
}

function collect({ operator, store }: Engine, retires: boolean, rekey?: (row: number) => void): void {
  const used = new Set<number>();
  const onKept = (row: number) => {
    rekey?.(row);
    if (retires) used.add(store.arena.schemaIdOf(row));
  };
  store.collect(
    (move) => {
      operator.load(operator.save(move), (row) => row);
    },
    rekey || retires ? onKept : undefined,
  );
  if (retires) store.schemas.retireAllBut(used);
}
