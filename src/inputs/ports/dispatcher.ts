import type { Operator } from "../../core/messages/operator.js";
import type { Problem } from "../../core/problem.js";
import { CellCache } from "../../core/rows/cell-cache.js";
import type { Codec } from "../../core/rows/codec.js";
import { NO_CELL } from "../../core/rows/fields.js";
import type { Schema } from "../../core/rows/schema.js";
import type { RowStore } from "../../core/rows/store.js";
import { Truth } from "../../core/rows/values.js";
import { Instant } from "../../core/time/instant.js";
import { list, printable, quoted } from "../../core/words.js";
import { BulkDispatcher, type Slice } from "./bulk-dispatcher.js";
import type { Keys } from "./keys.js";
import type { CompiledBinding, CompiledBindings, PortMapper } from "./mapper.js";
import { IGNORED_TAG, UNKNOWN_TAG } from "./mapping.js";
import type { Check } from "./type-check.js";

/** Returned for a row that is a message for no port. */
export const NO_PORT: Problem = { cause: "the row is for no port" };

export interface DispatcherParts {
  store: RowStore;
  mapper: PortMapper;
  operator: Operator;
  keys: Keys | undefined;
  /** For each port, a shift beyond the one that its whole input has had. */
  shifts: (Instant | undefined)[] | undefined;
  /** Whether the operator may stop the run at a message, so that ports must be fed strictly in the order of the rows. */
  mayRefuse: boolean;
  /** Whether a row with all its controls is data even if its other cells are empty. */
  keepsEmptyData: boolean;
  /** What else a port requires of its messages. */
  checksFor(port: number, schema: Schema): Check[];
}

/** Checks each row, and offers its messages to their ports: all of them, or none. */
export class Dispatcher {
  private readonly mapper: PortMapper;
  private readonly operator: Operator;
  private readonly tags: CellCache<number> | undefined;
  private readonly bulk: BulkDispatcher | undefined;
  private readonly fed: Int32Array;
  private readonly time = new Instant();

  constructor(private readonly parts: DispatcherParts) {
    const { mapping } = (this.mapper = parts.mapper);
    this.operator = parts.operator;
    this.fed = new Int32Array(mapping.ports.length * 2);
    if (mapping.way === "tagged") {
      this.tags = new CellCache(
        parts.store.arena,
        (row, cell, codec) => mapping.portOfTag?.(codec.textOf(row, cell)) ?? UNKNOWN_TAG,
      );
    }
    if (!parts.shifts && !parts.mayRefuse)
      this.bulk = new BulkDispatcher(parts.mapper, parts.operator, parts.keys, this.tags, parts.store.schemas);
  }

  acceptSlice(slice: Slice): number {
    return this.bulk?.accept(slice) ?? slice.from;
  }

  accept(row: number): Problem | undefined {
    const bound = this.mapper.of(row);
    if (this.tags) return this.acceptTagged(row, bound, this.tags);
    if (bound.problem) return bound.problem;
    const { targets } = bound;
    return targets.length === 1 && targets[0].presence.length === 0
      ? this.acceptWhole(row, bound, targets[0])
      : this.acceptCells(row, bound);
  }

  isUnwanted(row: number): boolean {
    if (!this.tags) return false;
    const { codec, tagCell } = this.mapper.of(row);
    return tagCell !== NO_CELL && this.tags.get(row, tagCell, codec) === IGNORED_TAG;
  }

  /** The port of a row in a tagged input. */
  readonly streamsOf = (row: number): string[] => {
    const { codec, tagCell } = this.mapper.of(row);
    return [tagCell === NO_CELL ? "" : String(this.tags?.get(row, tagCell, codec))];
  };

  private acceptTagged(row: number, bound: CompiledBindings, tags: CellCache<number>): Problem | undefined {
    if (bound.tagCell === NO_CELL) return bound.problem;
    const port = tags.get(row, bound.tagCell, bound.codec);
    if (port < 0) return port === IGNORED_TAG ? NO_PORT : this.unknownPort(bound.codec.textOf(row, bound.tagCell));
    const target = bound.targets[port];
    if (target.controlCell !== NO_CELL && this.mapper.truthOf(row, target, bound.codec) > Truth.TRUE)
      return this.notBoolean(row, target);
    return bound.problem ?? this.acceptWhole(row, bound, target);
  }

  private acceptWhole(row: number, bound: CompiledBindings, target: CompiledBinding): Problem | undefined {
    const problem = target.isUnchecked ? undefined : this.check(row, bound, target);
    if (problem) return problem;
    this.parts.keys?.assign(row, bound.keyCells, bound.codec);
    this.offer(target.port, row);
    return undefined;
  }

  private acceptCells(row: number, bound: CompiledBindings): Problem | undefined {
    const { fed, mapper } = this;
    const { codec, targets, strays } = bound;
    let count = 0;
    for (let index = 0; index < strays.length; index++)
      if (!codec.isEmpty(row, strays[index].cell)) return strays[index].problem;
    // Backwards, so that the controls are counted by the time the data comes.
    for (let index = targets.length - 1; index >= 0; index--) {
      const target = targets[index];
      if (target.controlCell !== NO_CELL) {
        const truth = mapper.truthOf(row, target, codec);
        if (truth === Truth.OTHER) return this.notBoolean(row, target);
        if (truth === Truth.EMPTY) continue;
      } else {
        if (!hasAny(row, target.presence, codec) && !(this.parts.keepsEmptyData && count === bound.byPort.length - 1))
          continue;
        const problem = target.isUnchecked ? undefined : this.check(row, bound, target);
        if (problem) return problem;
      }
      fed[count++] = target.port;
    }
    if (count === 0) return NO_PORT;
    this.parts.keys?.assign(row, bound.keyCells, codec);
    while (count > 0) this.offer(fed[--count], row);
    return undefined;
  }

  private offer(port: number, row: number): void {
    const shift = this.parts.shifts?.[port];
    const message = shift ? this.parts.store.copy(row) : row;
    if (shift) this.time.load(this.mapper.arena.times, row).add(shift).store(this.mapper.arena.times, message);
    this.operator.offer(port, message);
  }

  private check(row: number, bound: CompiledBindings, target: CompiledBinding): Problem | undefined {
    if (!target.checks) {
      const { schema, targets } = bound;
      const typeCheck = this.mapper.typeCheckOf(target, schema);
      // A row that is refused must not be the one that fixes the columns.
      const problem = typeCheck?.(row);
      if (problem) return problem;
      target.checks = [...(typeCheck ? [typeCheck] : []), ...this.parts.checksFor(target.port, schema)];
      target.isUnchecked = target.checks.length === 0;
      const toLookAt = target.presence.length + target.checks.length + bound.controlCells.length;
      if (bound.isPlain && targets.length === 1 && toLookAt === 0)
        bound.signature = `${target.port} ${bound.keyCells.join()}`;
    }
    for (const check of target.checks) {
      const problem = check(row);
      if (problem) return problem;
    }
    return undefined;
  }

  private notBoolean(row: number, { controlCell, element, port }: CompiledBinding): Problem {
    const { outputs, ports } = this.mapper.mapping;
    const found = printable(this.mapper.arena.spellingOf(row, controlCell), 60) || "empty";
    if (element >= 0) return { cause: `the controls must be an array of ${outputs.length} booleans, not ${found}` };
    return {
      cause: `the control ${ports[port].id} is ${found}, which is not a boolean`,
      fix: "A control is true, false, 1 or 0. Pick the controls with --fields, or compare other values with --route.",
    };
  }

  private unknownPort(tag: string): Problem {
    const ids = list(this.mapper.mapping.ports.map(({ id }) => id));
    return {
      cause: `there is no port ${quoted(tag)}`,
      fix: `The ports are ${ids}; --ports gives their number or names.`,
    };
  }
}

function hasAny(row: number, cells: readonly number[], codec: Codec): boolean {
  for (let index = 0; index < cells.length; index++) if (!codec.isEmpty(row, cells[index])) return true;
  return false;
}
