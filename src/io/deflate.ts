// Writes gzip as whole members. On logs, the kernel is three to four times as fast as zlib, for files of the same size.
import { copyBytes } from "../core/bytes.js";
import { lazy } from "../core/lazy.js";
import type { Arena } from "../core/rows/arena.js";
import type { SecondThread } from "../core/second-thread/second-thread.js";
import { THRESHOLDS } from "../core/thresholds.js";
import { copyOf, giveBack, joined } from "./buffers.js";

/** Deflate, with no name and no time, from Unix. */
const HEADER = Buffer.from([0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3]);
/** More than the kernel and the trailer ever add to twice the length. */
const SPARE_BYTES = 512;

/** The addresses at which one member is made. */
interface Workspace {
  text: number;
  room: number;
  member: number;
}

export class Deflater {
  /** One for each thread. They are reserved at once, so that a run which has used up its memory can still write its rows. */
  private readonly workspaces: Workspace[];

  constructor(private readonly resources: { arena: Arena; spareThread: SecondThread | undefined }) {
    const { arena } = resources;
    this.workspaces = [0, 1].map(() => ({
      text: arena.allocate(THRESHOLDS.memberBytes).start,
      room: arena.allocate(arena.kernel.roomToDeflate()).start,
      member: arena.allocate(THRESHOLDS.memberBytes * 2 + SPARE_BYTES).start,
    }));
  }

  /** It takes the bytes back. The members are the same with and without a thread. */
  readonly pack = (bytes: Buffer): Buffer => {
    const { leastDeflatedBytes, memberBytes } = THRESHOLDS;
    const [own, other] = this.workspaces;
    const members: Buffer[] = [];
    // Zlib has the fixed codes, which suit a few rows better.
    if (bytes.length < leastDeflatedBytes) members.push(lazy("node:zlib").gzipSync(bytes));
    else
      for (let at = 0; at < bytes.length; at += memberBytes * 2) {
        const second = bytes.subarray(at + memberBytes, at + memberBytes * 2);
        const finishSecond = second.length > 0 ? this.begin(second, other, this.resources.spareThread) : undefined;
        members.push(this.begin(bytes.subarray(at, at + memberBytes), own)());
        if (finishSecond) members.push(finishSecond());
      }
    giveBack(bytes);
    return members.length > 1 ? joined(members) : members[0];
  };

  /** What it returns gives the member, and must be called just once. */
  private begin(bytes: Buffer, { member, room, text }: Workspace, thread?: SecondThread): () => Buffer {
    const { arena } = this.resources;
    copyBytes(bytes, arena.bytes, text);
    const args = [text, text + bytes.length, room, member + HEADER.length] as const;
    const deflate = thread?.call("deflate", ...args) ?? (() => arena.kernel.deflate(...args));
    const checksum = lazy("node:zlib").crc32(bytes);
    return () => {
      const end = deflate() >>> 0;
      arena.bytes.set(HEADER, member);
      arena.view.setUint32(end, checksum, true);
      arena.view.setUint32(end + 4, bytes.length, true);
      return copyOf(arena.bytes.subarray(member, end + 8));
    };
  }
}
