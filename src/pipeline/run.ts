// A chain of one or more steps, from opening its files to giving them back.
import { Diagnostics } from "../core/diagnostics.js";
import { StreamopError, UsageError } from "../core/errors.js";
import { Rejects } from "../inputs/rejects.js";
import { Background } from "../io/background.js";
import { Deflater } from "../io/deflate.js";
import { Channel } from "../io/channel.js";
import { Outputs, refuseIfMatched } from "../io/outputs.js";
import type { OperatorDefinition } from "../operators/definition.js";
import type { Options } from "../plan/options.js";
import type { Plan } from "../plan/plan.js";
import { ChannelDownstream, FileDownstream } from "./downstream.js";
import { Drawing } from "./drawing.js";
import { conclude, NO_STATS } from "./ending.js";
import type { Host, RunOutcome } from "./host.js";
import type { Watchers } from "./loop.js";
import { Monitor } from "./report/monitor.js";
import { Progress } from "./report/progress.js";
import { stateCaveatFor } from "./report/state-caveat.js";
import { Resources } from "./resources.js";
import { Checkpoints } from "./state/checkpoints.js";
import { settingOf } from "./state/configuration.js";
import { goBackIfAsked } from "./state/leaps.js";
import { reservedLocations } from "./state/reserved.js";
import { StateFile } from "./state/state-file.js";
import { StepContext } from "./step-context.js";
import { Step } from "./step.js";

const REJECTS_CONTENT = "rejects";

export class Run {
  readonly diagnostics: Diagnostics;
  private readonly resources: Resources;
  /** The last step's, which has those that hold for the whole chain. */
  private readonly options: Options;
  private readonly contexts: StepContext[] = [];
  private steps: Step[] = [];
  private outputs: Outputs | undefined;

  /** Each plan's command must be an operator. */
  constructor(
    private readonly plans: readonly Plan[],
    private readonly host: Host,
  ) {
    this.options = plans[plans.length - 1].options;
    this.diagnostics = new Diagnostics(host.reporter, this.options.quiet, stateCaveatFor(plans));
    this.resources = new Resources(this.options.jobs);
  }

  /** Whether it is meant to go on, or to be gone on with. */
  get isLasting(): boolean {
    return this.options.state !== undefined || this.options.follow || this.contexts.some(({ isLive }) => isLive);
  }

  /** Those that work on partitions. */
  get threads(): "none" | "starting" | "ready" {
    const all = this.contexts.flatMap(({ threads }) => threads ?? []);
    if (all.length === 0) return "none";
    return all.every(({ areReady }) => areReady) ? "ready" : "starting";
  }

  /** Asks for a clean end, after a whole record and with the state saved. */
  interrupt(): void {
    this.resources.interrupt();
    this.outputs?.hurry();
  }

  /** Gives the warnings that are held and removes unfinished files, at once, for a process that is about to end. */
  abandon(): void {
    this.releaseWarnings();
    this.outputs?.abandon();
  }

  async execute(): Promise<RunOutcome> {
    for (const warning of new Set(this.plans.flatMap(({ warnings }) => warnings)))
      new Diagnostics(this.host.reporter, this.options.quiet).warn(warning);
    try {
      return await this.openAndRun();
    } catch (error) {
      this.outputs?.hurry();
      await this.outputs?.flush().catch(() => undefined);
      // A usage error promises that no output was touched.
      throw error instanceof UsageError && this.outputs?.isOpen ? new StreamopError(error.message, error.fix) : error;
    } finally {
      this.host.showStatus?.("");
      this.abandon();
      await this.resources.close();
    }
  }

  private async openAndRun(): Promise<RunOutcome> {
    const { options, resources } = this;
    const contexts = await this.openContexts();
    const taken = reservedLocations(
      contexts.flatMap(({ inputs }) => inputs),
      options.state,
    );
    const inputs = options.follow || options.state !== undefined ? this.plans.flatMap((plan) => plan.inputs) : [];
    const patterns = inputs.flatMap((input) => input.patterns.map(({ text }) => text));
    if (options.state !== undefined) refuseIfMatched(options.state, patterns);
    const stateFile = options.state === undefined ? undefined : await this.openState(options.state);
    const isLive = contexts.some((context) => context.isLive);
    const outputs = (this.outputs = new Outputs({
      taken,
      patterns,
      appends: options.append,
      inPlace: isLive || stateFile !== undefined,
      // A live run writes a line at a time, and handing each to another thread would only delay it.
      background: isLive ? new Background(0) : resources.background,
      makeDeflater: () => new Deflater(resources),
      continuity: stateFile,
      onProgress: resources.notifyAll,
      writeStandard: this.host.writeStandard,
    }));
    const rejects =
      options.rejects === undefined ? undefined : new Rejects(outputs.add(options.rejects, REJECTS_CONTENT));
    const statsOutput = options.statsFile === undefined ? undefined : outputs.add(options.statsFile);
    const { plan } = contexts[contexts.length - 1];
    const drawing = plan.command.draws ? new Drawing(plan, outputs, this.host.screen?.()) : undefined;
    const last = this.host.collect?.(resources.notifyAll) ?? new FileDownstream(outputs, plan);
    const steps = (this.steps = contexts.map((context, index) => {
      context.holdsWarnings = this.host.isUnattended === true && !this.isLasting;
      const next = contexts.at(index + 1);
      const downstream = next?.channel ? new ChannelDownstream(next.channel, outputs, rejects !== undefined) : last;
      return new Step({ context, definition: context.plan.command as OperatorDefinition, downstream, next, rejects });
    }));
    contexts[0].noteIfTyping();
    for (const [index, saved] of (stateFile?.progress().steps ?? []).entries()) {
      if (!(await steps[index].load(saved)))
        return { stats: steps.map(() => NO_STATS), failures: [], isAbandoned: false };
      if (stateFile?.changes.includes(settingOf("--fields", index))) steps[index].checkNewFields();
    }
    const checkpoints = stateFile && new Checkpoints(stateFile, steps, outputs, this.host.checkpointInterval);
    const progress =
      this.host.showStatus && !options.quiet ? new Progress(this.host.showStatus, steps, outputs) : undefined;
    const monitor = isLive ? new Monitor(steps, statsOutput?.location) : undefined;
    await this.runSteps(steps, { checkpoints, progress }).finally(monitor?.stop);
    this.releaseWarnings();
    return conclude({ steps, outputs, stateFile, checkpoints, progress, statsOutput, drawing, last, isLive });
  }

  private releaseWarnings(): void {
    for (const { engine } of this.steps) for (const { warnings } of engine?.accounts ?? []) warnings.release();
  }

  private async openState(path: string): Promise<StateFile> {
    const { contexts } = this;
    const file = await StateFile.open(path, this.plans);
    this.resources.onClose(file.unlock);
    const canGoBack = contexts.every(({ inputs }) => inputs.every(({ channel, isPiped }) => channel ?? !isPiped));
    for (const context of contexts) context.canGoBack = canGoBack;
    if (canGoBack) await goBackIfAsked(file, contexts);
    return file;
  }

  private async openContexts(): Promise<StepContext[]> {
    const { contexts, diagnostics, resources } = this;
    for (const plan of this.plans) {
      const before = contexts.at(-1);
      const context = new StepContext(
        plan,
        resources,
        diagnostics,
        before && new Channel(before.isLive, resources.notifyAll),
      );
      const { finish, idleTimeout, sort } = plan.options;
      if (plan.options.maxWait && !context.isLive && plan.options.state === undefined && plan.inputs.length > 1)
        throw new UsageError(
          "--max-wait applies only to live input, a tagged one, or --state",
          "Files that have an end are never waited for, so leave it out.",
        );
      if (idleTimeout && !context.isLive)
        throw new UsageError(
          "--idle-timeout applies only to live input",
          sort || finish ? "Leave it out." : "Add --follow, or leave it out.",
        );
      await context.openInputs();
      context.startThreads(!this.host.collect || plan !== this.plans.at(-1));
      contexts.push(context);
    }
    const inputs = contexts.flatMap((context) => context.inputs);
    if (this.options.follow && !inputs.some(({ locations }) => locations.at(-1)?.kind === "regular"))
      throw new UsageError("--follow applies only to regular files", "A pipe is read until it ends, so leave it out.");
    return contexts;
  }

  /** An error travels down the chain behind the rows that came before it. If the last step ends badly, all are stopped. */
  private async runSteps(steps: readonly Step[], watchers: Watchers): Promise<void> {
    const endings = steps.map((step) =>
      step.run(watchers).then(
        () => undefined,
        (error: unknown) => ({ error }),
      ),
    );
    const last = await endings[endings.length - 1];
    if (last) this.resources.interrupt();
    const failure = last ?? (await Promise.all(endings)).find(Boolean);
    if (!failure) return;
    await Promise.all(endings);
    throw failure.error;
  }
}
