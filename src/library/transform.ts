// The one part of the message API that needs Node.
import { Transform } from "node:stream";
import type { MessageOperator } from "./message-operator.js";
import type { TaggedMessage } from "./message.js";
import type { StreamOptions } from "./streams.js";

/** What `runOperator` does, as a stream in object mode. */
export function createTransform(operator: MessageOperator, { finish = true }: StreamOptions = {}): Transform {
  const pass = (stream: Transform, take: () => TaggedMessage[]): Error | null => {
    try {
      for (const result of take()) stream.push(result);
      return null;
    } catch (error) {
      return error as Error;
    }
  };
  return new Transform({
    objectMode: true,
    transform(message: TaggedMessage, _encoding, done) {
      const take = () => {
        operator.receive(message);
        return operator.takeTagged();
      };
      done(pass(this, take));
    },
    flush(done) {
      done(pass(this, () => operator.takeTagged(finish)));
    },
  });
}
