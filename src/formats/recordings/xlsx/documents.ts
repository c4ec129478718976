// The XML documents in a workbook's archive, each read as a stream. No DTD is taken, so no entity but XML's own is expanded.
import { LimitError } from "../../../core/errors.js";
import { lazy } from "../../../core/lazy.js";
import { formatBytes, printable } from "../../../core/words.js";
import { codeOf } from "../../../io/failure.js";
import type { RecordedFile } from "../file.js";
import { checkSize, damaged, type RecordingContext } from "../recording.js";
import { type Member, readDirectory } from "../zip/directory.js";
import { bytesOf } from "../zip/member.js";

export type Attributes = Readonly<Record<string, string | undefined>>;

/** Elements are named without their prefix. */
export interface Visitor {
  open(name: string, attributes: Attributes, parent: string | undefined): void;
  text?(text: string): void;
  close?(name: string): void;
  plain?: PlainElements;
}

/** A way past the parser for the elements that make up most of a document, where they are written as usual. */
export interface PlainElements {
  name: string;
  parent: string;
  /** Takes whole ones from this place on, as the visitor would. Returns the place after them. */
  take(text: string, at: number): number;
}

/** For patterns: text that XML reads as it stands, and the one prefix that writers use. */
export const PLAIN_TEXT = String.raw`[^<>&\0-\x08\x0b-\x1f\ufffe\uffff]*`;
export const PREFIX = "(?:x:)?";

const MOST_DEPTH = 64;

export class Documents {
  /** By path in lower case, since that is how they are compared. */
  private readonly members: Map<string, Member>;

  constructor(
    readonly file: RecordedFile,
    readonly context: RecordingContext,
  ) {
    const all = readDirectory(file, (bytes) => {
      checkSize(file, "its list of members", bytes, context);
    });
    this.members = new Map(all.map((member) => [member.name.toLowerCase(), member]));
  }

  /** For one whose content is kept, and so must fit in memory. `what` names it if it does not. */
  async load(path: string, what: string, visitor: Visitor): Promise<void> {
    checkSize(this.file, what, this.memberAt(path).size, this.context);
    const steps = this.walk(path, visitor);
    while (!(await steps.next()).done);
  }

  /** It pauses after each piece. */
  async *walk(path: string, visitor: Visitor): AsyncGenerator<undefined> {
    const { parser, progress, write } = this.parserFor(path, visitor);
    let decoder: InstanceType<typeof TextDecoder> | undefined;
    try {
      for await (const piece of bytesOf(this.file, this.memberAt(path), this.context.closed)) {
        decoder ??= new TextDecoder(encodingOf(piece), { fatal: true });
        this.checkLength(path, progress.bytesSinceTag);
        progress.bytesSinceTag += piece.length;
        write(decoder.decode(piece, { stream: true }));
        yield;
      }
    } catch (error) {
      throw codeOf(error) === "ERR_ENCODING_INVALID_ENCODED_DATA" ? this.fault(path, "is not Unicode") : error;
    }
    parser.close();
  }

  /** Of what is held whole before it is used: a tag, a text or a row. */
  checkLength(path: string, length: number): void {
    const { mostRecordBytes } = this.context;
    if (length <= mostRecordBytes) return;
    throw new LimitError(
      `${this.file.label}: ${printable(path, 500)} has a row or a text that is longer than the limit of ${formatBytes(mostRecordBytes)}`,
      "Raise --max-record, if the file is to be trusted.",
    );
  }

  fault(path: string, cause: string): Error {
    return damaged(this.file, `${printable(path, 500)} ${cause}`);
  }

  private memberAt(path: string): Member {
    const member = this.members.get(path.toLowerCase());
    if (!member) throw this.fault(path, "is missing");
    return member;
  }

  private parserFor(path: string, visitor: Visitor) {
    const parser = new (lazy("saxes").SaxesParser)({ position: false, xmlns: false });
    const progress = { bytesSinceTag: 0 };
    const open: string[] = [];
    const { plain } = visitor;
    let closedPlain = 0;
    const refuse = (cause: string) => {
      throw this.fault(path, cause);
    };
    parser.on("error", ({ message }) => refuse(`is not XML (${printable(message.replace(/\.$/, ""))})`));
    parser.on("doctype", () => refuse("has a DTD, which no workbook may"));
    parser.on("opentag", ({ name, attributes }) => {
      const local = name.slice(name.indexOf(":") + 1);
      visitor.open(local, attributes, open.at(-1));
      if (open.push(local) > MOST_DEPTH) refuse("is nested too deeply");
      progress.bytesSinceTag = 0;
    });
    parser.on("closetag", () => {
      const local = open.pop() as string;
      visitor.close?.(local);
      if (local === plain?.name && open.at(-1) === plain.parent) closedPlain++;
    });
    for (const event of ["text", "cdata"] as const) parser.on(event, (text) => visitor.text?.(text));
    const write = (text: string) => {
      let at = 0;
      for (let end; plain && (end = text.indexOf(`${plain.name}>`, at)) >= 0;) {
        const sign = end + plain.name.length;
        parser.write(text.slice(at, sign));
        // The `>` goes alone, so that a closed element proves that the parser is just past it, and not in a comment.
        const before = closedPlain;
        parser.write(">");
        at = sign + 1;
        if (closedPlain === before) continue;
        at = plain.take(text, at);
        progress.bytesSinceTag = 0;
      }
      parser.write(text.slice(at));
    };
    return { parser, progress, write };
  }
}

function encodingOf([first]: Buffer): string {
  return first === 0xff ? "utf-16le" : first === 0xfe ? "utf-16be" : "utf-8";
}
