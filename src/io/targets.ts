// What a place for output must do, and how a named file does it.
import {
  chmodSync,
  chownSync,
  closeSync,
  constants,
  fdatasyncSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Background, writeAllNow } from "./background.js";
import { type Location, realPathOf } from "./location.js";

export interface Target {
  open(): void;
  /** Drops what a file held. It comes once all outputs are open, so that one which cannot be costs no other. */
  clear?(): void;
  /** Whether its writes end without a reader's help. */
  readonly isFile?: boolean;
  /** Whether it now writes at once, so that it keeps no bytes that it is given. */
  readonly isDirect?: boolean;
  /** Returns nothing if the bytes are written already. */
  write(bytes: Buffer): Promise<void> | undefined;
  /** Makes what is written outlast a power cut. */
  sync?(): void;
  commit(): Promise<void> | void;
  abandon?(): void;
  /** The run is ending early, so a reader that has not come yet is awaited only briefly. */
  hurry?(): void;
}

export interface FileSettings {
  /** The length to go on from, for a file that is written in place. Otherwise it appears whole when committed. */
  continuesAt: number | undefined;
  /** Without one, the file is open only while it is written, so that there can be more files than descriptors. */
  background: Background | undefined;
  /** A lock keeps other runs away, so its temporary file can be the one that a killed run left behind. */
  isLocked: boolean;
  /** What is added in place is taken back unless it is committed. */
  isTentative: boolean;
}

export class FileTarget implements Target {
  readonly isFile = true;
  private readonly path: string;
  private readonly written: string;
  private descriptor: number | undefined;
  private isUndecided = false;
  private isCommitted = false;

  constructor(
    private readonly location: Location,
    private readonly settings: FileSettings,
  ) {
    this.path = location.kind === "absent" ? location.identity : realPathOf(location.path);
    const tag = settings.isLocked ? basename(this.path) : Math.random().toString(36).slice(2);
    const temporary = join(dirname(this.path), `.streamop-${tag}.part`);
    this.written = settings.continuesAt === undefined ? temporary : this.path;
  }

  get isDirect(): boolean {
    return this.descriptor !== undefined && this.settings.background?.isDirect === true;
  }

  open(): void {
    const { background, continuesAt, isLocked } = this.settings;
    this.isCommitted = false;
    // Renaming would get round a file's being read-only.
    if (this.location.kind === "regular") closeSync(openSync(this.path, constants.O_WRONLY));
    if (isLocked) this.abandon();
    const descriptor = openSync(this.written, continuesAt === undefined ? "ax" : "a");
    if (continuesAt === undefined && this.location.kind === "regular") copyRights(this.path, this.written);
    this.isUndecided = this.settings.isTentative;
    if (background) this.descriptor = descriptor;
    else closeSync(descriptor);
  }

  clear(): void {
    const { continuesAt } = this.settings;
    if (continuesAt !== undefined) truncateSync(this.path, continuesAt);
  }

  write(bytes: Buffer): Promise<void> | undefined {
    if (this.descriptor !== undefined) return this.settings.background?.write(this.descriptor, bytes);
    this.whileOpen((descriptor) => {
      writeAllNow(descriptor, bytes);
    });
    return undefined;
  }

  sync(): void {
    this.whileOpen(fdatasyncSync);
  }

  commit(): void {
    this.close();
    this.isUndecided = false;
    if (this.written !== this.path) renameSync(this.written, this.path);
    this.isCommitted = true;
  }

  abandon(): void {
    // Nothing is left to remove, and Node is slow to load the code for that.
    if (this.isCommitted) return;
    this.close();
    const isTakenBack = this.isUndecided;
    this.isUndecided = false;
    if (this.written !== this.path || (isTakenBack && this.location.kind === "absent"))
      rmSync(this.written, { force: true });
    else if (isTakenBack) this.clear();
  }

  private close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  private whileOpen(action: (descriptor: number) => void): void {
    const descriptor = this.descriptor ?? openSync(this.written, "a");
    try {
      action(descriptor);
    } finally {
      if (this.descriptor === undefined) closeSync(descriptor);
    }
  }
}

/** Gives a file the mode of the one that it will replace, and its owner too where that is allowed. */
export function copyRights(from: string, to: string): void {
  const { gid, mode, uid } = statSync(from);
  try {
    chownSync(to, uid, gid);
  } catch {
    // Only root can give a file away.
  }
  chmodSync(to, mode);
}
