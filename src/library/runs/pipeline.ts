// A chain of steps, built by calls. Its methods and their options follow from the table of operators.
import { isPlainObject } from "../../operators/align/rules/linear.js";
import type { OPERATORS } from "../../operators/index.js";
import type { RunStats } from "../../pipeline/host.js";
import { closable } from "./closable.js";
import type { GivenOptions } from "./given.js";
import type { DataRecord, RunOptions } from "./terms.js";

type Operators = { [Operator in (typeof OPERATORS)[number] as Operator["name"]]: Operator };

/** The options of one operator, as in `StepOptions<"join">`. */
export type StepOptions<Name extends keyof Operators> = GivenOptions<Operators[Name]["options"]>;

interface StepMethod<Options> {
  /** Each file is `[NAME=]FILE`. After the first step, they follow what the step before hands on. */
  (files: string | readonly string[], options?: Options): Pipeline;
  (options?: Options): Pipeline;
}

interface Endings {
  /** Runs the steps, no faster than the records are taken. */
  records(options?: RunOptions): AsyncGenerator<DataRecord, void>;
  /** Runs the steps, with `-o path` for the last. */
  writeTo(path: string, options?: RunOptions): Promise<RunStats>;
}

/** It never changes: each step gives a new one, and each ending a new run. */
export type Pipeline = Endings & { readonly [Name in keyof Operators]: StepMethod<StepOptions<Name>> };

/** The call of an operator's method, which is checked when the pipeline runs. */
export interface StepCall {
  name: string;
  args: unknown[];
}

/** The language looks for these on any object, and must not take them for operators. */
const PROBED_NAMES = ["then", "toJSON"];

export function pipeline(): Pipeline {
  return pipelineOf([]);
}

function pipelineOf(calls: readonly StepCall[]): Pipeline {
  const endings: Endings = {
    records: (options = {}) =>
      closable(async function* (closed) {
        const { recordsOf } = await import("./records.js");
        yield* recordsOf(calls, options, closed);
      }),
    async writeTo(path, options = {}) {
      const { writeTo } = await import("./execute.js");
      return writeTo(calls, path, options);
    },
  };
  // The table of operators would bring the whole engine into every import, so the methods are made as they are asked for.
  return new Proxy(endings, {
    get(target, name): unknown {
      if (typeof name === "symbol" || name in target || PROBED_NAMES.includes(name)) return Reflect.get(target, name);
      return (...args: unknown[]) => pipelineOf([...calls, { name, args: args.map(copyOf) }]);
    },
  }) as Pipeline;
}

/** The caller may go on to change its lists and options. */
function copyOf(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(copyOf);
  if (!isPlainObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, copyOf(member)]));
}
