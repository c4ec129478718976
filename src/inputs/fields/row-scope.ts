// Gives expressions the fields of a batch of rows.
import type { Diagnostics } from "../../core/diagnostics.js";
import { UsageError } from "../../core/errors.js";
import { Compiler } from "../../core/expressions/compile.js";
import { Memories, type TimedRows } from "../../core/expressions/memories.js";
import { type FieldNeeds, type Misuse, type Scope, TimeScale } from "../../core/expressions/scope.js";
import { firstPlaces, type Evaluate, type Selection, Tag, Vector } from "../../core/expressions/vector.js";
import type { Findings } from "../../core/findings.js";
import type { Problem } from "../../core/problem.js";
import { remembered } from "../../core/remembered.js";
import { TIME_FIELD } from "../../core/rows/implicit-fields.js";
import type { Memory } from "../../core/rows/memory.js";
import type { RowStore } from "../../core/rows/store.js";
import type { Clock } from "../../core/time/clock.js";
import type { Instant } from "../../core/time/instant.js";
import { didYouMean, list, quoted } from "../../core/words.js";
import type { InputAccounts } from "../accounts.js";
import type { Keys } from "../ports/keys.js";
import type { MappingContext } from "../ports/mapping.js";
import { namesOf } from "../ports/projection.js";
import type { Profile } from "../probe.js";
import { FieldColumn } from "./column.js";
import { FieldDates } from "./dates.js";
import { Operand } from "./operand.js";
import { RowList } from "./row-list.js";
import { RowTime } from "./row-time.js";
import { type FieldSource, sourcesOf } from "./sources.js";

export interface ScopeContext extends MappingContext {
  profiles: readonly Profile[];
  clock: Clock;
  shifts: readonly bigint[];
  store: RowStore;
  keys: Keys | undefined;
  accounts: readonly InputAccounts[];
  diagnostics: Diagnostics;
  findings: Findings;
}

/** A field that an earlier expression has made. */
export interface AddedField {
  readonly vector: Vector;
  readonly isTime: boolean;
}

export class RowScope implements Scope, TimedRows {
  readonly memory: Memory;
  readonly scale: TimeScale;
  readonly rowTime: RowTime;
  readonly memories = new Memories(this);
  readonly compiler = new Compiler(this, this.memories);
  readonly added = new Map<string, AddedField>();
  readonly list: RowList;
  /** By input. */
  readonly operands: readonly Operand[];
  all: Selection = new Int32Array(0);
  private readonly dates: readonly FieldDates[];
  private readonly inputOf = new Map<string, number>();
  /** The names that no first record had, and all that some record has had. */
  private readonly doubtful = new Set<string>();
  private readonly seen: Set<string>;
  private readonly objects: Set<string>;
  private readonly columns = new Map<string, FieldColumn>();
  private readonly timeReaders = new Map<string, Evaluate>();

  /** With `hidesShift`, the time is as it was before `--shift`. */
  constructor(
    private readonly context: ScopeContext,
    { hidesShift = false } = {},
  ) {
    const { clock, plan, profiles, store } = context;
    this.seen = context.findings.about("fields in expressions");
    this.objects = context.findings.about("objects in expressions");
    this.dates = plan.inputs.map((input, index) => new FieldDates(store.arena, input, profiles[index].dateOrder));
    this.memory = store.arena;
    this.list = new RowList(store.arena);
    this.scale = new TimeScale(clock, this.dates[0].read);
    this.operands = this.dates.map(({ read }) => new Operand(store.arena, read));
    this.rowTime = new RowTime(store.schemas, this.scale, this.dates[0], plan.inputs[0], context.shifts[0], hidesShift);
  }

  get keysVersion(): number {
    return this.context.keys?.version ?? 0;
  }

  /** Takes the next batch, in which each row of the first input is followed by one of each other input. */
  hold(set: Int32Array, width = 1): void {
    this.list.hold(set, width);
    if (set.length !== this.all.length * width) this.all = firstPlaces(set.length / width);
    if (this.compiler.faults.size > 0) this.compiler.faults.clear();
  }

  keyAt(index: number): string {
    return this.context.keys?.textOf(this.list.rowAt(index)) ?? "";
  }

  keyNumberAt(index: number): number {
    const { keys, store } = this.context;
    return keys ? store.arena.keyOf(this.list.rowAt(index)) : 0;
  }

  loadTime(index: number, time: Instant): Instant {
    return time.load(this.context.store.arena.times, this.list.rowAt(index));
  }

  isTime(name: string): boolean {
    const { samples } = this.context;
    const added = this.addedField(name);
    if (added) return added.isTime;
    const { isSeen, sources } = sourcesOf(this.context, name);
    if (!isSeen) return name === TIME_FIELD;
    const { timeCells } = samples[0] ?? {};
    return sources[0].input === 0 && timeCells?.length === 1 && timeCells[0] === samples[0]?.cellNamed(sources[0].path);
  }

  field(name: string, { isOnlySought = false, keeps, readsDates }: FieldNeeds): Evaluate {
    const added = this.addedField(name);
    if (added) return () => added.vector;
    const { clock, samples } = this.context;
    const { isSeen, sources } = sourcesOf(this.context, name);
    const isPlainNumber =
      isSeen && this.rowTime.isAsWritten && clock.lead.first?.kind === "number" && !clock.lead.first.lacks;
    if (this.isTime(name) && !isPlainNumber) return this.timeReader(keeps === Tag.UNREAD);
    if (isSeen && this.isPartOfTime(sources[0])) return this.timeReader(keeps === Tag.UNREAD, sources[0].path);
    if (sources.length === 0) {
      const names = [
        ...new Set([...samples.flatMap((sample) => (sample ? namesOf(sample) : [])), ...this.added.keys()]),
      ];
      throw new UsageError(
        `no input has the field ${quoted(name)} that an expression names`,
        `${didYouMean(name, names)}Put text in 'quotes'. The fields are: ${list(names)}.`,
      );
    }
    if (!isSeen) this.doubtful.add(name);
    this.inputOf.set(name, sources[0].input);
    const column = this.columns.get(name) ?? this.columnOf(sources, () => this.seen.add(name));
    this.columns.set(name, column);
    return (rows) => {
      const found = column.read(rows, readsDates);
      if (!isOnlySought && column.isObjectIn(rows)) this.objects.add(name);
      return found;
    };
  }

  columnOf(sources: readonly FieldSource[], onFound?: () => void): FieldColumn {
    const { context, dates, list, operands } = this;
    return new FieldColumn({ store: context.store, list, operands, sources, dates: dates[sources[0].input], onFound });
  }

  /** Why the row at this place is bad, if the expressions have found it so. */
  problemAt(index: number): Problem | undefined {
    const { faults } = this.compiler;
    const cause = faults.size > 0 ? faults.get(index) : undefined;
    return cause === undefined ? cause : { cause, fix: "Compare it with ==, < or > in the expression." };
  }

  warn(name: string, index: number, describe: () => Problem, about: Misuse): boolean {
    // An object has a warning of its own.
    if (this.columns.get(name)?.isObjectAt(index)) return false;
    const { accounts, store } = this.context;
    const input = this.inputOf.get(name) ?? 0;
    const row = this.list.rowAt(index, input);
    const topic = `${about} in ${name}`;
    if (accounts[input].wouldWarnOf(topic, row)) accounts[input].warn(topic, store.schemas.originOf(row), describe());
    return true;
  }

  /** Says which names were never found, or were never one value. */
  review(): void {
    const { accounts, diagnostics } = this.context;
    for (const name of this.all.length > 0 && accounts.every(({ hasNewRows }) => hasNewRows) ? this.doubtful : [])
      if (!this.seen.has(name))
        diagnostics.warn(`no record had the field ${quoted(name)}`, "Check its spelling, and put text in 'quotes'.");
    for (const name of [...this.objects].sort())
      diagnostics.warn(
        `an expression uses ${quoted(name)}, which is an object`,
        `Name a field in it, as in ${name}.FIELD.`,
      );
  }

  /** As among an input's fields, the case of a name matters only where it tells two apart. */
  private addedField(name: string): AddedField | undefined {
    const { added } = this;
    const [sample] = this.context.samples;
    if (added.has(name)) return added.get(name);
    const folded = name.toLowerCase();
    const alike = [...added.keys()].find((other) => other.toLowerCase() === folded);
    return alike === undefined || (sample && namesOf(sample).includes(name)) ? undefined : added.get(alike);
  }

  /** Beside a field for the date, one called `time` keeps its text, but stands for the whole time. */
  private isPartOfTime({ input, path }: FieldSource): boolean {
    const { clock, samples } = this.context;
    if (input > 0 || path.toLowerCase() !== TIME_FIELD || clock.lead.first?.kind === "number") return false;
    return samples[0]?.timeCells.includes(samples[0].cellNamed(path)) === true;
  }

  /** A reader that only picks a few has no use for dates. The others share one reading of each batch. */
  private timeReader(onlyPicks: boolean, name?: string): Evaluate {
    const { list, rowTime } = this;
    return remembered(this.timeReaders, JSON.stringify([onlyPicks, name]), () => {
      const out: Vector = new Vector(this.memory, (index) => {
        out.setValue(index, rowTime.valueOf(list.rowAt(index), name));
      });
      let version = 0;
      return () => {
        if (version === list.version) return out;
        version = list.version;
        if (onlyPicks) out.tags.fill(Tag.UNREAD, 0, list.count);
        else rowTime.readAll(list, out, name);
        return out;
      };
    });
  }
}
