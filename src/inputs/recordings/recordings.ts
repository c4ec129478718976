// The recordings that a run has open, and the way from `FILE:PART` to one of their parts.
import { FileError, UsageError } from "../../core/errors.js";
import { remembered } from "../../core/remembered.js";
import { count, didYouMean, grouped, printable, quoted, shellWord } from "../../core/words.js";
import { RecordedFile } from "../../formats/recordings/file.js";
import { formatOfRecording } from "../../formats/recordings/formats.js";
import type { Part, Recording, RecordingContext, RecordingFormat } from "../../formats/recordings/recording.js";
import { attempt } from "../../io/failure.js";
import type { Location } from "../../io/location.js";
import { openLocation } from "../../io/read-file.js";
import { isCompressed } from "../../io/unpack.js";

export interface OpenRecording {
  format: RecordingFormat;
  recording: Recording;
}

const MOST_LISTED = 100;

export class Recordings {
  private readonly byIdentity = new Map<string, Promise<OpenRecording>>();
  private readonly closings: (() => void)[] = [];

  constructor(private readonly context: RecordingContext) {}

  /** Nothing for any other kind of file. */
  async open(location: Location): Promise<OpenRecording | undefined> {
    const known = this.byIdentity.get(location.identity);
    if (known || location.kind !== "regular") return known;
    const opened = attempt(`read ${location.label}`, () => openLocation(location));
    const file = new RecordedFile(location.label, opened.descriptor);
    const format = formatOfRecording(file);
    if (!format) {
      const isPacked = isCompressed(file.read(0, 4));
      opened.close();
      if (isPacked && location.part !== undefined)
        throw new UsageError(
          `${location.label} is compressed as a whole, so it has no part ${quoted(location.part)}`,
          `If it holds a recording, unpack it to a file, and give that instead. If it holds text, leave out :${location.part}.`,
        );
      return undefined;
    }
    this.closings.push(() => {
      opened.close();
    });
    return remembered(this.byIdentity, location.identity, async () => {
      const recording = await format.open(file, this.context);
      this.closings.push(() => recording.close?.());
      return { format, recording };
    });
  }

  close(): void {
    for (const close of this.closings.splice(0).reverse()) close();
  }
}

/** A file that has one part needs none named. */
export async function partOf(
  { format, recording }: OpenRecording,
  { label, part: name, path }: Location,
): Promise<Part> {
  const part = name === undefined ? undefined : await recording.find(name);
  if (part) return part;
  const names = await recording.list();
  const { partTitle, title } = format;
  if (name === undefined && names.length === 1) return (await recording.find(names[0])) as Part;
  if (names.length === 0) throw new FileError(`${label} is ${title} with no ${partTitle} that has anything in it`);
  if (names[0] === "") throw new UsageError(`${label} is ${title}, which has no parts`, `Leave out :${name}.`);
  const more =
    names.length > MOST_LISTED ? `, and ${grouped(names.length - MOST_LISTED)} more, which streamop inspect lists` : "";
  const choices = `${names
    .slice(0, MOST_LISTED)
    .map((one) => printable(one))
    .join(", ")}${more}.`;
  if (name !== undefined)
    throw new UsageError(
      `${label} has no ${partTitle} ${quoted(name)} with anything in it`,
      `${didYouMean(name, names)}It has: ${choices}`,
    );
  throw new UsageError(
    `${label} has ${count(names.length, partTitle)}`,
    `Name one, as in ${shellWord(`${path}:${names[0]}`)}. They are: ${choices}`,
  );
}
