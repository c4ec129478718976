import { isatty } from "node:tty";
import type { Diagnostics } from "../core/diagnostics.js";
import { FileError, StreamopError, UsageError } from "../core/errors.js";
import { count } from "../core/words.js";
import type { Profile } from "../inputs/probe.js";
import { Background } from "../io/background.js";
import { codeOf } from "../io/failure.js";
import type { Location } from "../io/location.js";
import { hasLostReader, Outputs } from "../io/outputs.js";
import { checkMatchingEarly } from "../operators/align/alignment.js";
import { parseRoutes } from "../operators/demux/routes.js";
import { contentOf, requestsOf } from "../outputs/destinations.js";
import type { Plan } from "../plan/plan.js";
import { Engine, REJECTS_CONTENT } from "./engine.js";
import { Loop } from "./loop.js";
import { exhaustPipes, settleInputs } from "./opening.js";
import { Progress } from "./report/progress.js";
import { judgeRun, remarkOnInputs } from "./report/review.js";
import { type Stats, statsTable } from "./report/stats.js";
import { Session } from "./session.js";
import { Checkpoints, findResumptions, resume } from "./state/checkpoints.js";
import { reservedLocations } from "./state/reserved.js";
import { StateFile } from "./state/state-file.js";

const FINISHED_WITH_LOSSES = 3;

/** BulkDispatcher a join or a demux, and returns its exit code. */
export async function run(plan: Plan, diagnostics: Diagnostics): Promise<number> {
  checkMatchingEarly(plan);
  parseRoutes(plan.options.route);
  const session = new Session(plan, diagnostics);
  if (plan.options.idleTimeout && !session.isLive) {
    const fix = plan.options.sort || plan.options.finish ? "Leave it out." : "Add --follow, or leave it out.";
    throw new UsageError("--idle-timeout applies only to live input", fix);
  }
  if (plan.options.follow && !session.inputs.some(({ locations }) => locations.at(-1)?.kind === "regular")) {
    throw new UsageError("--follow applies only to regular files", "A pipe is read until it ends, so leave it out.");
  }
  const taken = reservedLocations(session);
  const stateFile = plan.options.state === undefined ? undefined : await StateFile.open(plan.options.state, plan);
  return new Run(session, stateFile, taken).toEnd();
}

class Run {
  private outputs: Outputs;
  private table = "";
  /** The accounts that earlier runs left. */
  private before: Stats | undefined;

  constructor(
    private readonly session: Session,
    private readonly stateFile: StateFile | undefined,
    private readonly taken: [Location, string][],
  ) {
    this.outputs = this.makeOutputs();
  }

  async toEnd(): Promise<number> {
    const { diagnostics } = this.session;
    this.listenForEndings();
    this.session.noteIfTyping();
    try {
      return await this.settleAndRun();
    } catch (error) {
      this.outputs.hurry();
      await this.outputs.flush().catch(() => undefined);
      // Ctrl-C ends the readers of a pipeline too.
      if (this.session.interruption && ["ENXIO", "EPIPE"].includes(codeOf(error) ?? "")) {
        diagnostics.report(error);
        return this.session.interruption;
      }
      // Exit code 2 promises that no output was touched.
      throw error instanceof UsageError && this.outputs.isOpen ? new StreamopError(error.message, error.fix) : error;
    } finally {
      diagnostics.status("");
    }
  }

  private listenForEndings(): void {
    this.session.listenForSignals();
    for (const signal of ["SIGINT", "SIGTERM"]) {
      process.on(signal, () => {
        this.outputs.hurry();
      });
    }
    // A closed terminal ends the process without the event below.
    process.once("SIGHUP", () => {
      this.outputs.abandon();
      process.kill(process.pid, "SIGHUP");
    });
    process.on("exit", () => {
      this.outputs.abandon();
    });
  }

  private async settleAndRun(): Promise<number> {
    const engine = await this.start();
    if (engine === "interrupted") return this.session.interruption ?? 0;
    return engine === "unsettled" ? this.pauseUnsettled() : this.drive(engine);
  }

  /** Makes the engine, from the saved state if there is one. */
  private async start(): Promise<Engine | "unsettled" | "interrupted"> {
    const { session, stateFile } = this;
    const { held = [], steps = [] } = stateFile?.progress() ?? {};
    const step = steps.at(0);
    const resumptions = step ? await findResumptions(session, step.snapshot) : [];
    if (!resumptions) return "interrupted";
    held.forEach((streams, index) => {
      session.inputs[index].restoreHeld(streams);
    });
    if (!step && !(await settleInputs(session))) return "unsettled";
    const initialProfiles =
      step?.snapshot.inputs.map((input) => input.initialProfile) ??
      session.inputs.map(({ profile }) => profile as Profile);
    const engine = new Engine(session, initialProfiles, this.outputs);
    if (step) {
      resume(session, engine, step, resumptions);
      this.before = engine.stats();
    } else remarkOnInputs(session, engine);
    return engine;
  }

  private async drive(engine: Engine): Promise<number> {
    const { before, outputs, session, stateFile } = this;
    const checkpoints = stateFile && new Checkpoints(stateFile, engine, outputs);
    const progress = this.progressOf(engine);
    const loop = new Loop({ session, engine, outputs, checkpoints, progress });
    const writeStats = this.openOutputs();
    await loop.run();
    if (loop.isAbandoned) this.checkNoneIsCutShort();
    const isPaused = session.pauses || session.interruption !== undefined;
    engine.writer.writeHeaders(!isPaused);
    const stats = engine.stats();
    writeStats(stats);
    if (isPaused) await checkpoints?.save();
    await this.closeOutputs();
    if (loop.isAbandoned) return session.interruption ?? 0;
    if (!isPaused) stateFile?.remove(outputs.all);
    const hasLosses = judgeRun(session, engine, stats, before);
    this.summarise(stats, progress);
    return session.interruption ?? (hasLosses ? FINISHED_WITH_LOSSES : 0);
  }

  /** With a state, the run cannot go on without standard output's reader, since the next must repeat what that missed. */
  private checkNoneIsCutShort(): void {
    const { statsFile } = this.session.plan.options;
    const other = this.outputs.all.find((output) => !hasLostReader(output) && output.location.path !== statsFile);
    if (!other) return;
    const error = new FileError(
      `the reader of standard output has left, so ${other.location.label} is cut short`,
      "Run the command again to go on from the last saved state.",
    );
    throw Object.assign(error, { code: "EPIPE" });
  }

  /**
   * An input has no row yet, so nothing can be decided, and the next run starts afresh with what the pipes held. The
   * outputs get what can be told so far, and are cut back to nothing by that run.
   */
  private async pauseUnsettled(): Promise<number> {
    const { session, stateFile } = this;
    if (!stateFile) return session.interruption ?? 0;
    await exhaustPipes(session);
    const held = session.inputs.map((input) => input.held());
    for (const { queue } of session.inputs) queue.isKept = true;
    const engine = this.guessEngine();
    if (!engine) {
      for (const request of requestsOf(session.plan)) this.outputs.add(request.path, contentOf(request));
      if (session.plan.options.rejects) this.outputs.add(session.plan.options.rejects, REJECTS_CONTENT);
    }
    const writeStats = this.openOutputs();
    if (engine)
      await new Loop({ session, engine, outputs: this.outputs, checkpoints: undefined, progress: undefined }).run();
    engine?.writer.writeHeaders(false);
    writeStats(engine?.stats() ?? { inputs: {}, ports: {}, outputs: {} });
    stateFile.save({ held, steps: [] }, []);
    await this.closeOutputs();
    return session.interruption ?? 0;
  }

  private guessEngine(): Engine | undefined {
    const { diagnostics, inputs, plan } = this.session;
    const obstacle = inputs.find((input) => input.obstacle)?.obstacle;
    if (obstacle) diagnostics.warn(`${obstacle.message}, so the input waits for a later run`, obstacle.fix);
    const open = inputs.filter(({ profile }) => !profile);
    for (const input of obstacle ? [] : open) input.settleProvisionally();
    const profiles = inputs.map(({ profile }) => profile);
    // The files in a folder are named for the first input's format, so that must be known.
    const hasSchema = plan.options.outDir === undefined ? profiles.some((one) => one?.sample) : profiles[0]?.sample;
    if (obstacle || !hasSchema || open.some(({ profile }) => !profile?.isProvisional)) return undefined;
    try {
      return new Engine(this.session, profiles as Profile[], this.outputs);
    } catch (error) {
      // Half a header may well not fit the options.
      if (!(error instanceof UsageError)) throw error;
      this.outputs = this.makeOutputs();
      return undefined;
    }
  }

  private makeOutputs(): Outputs {
    const { background, notifier, isLive } = this.session;
    // A live run writes a line at a time, and handing each to another thread would only delay it.
    return new Outputs({
      taken: this.taken,
      inPlace: isLive || this.stateFile !== undefined,
      background: isLive ? new Background(0) : background,
      continuity: this.stateFile,
      onProgress: notifier.notify,
    });
  }

  /** Returns the way to give the accounts to those who asked for them. */
  private openOutputs(): (stats: Stats) => void {
    const { diagnostics, plan } = this.session;
    const output = plan.options.statsFile === undefined ? undefined : this.outputs.add(plan.options.statsFile);
    this.outputs.open();
    return (stats) => {
      output?.write(Buffer.from(`${JSON.stringify(stats)}\n`));
      if (plan.options.stats) this.table = statsTable(stats);
      diagnostics.status("");
    };
  }

  private async closeOutputs(): Promise<void> {
    const { diagnostics, interruption, isLive } = this.session;
    // Files that appear only when the run finishes stay as they were after an interruption.
    await (interruption && !isLive && !this.stateFile ? this.outputs.flush() : this.outputs.commit());
    diagnostics.print(this.table);
  }

  private progressOf({ accounts, readers }: Engine): Progress | undefined {
    const { diagnostics, inputs, isLive } = this.session;
    if (!diagnostics.showsStatus || this.outputs.all.some(({ location }) => location.descriptor === 1 && isatty(1)))
      return undefined;
    const locations = inputs.flatMap((input) => input.locations);
    const skipped = inputs.flatMap(({ positions }) => positions).reduce((sum, position) => sum + position, 0);
    const isSized = !isLive && locations.every(({ path }) => !path.endsWith(".gz"));
    return new Progress(
      diagnostics,
      isSized ? locations.reduce((sum, { size }) => sum + size, -skipped) : undefined,
      () => ({
        bytes: readers.reduce((sum, { bytesRead }) => sum + bytesRead, 0),
        rows: accounts.reduce((sum, { taken }) => sum + taken, 0),
      }),
    );
  }

  private summarise({ inputs, outputs }: Stats, progress: Progress | undefined): void {
    const { diagnostics, interruption, plan } = this.session;
    if (!progress || plan.options.stats) return;
    const read = Object.values(inputs).reduce((sum, { rows }) => sum + rows, 0);
    const counts = Object.values(outputs);
    const written = plan.command === "join" ? Math.max(...counts) : counts.reduce((sum, rows) => sum + rows, 0);
    // The terminal has echoed ^C on this line.
    const lead = interruption ? "\r\x1b[Kstreamop: interrupted;" : "streamop:";
    diagnostics.print(
      `${lead} read ${count(read, "row")}, wrote ${count(written, "row")}, in ${progress.seconds.toFixed(1)} s\n`,
    );
  }
}
