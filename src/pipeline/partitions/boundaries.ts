// Chooses where partitions end: at the start of a record, and in all inputs at about one time.
import { type Instant, signOf } from "../../core/time/instant.js";
import type { Dialect } from "../../formats/dialect.js";
import type { Input } from "../../inputs/input.js";
import type { Boundary } from "../../io/boundaries.js";
import type { Engine } from "../engine.js";
import type { StepContext } from "../step-context.js";
import { type FoundRecord, RecordFinder } from "./records.js";

/** Times so close in the file count as found. */
const NEAR_BYTES = 128;

export class BoundaryFinder {
  /** For each input, that of the file which it was last asked about. */
  private readonly finders: (RecordFinder | undefined)[] = [];

  constructor(
    private readonly context: StepContext,
    private readonly engine: Engine,
  ) {}

  /** About so many bytes after `from`, and no further than the end of any input's file. Nothing if there is no telling. */
  next(from: readonly Boundary[], bytes: number): Boundary[] | undefined {
    const { inputs } = this.context;
    const open = inputs.filter(({ index, locations }) => from[index].file < locations.length);
    const total = open.reduce((sum, { index, locations }) => sum + locations[from[index].file].size, 0);
    const reaches = open.map((input) => {
      const { file, offset } = from[input.index];
      const finder = this.finderOf(input, file);
      const end = offset + Math.ceil(bytes * Math.max(finder.location.size / total, 0.5 / open.length));
      const { size } = finder.location;
      const record = end < size ? finder.recordAt(end) : undefined;
      // To find no record so near the end only means that the last one is long.
      return { input: input.index, finder, isNearEnd: end + (end - offset) / 4 >= size, record };
    });
    if (open.length === 0 || reaches.some(({ isNearEnd, record }) => !isNearEnd && !record)) return undefined;
    const first = reaches
      .flatMap(({ record }) => record ?? [])
      .sort((one, other) => one.time.compare(other.time))
      .at(0);
    const boundaries = [...from];
    for (const { finder, input, record } of reaches) {
      const { file, offset } = from[input];
      const end = first && (record === first ? first.start : endPast(finder, first.time, offset, record));
      boundaries[input] =
        end === undefined || end >= finder.location.size ? { file: file + 1, offset: 0 } : { file, offset: end };
    }
    return boundaries;
  }

  close(): void {
    for (const finder of this.finders.splice(0)) finder?.close();
  }

  private finderOf(input: Input, file: number): RecordFinder {
    const { context, engine, finders } = this;
    const known = finders[input.index];
    if (known?.location === input.locations[file]) return known;
    known?.close();
    finders[input.index] = undefined;
    const timing = context.inputs.length > 1 ? engine.timingAhead(input) : undefined;
    return (finders[input.index] = new RecordFinder(
      engine.store.arena,
      input,
      input.locations[file],
      input.profile?.dialect as Dialect,
      timing,
    ));
  }
}

/**
 * Where a record ends that is later than this time, and is among the first that are. With it read, no earlier result waits for
 * this input. Nothing if the file has none.
 */
function endPast(
  finder: RecordFinder,
  time: Instant,
  from: number,
  later: FoundRecord | undefined,
): number | undefined {
  let low = finder.recordAt(from);
  if (!low) return undefined;
  if (low.time.compare(time) > 0) return low.end;
  let high = later;
  for (let top = later?.start ?? finder.location.size, step = 0; top - low.end > (high ? NEAR_BYTES : 0); step++) {
    const share = high && step % 3 < 2 ? distance(low.time, time) / distance(low.time, high.time) : 0.5;
    // Aiming a little to either side in turn closes in from both.
    const aim: number = low.start + (top - low.start) * (share || 0) + (step % 3 === 0 ? -NEAR_BYTES : NEAR_BYTES) / 2;
    const at = Math.min(Math.max(Math.floor(aim), low.end), top - 1);
    const found = finder.recordAt(at);
    if (found && found.start < top && found.time.compare(time) <= 0) low = found;
    else {
      top = at;
      if (found && found.time.compare(time) > 0) high = found;
    }
  }
  return high?.end;
}

function distance(from: Instant, to: Instant): number {
  return signOf(to.high - from.high, to.low - from.low);
}
