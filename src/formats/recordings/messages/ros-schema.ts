// Reads the .msg definitions of ROS 1 and 2, as recordings hold them: a type, followed by those that it uses.
import { quoted } from "../../../core/words.js";
import { Malformed } from "./cursor.js";

export interface RosField {
  name: string;
  /** As it is written, without bounds. */
  type: string;
  /** Of an array: how many it has, or that each message says so. */
  length: number | "counted" | undefined;
}

const FIELD = /^([\w/]+)(?:<=\d+)?(?:\s*\[(\d*|<=\d+)\]\s*|\s+)(\w+)\s*(=)?/;
const STAMP = "int32 sec\nuint32 nanosec";
/** Recordings leave these out, or may. */
const BUILT_IN = {
  time: "uint32 sec\nuint32 nanosec",
  duration: "int32 sec\nint32 nanosec",
  "builtin_interfaces/Time": STAMP,
  "builtin_interfaces/Duration": STAMP,
};

export class RosSchema {
  readonly root: string;
  private readonly definitions = new Map(Object.entries(BUILT_IN));

  constructor(name: string, text: string) {
    const [first, ...others] = text.split(/^={3,}[ \t\r]*$/m);
    for (const section of others) {
      const heading = /^MSG:[ \t]*(\S+)/m.exec(section);
      if (heading) this.definitions.set(plainName(heading[1]), section.slice(heading.index + heading[0].length));
    }
    this.root = plainName(name);
    this.definitions.set(this.root, first);
  }

  /** The full name of a type that a field of `owner` has. */
  resolve(type: string, owner: string): string {
    const names = [`${owner.split("/")[0]}/${type}`, plainName(type), `std_msgs/${type}`];
    const name = names.find((one) => one !== owner && this.definitions.has(one));
    if (name === undefined) throw new Malformed(`its schema does not define ${quoted(type)}`);
    return name;
  }

  /** Constants are no fields. */
  fieldsOf(type: string): RosField[] {
    const lines = (this.definitions.get(type) as string).split("\n").map((line) => line.trim());
    return lines.flatMap((line) => {
      if (line === "" || line.startsWith("#")) return [];
      const match = FIELD.exec(line);
      if (!match) throw new Malformed(`its schema has the line ${quoted(line)}`);
      const [size, isConstant] = [match.at(2), match.at(4)];
      const length = size === undefined ? undefined : /^\d/.test(size) ? Number(size) : "counted";
      return isConstant ? [] : [{ type: match[1], name: match[3], length }];
    });
  }
}

/** ROS 2 writes both `nav_msgs/msg/Odometry` and `nav_msgs/Odometry`. */
function plainName(name: string): string {
  return name.replace(/\/\w+\//, "/");
}
