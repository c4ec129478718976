import { StateError } from "../core/errors.js";
import { renameKeys } from "../core/rename-keys.js";
import type { SavedAligner } from "../operators/align/aligner.js";

const VERSION = 2;
/** Version 1 differs only in these. */
const NEW_NAMES = { lanes: "cursors", pace: "outputTimes" };
const ESCAPE = "$";

/** Plain JSON. Keep it whole: only `restore` need understand it. */
export interface SerializedState {
  version: number;
  configuration: string;
  /** Each has the time that is compared, in ticks, and the escaped entry. */
  messages: [time: string, entry: unknown][];
  operator: SavedAligner;
  outputs: number[];
  prefersBigint: boolean;
  /** With the option `drift`, the first time of each port. */
  driftOrigins?: (string | null)[];
  isFinished: boolean;
}

export function stateOf(contents: Omit<SerializedState, "version">): SerializedState {
  return { version: VERSION, ...contents };
}

export function checkState(state: Partial<SerializedState> | null | undefined, configuration: string): void {
  if (typeof state?.version !== "number") throw new StateError("this is not a serialized operator");
  if (state.version !== 1 && state.version !== VERSION)
    throw new StateError(`the state has format version ${state.version}, and this streamop reads up to ${VERSION}`);
  if (state.configuration !== configuration) {
    throw new StateError(
      `the state is from another configuration: ${String(state.configuration)}, not ${configuration}`,
    );
  }
}

export function savedOperatorOf({ operator, version }: SerializedState): SavedAligner {
  return version === 1 ? (renameKeys(operator, NEW_NAMES) as SavedAligner) : operator;
}

/** JSON has no bigint, NaN, infinity or negative zero, so these become arrays that begin with a mark. */
export function escape(value: unknown): unknown {
  if (typeof value === "bigint") return [ESCAPE, "bigint", String(value)];
  if (typeof value === "number")
    return Number.isFinite(value) && !Object.is(value, -0)
      ? value
      : [ESCAPE, "number", value === 0 ? "-0" : String(value)];
  if (value instanceof Date) return [ESCAPE, "date", String(value.getTime())];
  if (Array.isArray(value)) return value[0] === ESCAPE ? [ESCAPE, "array", value.map(escape)] : value.map(escape);
  return mapProperties(value, escape);
}

export function unescape(value: unknown): unknown {
  if (!Array.isArray(value)) return mapProperties(value, unescape);
  if (value[0] !== ESCAPE) return value.map(unescape);
  const [, kind, content] = value as [string, string, string | unknown[]];
  if (Array.isArray(content)) return content.map(unescape);
  return kind === "bigint" ? BigInt(content) : kind === "date" ? new Date(Number(content)) : Number(content);
}

function mapProperties(value: unknown, change: (property: unknown) => unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, property]) => [name, change(property)]));
}
