import type { Source, SourceContext, SourceFormat } from "./source.js";
import { TextSource } from "./text/source.js";

const TEXT: SourceFormat = { open: (context) => new TextSource(context) };

/** The formats that are read. What none of the others claims is text. */
export const SOURCE_FORMATS: SourceFormat[] = [TEXT];

export function isSought(head: Buffer): boolean {
  return SOURCE_FORMATS.some((format) => format.seeksIn?.(head));
}

/** `head` is given for a file that a format has claimed. */
export function openSource(context: SourceContext, head?: Buffer): Source {
  return (SOURCE_FORMATS.find((format) => head && format.seeksIn?.(head)) ?? TEXT).open(context);
}
