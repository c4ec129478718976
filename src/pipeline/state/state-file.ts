import {
  closeSync,
  copyFileSync,
  existsSync,
  fsyncSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { platform } from "node:os";
import { basename, dirname, join } from "node:path";
import { StateError } from "../../core/errors.js";
import { attempt } from "../../io/failure.js";
import { type Location, realPathOf } from "../../io/location.js";
import type { Output } from "../../io/output.js";
import type { Continuity } from "../../io/outputs.js";
import { copyRights } from "../../io/targets.js";
import { BY_TIME } from "../../outputs/destinations.js";
import type { Plan } from "../../plan/plan.js";
import { checkConfiguration, configurationOf } from "./configuration.js";
import { formatState, readState, type SavedProgress, type State } from "./format.js";
import { lock } from "./lock.js";

/** The state on disk, and the output files that it answers for. */
export class StateFile implements Continuity {
  /** The settings in which this run differs from the last. */
  changes: readonly string[] = [];
  private leaps: string[] = [];
  /** That under which the progress in the file was made. */
  private savedConfiguration: State["configuration"] = {};
  private exists: boolean;
  private isRecorded: boolean;
  private readonly configuration: State["configuration"];
  private files: State["files"] = {};
  private opened: SavedProgress | undefined;
  private readonly paths = new Map<Location, string>();

  private constructor(
    private readonly path: string,
    private readonly label: string,
    configuration: State["configuration"],
    readonly unlock: () => Promise<void>,
  ) {
    this.isRecorded = this.exists = existsSync(path);
    this.configuration = configuration;
    this.use(this.read());
  }

  static async open(label: string, plans: readonly Plan[]): Promise<StateFile> {
    const path = attempt(`read ${label}`, () => realPathOf(label));
    const unlock = await lock(path, label);
    try {
      return new StateFile(path, label, configurationOf(plans), unlock);
    } catch (error) {
      await unlock();
      throw error;
    }
  }

  /** What was last saved. It can be large, so it is not kept, and it must be used before the next save. */
  progress(): SavedProgress {
    const { steps } = this.opened ?? this.read();
    this.opened = undefined;
    return { steps };
  }

  lengthOf(location: Location, content: string, appends: boolean): number {
    const path = location.kind === "absent" ? location.identity : realPathOf(location.path);
    const known = this.files[path] as State["files"][string] | undefined;
    const refuse = (problem: string, fix: string) => new StateError(`${location.label} ${problem}`, fix);
    if (!known && location.size > 0 && !appends) {
      throw refuse(
        `is not empty, and ${this.label} does not know it`,
        "Move it away or remove it, choose another output, or add to it with --append.",
      );
    }
    if (known && location.size < known.length) {
      throw refuse(
        `is shorter than the ${known.length} bytes that ${this.label} left in it`,
        "Put it back, or go on into a file with another name.",
      );
    }
    if (known && known.content !== content)
      throw refuse(`holds ${known.content}, not ${content}`, "Choose another output.");
    this.files[path] ??= { length: location.size, content, ...(location.size > 0 && { start: location.size }) };
    this.isRecorded &&= known !== undefined;
    this.paths.set(location, path);
    return this.files[path].length;
  }

  record(): void {
    if (!this.isRecorded) this.write(this.files, this.progress());
  }

  /** The outputs must be flushed. They reach the disk before the state that counts their bytes. */
  save(progress: SavedProgress, outputs: readonly Output[]): void {
    const files = { ...this.files };
    for (const output of outputs) {
      const path = this.paths.get(output.location);
      if (path === undefined) continue;
      if (output.storedLength === files[path].length) continue;
      output.sync();
      files[path] = { ...files[path], length: output.storedLength };
    }
    const leaps = leapsIn(progress);
    if (leaps.length > 0 && !leaps.some((leap) => this.leaps.includes(leap))) this.keepCopy();
    this.savedConfiguration = this.configuration;
    this.write(files, progress);
    if (leaps.length === 0 && this.leaps.length > 0) rmSync(this.copy, { force: true });
    this.leaps = leaps;
  }

  /** The state from before a time that may be wild. */
  beforeLeap(): State | undefined {
    const { copy } = this;
    return this.leaps.length > 0 && existsSync(copy) ? attempt(`read ${copy}`, () => readState(copy, copy)) : undefined;
  }

  /** Files that were begun since then begin again. */
  goBackTo(earlier: State): void {
    const begun = Object.entries(this.files).map(
      ([path, file]) => [path, { ...file, length: file.start ?? 0 }] as const,
    );
    this.savedConfiguration = earlier.configuration;
    this.write({ ...Object.fromEntries(begun), ...earlier.files }, { steps: earlier.steps });
    this.cutDatedFiles();
    rmSync(this.copy);
    this.use(this.read());
  }

  remove(outputs: readonly Output[]): void {
    for (const output of outputs) if (this.paths.has(output.location)) output.sync();
    attempt(`remove ${this.label}`, () => {
      rmSync(this.temporary, { force: true });
      rmSync(this.path, { force: true });
      rmSync(this.copy, { force: true });
    });
  }

  private get temporary(): string {
    return temporaryOf(this.path);
  }

  private get copy(): string {
    return join(dirname(this.path), `.streamop-${basename(this.path)}.before`);
  }

  /** Other files are cut back as they are opened, but these are opened only for a row. */
  private cutDatedFiles(): void {
    for (const [path, { content, length }] of Object.entries(this.files)) {
      if (!content.endsWith(BY_TIME) || (statSync(path, { throwIfNoEntry: false })?.size ?? 0) <= length) continue;
      attempt(`write ${path}`, () => {
        if (length > 0) truncateSync(path, length);
        else rmSync(path);
      });
    }
  }

  private keepCopy(): void {
    if (this.exists)
      attempt(`write ${this.copy}`, () => {
        copyFileSync(this.path, this.copy);
      });
  }

  private use(state: State): void {
    // Version 1 does not say how long its rows were held back.
    const isFixed = (name: string) => state.isMigrated === true && name === "--lateness" && name in state.configuration;
    this.changes = checkConfiguration(state.configuration, this.configuration, this.label, isFixed);
    this.savedConfiguration = state.configuration;
    this.files = withoutMoved(state.files);
    this.leaps = leapsIn(state);
    this.opened = state;
  }

  private read(): State {
    const { configuration, label, path } = this;
    if (!this.exists) return { configuration, files: {}, steps: [] };
    return attempt(`read ${label}`, () => readState(path, label));
  }

  private write(files: State["files"], progress: SavedProgress): void {
    const lines = formatState({ configuration: this.savedConfiguration, files, ...progress });
    attempt(`save the state to ${this.label}`, () => {
      try {
        synced(this.temporary, "w", lines, existsSync(this.path) ? this.path : undefined);
        renameSync(this.temporary, this.path);
      } catch (error) {
        if (statSync(this.temporary, { throwIfNoEntry: false })?.isFile()) rmSync(this.temporary);
        throw error;
      }
      if (platform() !== "win32") synced(dirname(this.path), "r", []);
    });
    this.files = files;
    this.opened = undefined;
    this.isRecorded = this.exists = true;
  }
}

function leapsIn({ steps }: SavedProgress): string[] {
  return steps.flatMap(({ leaps = [] }, step) =>
    leaps.flatMap((time, port) => (time ? `${step} ${port} ${time}` : [])),
  );
}

/** Forgets the files of --out-name that have been taken away, so that a state does not grow with the years. */
function withoutMoved(files: State["files"]): State["files"] {
  return Object.fromEntries(
    Object.entries(files).filter(([path, { content }]) => !content.endsWith(BY_TIME) || existsSync(path)),
  );
}

/** Where the next state is written before it takes the place of the last. */
export function temporaryOf(path: string): string {
  return `${path}.new`;
}

function synced(path: string, flags: string, lines: Iterable<string>, replaced?: string): void {
  const descriptor = openSync(path, flags);
  try {
    if (replaced !== undefined) copyRights(replaced, path);
    for (const line of lines) writeFileSync(descriptor, line);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
