// A zip archive. Each member is a part, and a member that is itself a recording lends the archive its parts, as `MEMBER:PART`.
import { posix } from "node:path";
import { FileError, StreamopError, UsageError } from "../../../core/errors.js";
import { remembered } from "../../../core/remembered.js";
import { count, printable, quoted, shellWord } from "../../../core/words.js";
import { SpillFile } from "../../../io/spill.js";
import { isRecording, unpack } from "../../../io/unpack.js";
import { RecordedFile } from "../file.js";
import { checkSize, type Part, type Recording, type RecordingContext, type RecordingFormat } from "../recording.js";
import { isZip, type Member, readDirectory } from "./directory.js";
import { bytesOf, labelOf } from "./member.js";

type FormatOf = (file: RecordedFile) => RecordingFormat | undefined;

interface Inner {
  format: RecordingFormat;
  recording: Recording;
}

/** An archive can be made to hold itself. */
const MOST_NESTED = 3;
/** What the Finder adds. */
const LITTER = /(^|\/)(__MACOSX\/|\.DS_Store$)/;

/** `formatOf` tells what a member is. */
export function zipFormat(formatOf: FormatOf): RecordingFormat {
  return {
    id: "zip",
    title: "a zip archive",
    partTitle: "member",
    isMixed: true,
    claims: isZip,
    open: (file, context) => new Archive(file, context, formatOf),
  };
}

class Archive implements Recording {
  private readonly members = new Map<string, Member>();
  private readonly inners = new Map<Member, Promise<Inner | undefined>>();
  private readonly closings: (() => void)[] = [];

  constructor(
    private readonly file: RecordedFile,
    private readonly context: RecordingContext,
    private readonly formatOf: FormatOf,
  ) {
    const all = readDirectory(file, (bytes) => {
      checkSize(file, "its list of members", bytes, context);
    });
    const repeats = new Map<string, number>();
    for (const member of all.filter(({ isFile, name, size }) => isFile && size > 0 && name && !LITTER.test(name))) {
      // Adding to an archive can repeat a name, and neither member is to be hidden.
      let { name } = member;
      while (this.members.has(name)) {
        repeats.set(member.name, (repeats.get(member.name) ?? 1) + 1);
        name = `${member.name}~${repeats.get(member.name)}`;
      }
      this.members.set(name, { ...member, name });
    }
  }

  async list(): Promise<string[]> {
    const names = [];
    for (const [name, member] of this.members) {
      const parts = await this.partsWithin(member);
      names.push(parts.length > 1 ? parts.map((part) => `${name}:${part}`) : [name]);
    }
    return names.flat();
  }

  async find(name: string): Promise<Part | undefined> {
    for (let end = name.length; end > 0; end = name.lastIndexOf(":", end - 1)) {
      const member = this.memberCalled(name.slice(0, end));
      if (member) return this.partOf(member, end < name.length ? name.slice(end + 1) : undefined);
    }
    return undefined;
  }

  close(): void {
    for (const close of this.closings.splice(0).reverse()) close();
  }

  /** By its path, or else by its bare name. */
  private memberCalled(name: string): Member | undefined {
    if (this.members.has(name)) return this.members.get(name);
    const paths = [...this.members.keys()].filter((path) => posix.basename(path) === name);
    if (paths.length < 2) return this.members.get(paths[0]);
    throw new UsageError(
      `${this.file.label} has ${count(paths.length, "member")} called ${quoted(name)}`,
      `Give the path of one: ${printable(paths.join(", "), 2000)}.`,
    );
  }

  private async partOf(member: Member, name: string | undefined): Promise<Part | undefined> {
    const label = labelOf(this.file, member);
    const inner = await this.innerOf(member);
    if (!inner)
      return name === undefined ? { read: () => unpack(this.bytesOf(member), { label, kind: "regular" }) } : undefined;
    const { format, recording } = inner;
    const names = name === undefined ? await recording.list() : [name];
    if (names.length === 0)
      throw new FileError(`${label} is ${format.title} with no ${format.partTitle} that has anything in it`);
    if (names.length > 1)
      throw new UsageError(
        `${label} has ${count(names.length, format.partTitle)}`,
        `Name one, as in ${printable(shellWord(`${label}:${names[0]}`), Infinity)}. They are: ${printable(names.join(", "), 2000)}.`,
      );
    const part = await recording.find(names[0]);
    if (!part) return undefined;
    const { reading, time, units } = part;
    return { format: part.format ?? format, reading, time, units, read: (isWanted) => part.read(isWanted) };
  }

  /** A member that cannot be opened is still listed, and says why when it is asked for. */
  private async partsWithin(member: Member): Promise<string[]> {
    try {
      return (await (await this.innerOf(member))?.recording.list()) ?? [];
    } catch (error) {
      if (error instanceof StreamopError) return [];
      throw error;
    }
  }

  private innerOf(member: Member): Promise<Inner | undefined> {
    return remembered(this.inners, member, async () => {
      for await (const head of this.bytesOf(member)) return isRecording(head) ? this.extract(member) : undefined;
      return undefined;
    });
  }

  /** A recording is read wherever its format likes, so it needs a file. */
  private async extract(member: Member): Promise<Inner | undefined> {
    const label = labelOf(this.file, member);
    const { depth = 0 } = this.context;
    if (depth === MOST_NESTED)
      throw new FileError(
        `${label} lies within more than ${MOST_NESTED} archives`,
        "Unpack the outer ones, and give what they hold instead.",
      );
    const copy = new SpillFile(`unpacking ${label}`);
    this.closings.push(() => {
      copy.close();
    });
    for await (const piece of this.bytesOf(member)) copy.append(piece);
    const file = new RecordedFile(label, copy.descriptor);
    const format = this.formatOf(file);
    if (!format) return undefined;
    const recording = await format.open(file, { ...this.context, depth: depth + 1 });
    this.closings.push(() => recording.close?.());
    return { format, recording };
  }

  private bytesOf(member: Member): AsyncGenerator<Buffer> {
    return bytesOf(this.file, member, this.context.closed);
  }
}
