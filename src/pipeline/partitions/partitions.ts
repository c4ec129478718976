// Lets other threads work on partitions of large files that lie ahead of the step's own loop.
//
// A thread guesses the state in which its partition begins, by running an engine over the bytes just before it. When the
// loop comes to that boundary, it compares the guess with its true state. If they are the same, and the thread met nothing to
// warn of, the loop writes the thread's output, adds its counts, loads its last state, and skips the partition. Otherwise it
// reads on. So a wrong guess costs time, and nothing else.
import { THRESHOLDS } from "../../core/thresholds.js";
import type { Reader } from "../../inputs/reader.js";
import { type Boundary, NO_BOUNDARY } from "../../io/boundaries.js";
import { giveBack, lend } from "../../io/buffers.js";
import type { Engine } from "../engine.js";
import type { StepContext } from "../step-context.js";
import { BoundaryFinder } from "./boundaries.js";
import { Costs } from "./costs.js";
import { Sizes } from "./sizes.js";
import { addCounts, loadAtBoundary, saveAtBoundary, spellState, type StateAtBoundary } from "./state.js";
import type { Piece, Reply, Worked } from "./task.js";
import type { Assignment, Threads } from "./threads.js";
import { WarmUp } from "./warm-up.js";

interface Partition {
  from: Boundary[];
  to: Boundary[];
  bytes: number;
  assignment?: Assignment;
}

/** So many may wait for the main thread, for each other thread. */
const HELD_FOR_THREAD = 3;
const MOST_PAUSE = 64;
/** After this many partitions in a row that could not be taken, the cores are put to other uses. */
const MISSES_TO_YIELD = 6;

export class Partitions {
  private readonly finder: BoundaryFinder;
  /** Where the loop stands, or will stop next. */
  private boundaries: Boundary[];
  /** Those after that. */
  private readonly planned: Partition[] = [];
  private readonly warmUp = new WarmUp();
  private readonly sizes: Sizes;
  private readonly costs = new Costs();
  /** The state at the end of a partition that has just been taken, which saves working it out again. */
  private takenState: string | undefined;
  private misses = 0;
  /** How often in a row the state could not be saved, or not be guessed. To find that out costs as much as to save it. */
  private unusableStates = 0;
  /** How many boundaries are to pass before a thread is tried again. */
  private pause = 0;

  private constructor(
    private readonly context: StepContext,
    private readonly engine: Engine,
    private readonly threads: Threads,
  ) {
    this.finder = new BoundaryFinder(context, engine);
    this.sizes = new Sizes(
      context.inputs.map(({ locations }) => locations),
      threads.count + 1,
    );
    this.boundaries = context.inputs.map(() => ({ file: 0, offset: 0 }));
    context.resources.onClose(() => {
      this.finder.close();
    });
  }

  /** Before any input is read. Nothing if the inputs have turned out to be of a kind that cannot be partitioned. */
  static begin(context: StepContext, engine: Engine, threads: Threads, isHandedOn: boolean): Partitions | undefined {
    const { inputs, plan } = context;
    // The day of a time of day, or the turn of a counter, is known only from all the rows before it.
    const suits = ({ ingester, input }: Reader) =>
      input.profile?.dialect && !ingester.sorter && !ingester.timing.hasCycle;
    const partitions = new Partitions(context, engine, threads);
    if (!engine.writer.canAppend || !engine.readers.every(suits)) {
      partitions.end();
      return undefined;
    }
    const { command, files, raw } = plan;
    threads.setUp({
      command: command.name,
      files,
      raw,
      profiles: engine.initialProfiles,
      isHandedOn,
      locations: inputs.map(({ locations }) => locations),
    });
    partitions.readOn(partitions.plan());
    return partitions;
  }

  /** Once no input can be read further, deals with the next partition. Returns false if none is at a boundary. */
  async passBoundary(hasFailed: boolean): Promise<boolean> {
    const { context, engine, planned, threads } = this;
    if (context.isInterrupted || !engine.readers.some(({ status }) => status === "boundary")) return false;
    if (hasFailed) {
      this.end();
      return true;
    }
    this.costs.end();
    while (THRESHOLDS.threadHeadStart > 0 && !threads.areReady) await context.notifier.wait();
    const isAtBoundary = engine.readers.every(({ status }) => status !== "open");
    const state = isAtBoundary && (planned.length > 0 || this.pause === 0) ? this.trueState() : undefined;
    this.takenState = undefined;
    if (state) this.warmUp.noteWindows(bytesInWindows(engine));
    if (this.pause > 0) this.pause--;
    else if (state && this.warmUp.isEnough) this.assignMore(state);
    else if (isAtBoundary && planned.length === 0) this.pause = Math.min(this.unusableStates++, MOST_PAUSE);
    const next = planned.shift() ?? this.plan();
    const reply = next?.assignment && (await this.replyTo(next.assignment));
    if (!next || !reply || !this.useReply(next, state, reply)) this.readOn(next);
    return true;
  }

  private trueState(): StateAtBoundary | undefined {
    return this.takenState ? (JSON.parse(this.takenState) as StateAtBoundary) : saveAtBoundary(this.engine);
  }

  /** Returns whether the partition is done. */
  private useReply(partition: Partition, state: StateAtBoundary | undefined, { room, worked }: Reply): boolean {
    this.costs.begin("taken", partition.bytes);
    const isTaken = state !== undefined && worked !== undefined && this.take(partition, state, worked);
    if (room) this.write(room, isTaken ? worked.pieces : []);
    if (isTaken) this.sizes.noteTaken(partition.bytes, bytesIn(worked.pieces));
    else this.sizes.noteMiss();
    this.misses = isTaken ? 0 : this.misses + 1;
    // Those that were given out together tend to fail together.
    const rounds = Math.floor(this.misses / (this.threads.count * HELD_FOR_THREAD));
    this.pause = rounds > 1 ? Math.min(2 ** rounds, MOST_PAUSE) : 0;
    return isTaken;
  }

  private async replyTo(assignment: Assignment): Promise<Reply> {
    while (!assignment.reply) await this.context.notifier.wait();
    return assignment.reply;
  }

  /** The one after all that are planned. */
  private plan(): Partition | undefined {
    const from = this.planned.at(-1)?.to ?? this.boundaries;
    const to = this.finder.next(from, this.sizes.at(from));
    return to && { from, to, bytes: this.sizes.between(from, to) };
  }

  /** Leaves the main thread enough partitions of its own that it need not wait for these. */
  private assignMore(state: StateAtBoundary): void {
    const { boundaries, planned, threads, warmUp } = this;
    this.unusableStates = 0;
    const isInTheseFiles = ({ to }: Partition) => to.every(({ file }, input) => file === boundaries[input].file);
    const findings = this.engine.findings.save();
    const costOfTaking = this.costs.ofTaking;
    while (
      threads.haveRoom &&
      planned.filter(({ assignment }) => assignment).length < threads.count * HELD_FOR_THREAD
    ) {
      const work = planned.reduce((sum, { assignment }) => sum + (assignment ? costOfTaking : 1), costOfTaking);
      const next = planned.every(isInTheseFiles) ? this.plan() : undefined;
      if (!next) return;
      planned.push(next);
      if (work < Math.floor(threads.load) + 1 || !isInTheseFiles(next)) continue;
      next.assignment = threads.assign({
        from: next.from,
        to: next.to,
        known: { state, boundaries },
        findings,
        warmUpBytes: warmUp.bytes,
      });
    }
  }

  /** Goes to the partition's end, if the thread has guessed its start rightly. */
  private take({ from, to }: Partition, state: StateAtBoundary, { counts, end, guess, lines }: Worked): boolean {
    const { engine } = this;
    const shifts = engine.readers.map(({ line }, input) => line - lines[input]);
    // The last warnings may name a port's first time.
    const hasFirstRows = engine.operator.ledgers.some(({ read }, port) => read === 0 && counts.ports[port].read > 0);
    if (hasFirstRows) return false;
    if (spellState(guess, shifts) !== spellState(state)) {
      this.warmUp.noteMiss();
      return false;
    }
    this.takenState = spellState(end, shifts);
    loadAtBoundary(engine, JSON.parse(this.takenState) as StateAtBoundary, to);
    addCounts(engine, counts);
    engine.readers.forEach((reader, input) => {
      reader.bytesRead += to[input].offset - from[input].offset;
      reader.input.stops.skipsTo = to[input].offset;
    });
    this.boundaries = to;
    return true;
  }

  /** With a thread to write, the output stays in its room until that has done so. */
  private write(room: SharedArrayBuffer, pieces: readonly Piece[]): void {
    const { context, engine, threads } = this;
    const onReturn = () => {
      threads.giveBack(room);
    };
    const loan = context.resources.background.isDirect ? undefined : lend(room, onReturn);
    for (const { end, start, stream } of pieces) engine.writer.append(stream, new Uint8Array(room, start, end - start));
    if (loan) giveBack(loan);
    else onReturn();
  }

  /** Has the loop read a partition itself, or else all that is left. */
  private readOn(partition: Partition | undefined): void {
    if (!partition) {
      this.end();
      return;
    }
    const { count } = this.threads;
    this.context.resources.partitionThreads = this.misses < MISSES_TO_YIELD * count ? count : 0;
    this.costs.begin("own", partition.bytes);
    this.moveStops((this.boundaries = partition.to));
  }

  private end(): void {
    this.context.resources.partitionThreads = 0;
    this.moveStops([]);
    void this.threads.close();
  }

  private moveStops(boundaries: readonly Boundary[]): void {
    this.engine.readers.forEach((reader, input) => {
      reader.input.stops.next = boundaries.at(input) ?? NO_BOUNDARY;
      if (reader.status === "boundary") reader.status = "open";
    });
  }
}

/** Going by the rows so far. */
function bytesInWindows({ operator, readers, stage }: Engine): number {
  const rows = stage.retained?.openRows;
  return rows ? (rows * readers[0].bytesRead) / operator.ledgers[0].read : 0;
}

function bytesIn(pieces: readonly Piece[]): number {
  return pieces.reduce((sum, { end, start }) => sum + end - start, 0);
}
