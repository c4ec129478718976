/** Every error that streamop raises on purpose. The message gives the problem, and `fix` the way past it. */
export class StreamopError extends Error {
  constructor(
    message: string,
    readonly fix?: string,
  ) {
    super(message);
    this.name = new.target.name;
  }
}

/** Options that are wrong, or do not fit together or with the inputs. */
export class UsageError extends StreamopError {}

/** A port type that does not exist. */
export class PortTypeError extends UsageError {}

/** Too few ports, or too many. */
export class PortCountError extends UsageError {}

/** A message for a port that does not exist. */
export class UnknownPortError extends StreamopError {}

/** A value that is not of its port's type, or a time that is not one. */
export class ValueTypeError extends StreamopError {}

/** A repeated time, where repeats are to be errors. */
export class DuplicateTimeError extends StreamopError {}

/** Saved state that is damaged, newer, or from another configuration. */
export class StateError extends StreamopError {}

/** A bound on memory or size was passed. */
export class LimitError extends StreamopError {}

/** A file that cannot be read or written. */
export class FileError extends StreamopError {}

/** A row that stops the run. The message begins with its file and line. */
export class BadRowError extends StreamopError {
  constructor(
    message: string,
    readonly text: string,
    fix: string,
  ) {
    super(message, fix);
  }
}

/** Throws the first of these usage errors whose condition holds. */
export function refuseFirst(conflicts: readonly [holds: unknown, problem: string, fix: string][]): void {
  const [, problem, fix] = conflicts.find(([holds]) => holds) ?? [];
  if (problem) throw new UsageError(problem, fix);
}
