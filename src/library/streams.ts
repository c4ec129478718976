import type { MessageOperator } from "./message-operator.js";
import type { TaggedMessage } from "./message.js";

export interface StreamOptions {
  /** Whether the end of the messages is the real end, as it is by default, or only a pause. */
  finish?: boolean;
}

/** Feeds an operator tagged messages, and yields each result as soon as it is certain. */
export async function* runOperator(
  operator: MessageOperator,
  messages: AsyncIterable<TaggedMessage> | Iterable<TaggedMessage>,
  { finish = true }: StreamOptions = {},
): AsyncGenerator<TaggedMessage> {
  for await (const message of messages) {
    operator.receive(message);
    for (const result of operator.takeTagged()) yield result;
  }
  yield* operator.takeTagged(finish);
}
