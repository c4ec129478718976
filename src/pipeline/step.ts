// One step of a run, from its first bytes to its last words.
import { list } from "../core/words.js";
import { StateError, UsageError } from "../core/errors.js";
import type { Waiting } from "../formats/sink.js";
import type { Profile } from "../inputs/probe.js";
import type { Rejects } from "../inputs/rejects.js";
import { Spool } from "../io/spool.js";
import type { OperatorDefinition } from "../operators/definition.js";
import type { Downstream } from "./downstream.js";
import { Engine } from "./engine.js";
import { type Handover, handOver, timeReadingOf } from "./handover.js";
import { Heartbeat } from "./heartbeat.js";
import { Loop, type Watchers } from "./loop.js";
import { exhaustPipes, settleInputs } from "./opening.js";
import { Partitions } from "./partitions/partitions.js";
import { noteGuesses } from "./report/review.js";
import type { Stats } from "./report/stats.js";
import { leapsOf } from "./state/leaps.js";
import { findResumptions, restoreEngine } from "./state/restore.js";
import { type SavedStep, saveEngine } from "./state/snapshot.js";
import type { StepContext } from "./step-context.js";

export interface StepParts {
  context: StepContext;
  definition: OperatorDefinition;
  downstream: Downstream;
  rejects: Rejects | undefined;
  /** The step that reads what this one writes. */
  next: StepContext | undefined;
}

export class Step {
  readonly context: StepContext;
  /** Nothing until every input has shown its first row. */
  engine: Engine | undefined;
  /** The accounts that earlier runs left. */
  before: Stats | undefined;
  /** Whether all its inputs have ended for good. */
  isOver = false;

  constructor(private readonly parts: StepParts) {
    this.context = parts.context;
  }

  /** Goes on from an earlier run. Returns false if a signal comes first. */
  async load({ held, leaps, snapshot, rows = [] }: SavedStep): Promise<boolean> {
    const { context } = this;
    context.leaps = leaps ?? [];
    const resumptions = snapshot ? await findResumptions(context, snapshot) : [];
    if (!resumptions) return false;
    held.forEach((streams, index) => {
      context.inputs[index].restoreHeld(streams);
    });
    if (!snapshot) return true;
    const engine = this.makeEngine(snapshot.inputs.map(({ initialProfile }) => initialProfile));
    restoreEngine(context, engine, snapshot, rows, resumptions);
    if (this.parts.next?.channel) this.parts.next.channel.length = snapshot.handedOn ?? 0;
    this.before = engine.stats();
    this.connect(engine);
    return true;
  }

  /** Refuses a change of --fields that would change what earlier runs have begun. */
  checkNewFields(): void {
    const fix = "Use the same --fields, or another state file and other outputs.";
    const recorded = this.context.inputs.find((input) => input.recorded);
    if (this.engine && recorded)
      throw new StateError(
        `--fields cannot change between runs on ${recorded.plan.name}, which is from ${recorded.recorded?.title}`,
        fix,
      );
    const columns = this.engine?.writer.outputs.outdatedColumns();
    if (columns)
      throw new StateError(
        `--fields would change the columns, which earlier runs have written as ${list(columns)}`,
        fix,
      );
  }

  /** Runs until its inputs end or pause, or the run is interrupted, and then tells its neighbours. */
  async run(watchers: Watchers): Promise<void> {
    const { context, downstream, next } = this.parts;
    try {
      const engine = this.engine ?? (await this.settle());
      if (engine) await this.drive(engine, watchers);
      else if (context.plan.options.state !== undefined) await exhaustPipes(context);
      next?.channel?.end(!this.isOver && (context.isInterrupted || !context.pauses || downstream.isAbandoned));
    } catch (error) {
      watchers.checkpoints?.suspend();
      next?.channel?.fail(error as Error);
      throw error;
    } finally {
      if (context.channel) context.channel.hasLostReader = true;
      context.resources.notifyAll();
    }
  }

  /**
   * An input has no row yet, so nothing can be decided, and the next run starts afresh with what the pipes held. This
   * writes what can be told so far, which that run cuts back to nothing. Returns the accounts, if there was anything to tell.
   */
  async runProvisionally(): Promise<Stats | undefined> {
    const engine = this.guessEngine();
    if (!engine) return undefined;
    this.openSinks(engine);
    await this.drive(engine, {});
    return engine.stats();
  }

  /** Brings it to a point at which it can be saved: a batch of results is in no snapshot, so it must be written. */
  prepareToSave(): void {
    this.engine?.write();
    this.engine?.operator.tidy();
  }

  save(): SavedStep {
    const held = this.context.inputs.map((input) => input.held());
    if (this.engine && this.context.canGoBack) this.context.leaps = leapsOf(this.engine, this.context.leaps);
    const leaps = this.context.leaps.some(Boolean) ? this.context.leaps : undefined;
    return { held, leaps, ...(this.engine && saveEngine(this.engine, this.parts.next?.channel?.length)) };
  }

  private async settle(): Promise<Engine | undefined> {
    const { context } = this;
    if (!(await settleInputs(context))) return undefined;
    const engine = this.makeEngine(context.inputs.map(({ profile }) => profile as Profile));
    noteGuesses(context, engine);
    return this.connect(engine);
  }

  private makeEngine(initialProfiles: Profile[]): Engine {
    const { context, definition, next, rejects } = this.parts;
    return new Engine({ context, definition, initialProfiles, rejects, isHandedOn: next !== undefined });
  }

  private connect(engine: Engine): Engine {
    this.openSinks(engine);
    return (this.engine = engine);
  }

  private openSinks(engine: Engine): void {
    const { clock, initialProfiles: profiles, store, writer } = engine;
    const {
      context: { plan },
      downstream,
      next,
    } = this.parts;
    const { description } = writer.outputs;
    const handover = { clock, description, plan, profiles };
    const waiting = this.waitingFor(handover);
    writer.open((destination) => {
      const chained = next?.inputs.find(({ channel }) => channel);
      if (chained?.channel) {
        const keepsTime = handOver(handover, writer, destination, chained.plan);
        chained.channel.carriesTime = keepsTime && (plan.options.stamp || this.context.channel?.carriesTime === true);
        chained.channel.open();
      }
      const onFormula = engine.onFormula.bind(engine, destination);
      return downstream.openSink(destination, { store, guardsFormulas: plan.options.spreadsheet, onFormula, waiting });
    });
  }

  private waitingFor(handover: Handover): Waiting {
    const { diagnostics, resources } = this.context;
    const spool = new Spool("the rows of Parquet");
    resources.onClose(() => {
      spool.close();
    });
    const warn: Waiting["warn"] = ({ cause, fix }) => {
      diagnostics.warn(cause, fix);
    };
    return { spool, secondThread: resources.secondThread, timeSettings: timeReadingOf(handover), warn };
  }

  private async drive(engine: Engine, watchers: Watchers): Promise<void> {
    const { context, downstream } = this.parts;
    downstream.begin();
    const partitions =
      context.threads && Partitions.begin(context, engine, context.threads, this.parts.next !== undefined);
    const heartbeat = Heartbeat.of(engine, this.parts.next?.channel);
    await new Loop({ context, engine, downstream, heartbeat, partitions, ...watchers }).run();
    this.isOver = !context.pauses && !context.isInterrupted && engine.readers.every(({ status }) => status === "ended");
    const hasEnded = !context.pauses && !context.isInterrupted;
    engine.writer.writeHeaders(hasEnded);
    // With no state, nothing goes on after an interruption either.
    if (hasEnded || context.plan.options.state === undefined) await engine.writer.finish();
  }

  private guessEngine(): Engine | undefined {
    const { diagnostics, inputs, plan } = this.context;
    const obstacle = inputs.find((input) => input.obstacle)?.obstacle;
    if (obstacle) diagnostics.warn(`${obstacle.message}, so the input waits for a later run`, obstacle.fix);
    const open = inputs.filter(({ profile }) => !profile);
    for (const input of obstacle ? [] : open) input.settleProvisionally();
    const profiles = inputs.map(({ profile }) => profile);
    // The files in a folder are named for the first input's format, so that must be known.
    const hasSchema = plan.options.outDir === undefined ? profiles.some((one) => one?.sample) : profiles[0]?.sample;
    if (obstacle || !hasSchema || open.some(({ profile }) => !profile?.isProvisional)) return undefined;
    for (const { queue } of inputs) queue.isKept = true;
    try {
      return this.makeEngine(profiles as Profile[]);
    } catch (error) {
      // Half a header may well not fit the options.
      if (error instanceof UsageError) return undefined;
      throw error;
    }
  }
}
