import { closeSync, existsSync, fsyncSync, openSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { StateError } from "../errors.js";
import { writeAllNow } from "../io/background.js";
import { attempt } from "../io/failure.js";
import type { Continuity } from "../io/outputs.js";
import { type Place, realPathOf } from "../io/place.js";
import type { Sink } from "../io/sink.js";
import { copyRights } from "../io/targets.js";
import type { Plan } from "../plan/plan.js";
import { checkConfiguration, configurationOf } from "./configuration.js";
import { formatState, parseState, type State } from "./format.js";
import { lock } from "./lock.js";

/** The state on disk, and the output files that it answers for. */
export class StateFile implements Continuity {
  private isRecorded: boolean;
  private readonly paths = new Map<Place, string>();

  private constructor(
    private readonly path: string,
    private readonly label: string,
    public state: State,
  ) {
    this.isRecorded = existsSync(path);
  }

  static async open(label: string, plan: Plan): Promise<StateFile> {
    const path = attempt(`read ${label}`, () => realPathOf(label));
    await lock(path, label);
    const configuration = configurationOf(plan);
    if (!existsSync(path)) return new StateFile(path, label, { configuration, files: {}, held: [] });
    const state = parseState(
      attempt(`read ${label}`, () => readFileSync(path, "utf8")),
      label,
    );
    checkConfiguration(state.configuration, configuration, label);
    return new StateFile(path, label, state);
  }

  lengthOf(place: Place, content: string): number {
    const path = realPathOf(place.path);
    const known = this.state.files[path] as State["files"][string] | undefined;
    const refuse = (problem: string, fix: string) => new StateError(`${place.label} ${problem}`, fix);
    if (!known && place.size > 0) {
      throw refuse(
        `is not empty, and ${this.label} does not know it`,
        "Move it away or remove it, or choose another output.",
      );
    }
    if (known && place.size < known.length) {
      throw refuse(
        `is shorter than the ${known.length} bytes that ${this.label} left in it`,
        "Put it back, or go on into a file with another name.",
      );
    }
    if (known && known.content !== content)
      throw refuse(`holds ${known.content}, not ${content}`, "Choose another output.");
    this.state.files[path] ??= { length: 0, content };
    this.isRecorded &&= known !== undefined;
    this.paths.set(place, path);
    return known?.length ?? 0;
  }

  record(): void {
    if (!this.isRecorded) this.write(this.state);
  }

  /** The sinks must be flushed. They reach the disk before the state that counts their bytes. */
  save(progress: Pick<State, "held" | "run">, sinks: readonly Sink[]): void {
    const files = { ...this.state.files };
    for (const sink of sinks) {
      const path = this.paths.get(sink.place);
      if (path === undefined) continue;
      sink.sync();
      files[path] = { ...files[path], length: sink.length };
    }
    this.write({ configuration: this.state.configuration, files, ...progress });
  }

  remove(sinks: readonly Sink[]): void {
    for (const sink of sinks) if (this.paths.has(sink.place)) sink.sync();
    attempt(`remove ${this.label}`, () => {
      rmSync(this.temporary, { force: true });
      rmSync(this.path, { force: true });
    });
  }

  private get temporary(): string {
    return temporaryOf(this.path);
  }

  private write(state: State): void {
    const text = formatState(state);
    attempt(`save the state to ${this.label}`, () => {
      try {
        synced(this.temporary, "w", Buffer.from(text), existsSync(this.path) ? this.path : undefined);
        renameSync(this.temporary, this.path);
      } catch (error) {
        if (statSync(this.temporary, { throwIfNoEntry: false })?.isFile()) rmSync(this.temporary);
        throw error;
      }
      if (process.platform !== "win32") synced(dirname(this.path), "r", Buffer.alloc(0));
    });
    // Read back, so that a later `record` writes this state and not one that the run has since changed in place.
    this.state = (JSON.parse(text) as { state: State }).state;
    this.isRecorded = true;
  }
}

/** Where the next state is written before it takes the place of the last. */
export function temporaryOf(path: string): string {
  return `${path}.new`;
}

function synced(path: string, flags: string, bytes: Buffer, replaced?: string): void {
  const descriptor = openSync(path, flags);
  try {
    if (replaced !== undefined) copyRights(replaced, path);
    writeAllNow(descriptor, bytes);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
