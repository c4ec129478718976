// `run` and `readMessages`. Like `pipeline`, they load the engine only once they are used.
import type { RunStats } from "../../pipeline/host.js";
import type { Message } from "../message.js";
import { closable } from "./closable.js";
import type { GivenOptions } from "./given.js";
import type { MESSAGE_OPTIONS } from "./messages.js";
import type { DataRecord, RunOptions } from "./terms.js";

export type ReadMessagesOptions = GivenOptions<typeof MESSAGE_OPTIONS> & RunOptions;

/** Runs the command in this process. `args` are the words after `streamop`. */
export async function run(args: readonly string[], options: RunOptions = {}): Promise<RunStats> {
  const { execute, planArguments } = await import("./execute.js");
  return execute(await planArguments(args), options);
}

/** Each row of a file, in the file's order, with all its fields but the time as the value. */
export function readMessages(
  file: string,
  options: ReadMessagesOptions = {},
): AsyncGenerator<Message<DataRecord>, void> {
  return closable(async function* (closed) {
    const { messagesOf } = await import("./messages.js");
    yield* messagesOf(file, options, closed);
  });
}
