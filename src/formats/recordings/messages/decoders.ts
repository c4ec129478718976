// Picks the decoder for what a channel's messages are written in.
import { quoted } from "../../../core/words.js";
import { Malformed, type Spell } from "./cursor.js";
import { spellJsonMessage } from "./json.js";
import { ProtobufSchema } from "./protobuf-schema.js";
import { protobufDecoder } from "./protobuf.js";
import { RosSchema } from "./ros-schema.js";
import { rosDecoder } from "./ros.js";

export interface Schema {
  name: string;
  encoding: string;
  data: Buffer;
}

/** The messages of one publisher. Several may have the same topic. */
export interface Channel {
  topic: string;
  encoding: string;
  schema: Schema | undefined;
}

/** What cannot be read fails message by message, so that it is counted, and keeps no other topic from being read. */
export function decoderOf(channel: Channel, isWanted: (name: string) => boolean): Spell {
  try {
    return compile(channel, isWanted);
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    return () => {
      throw error;
    };
  }
}

function compile({ encoding, schema }: Channel, isWanted: (name: string) => boolean): Spell {
  if (encoding === "json") return spellJsonMessage;
  if (encoding === "protobuf" && schema?.encoding === "protobuf")
    return protobufDecoder(new ProtobufSchema(schema.data), schema.name, isWanted);
  if ((encoding === "cdr" && schema?.encoding === "ros2msg") || (encoding === "ros1" && schema?.encoding === "ros1msg"))
    return rosDecoder(new RosSchema(schema.name, schema.data.toString()), encoding === "cdr", isWanted);
  throw new Malformed(
    `it is in ${quoted(encoding)} with ${schema?.encoding ? `a schema in ${quoted(schema.encoding)}` : "no schema"}, and streamop reads only JSON, protobuf, and ROS with .msg schemas`,
    "Export this topic as JSON with the tools that recorded it.",
  );
}
