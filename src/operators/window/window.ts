// One window, and the windows of one key.
import { type SavedScalar, Scalar } from "../../core/expressions/scalar.js";
import { Instant } from "../../core/time/instant.js";
import type { Accumulator, Latest, WindowSpan } from "./aggregates/definition.js";
import type { KeyForm } from "./series-keys.js";
import type { SavedStars, StarAccumulators } from "./star-accumulators.js";
import type { StarField } from "./stars.js";

interface SavedWindow {
  times: [start: string, end: string, last: string];
  rows: number;
  line: number;
  followsGap: boolean;
  texts: [start: string, end: string];
  label: SavedScalar;
  accumulators: unknown[];
  stars: SavedStars;
}

export interface SavedSeries {
  text: string;
  key: SavedScalar[];
  latest: [value: SavedScalar, time: string][];
  lastEnd: string;
  starFields: readonly StarField[];
  windows: SavedWindow[];
  isOpen: boolean;
}

export type WindowTimes = Pick<Window, "start" | "end" | "startText" | "endText">;

export const NO_GROUP = -1;
const NO_FIELDS: readonly StarField[] = [];

export class Window implements WindowSpan {
  readonly start = new Instant();
  readonly end = new Instant().set(Infinity, 0);
  readonly last = new Instant();
  /** Its place in the order of writing. A window whose end has moved since is put back when its turn comes. */
  readonly due = new Instant();
  rows = 0;
  /** That of its rows which have yet to be aggregated. */
  group = NO_GROUP;
  /** That of its first row. */
  line = 0;
  followsGap = false;
  /** Its times as they came, where they are written so. */
  startText = "";
  endText = "";
  /** What its rows have in the field of `--runs`. */
  label = new Scalar();
  /** One for each aggregate that is called. */
  accumulators: Accumulator[] = [];
  stars: StarAccumulators | undefined = undefined;

  constructor(
    readonly series: KeyWindows,
    /** Among the windows of its key. */
    readonly number: number,
  ) {}

  save(): SavedWindow {
    const { followsGap, line, rows } = this;
    return {
      times: [this.start.save(), this.end.save(), this.last.save()],
      rows,
      line,
      followsGap,
      texts: [this.startText, this.endText],
      label: this.label.save(),
      accumulators: this.accumulators.map((accumulator) => accumulator.save()),
      stars: this.stars?.save() ?? [],
    };
  }

  /** It must have its accumulators. */
  load({ accumulators, followsGap, label, line, rows, stars, texts, times }: SavedWindow): void {
    Object.assign(this, { followsGap, line, rows, label: Scalar.load(label) });
    [this.start, this.end, this.last].forEach((time, place) => time.restore(times[place]));
    [this.startText, this.endText] = texts;
    this.accumulators.forEach((accumulator, place) => {
      accumulator.load(accumulators[place]);
    });
    this.stars?.load(stars);
  }
}

export class KeyWindows {
  /** Those that are yet to be written, from the oldest. */
  readonly windows: Window[] = [];
  /** The one that can take more rows. */
  open: Window | undefined = undefined;
  begun = 0;
  /** The fields that `*` has stood for in its rows. */
  starFields = NO_FIELDS;

  constructor(
    /** In the order of the keys' first rows. */
    readonly number: number,
    /** Its key, as `Keys` spells it. */
    readonly text: string,
    /** The values of its key's fields, or how to get them from the text. */
    readonly key: readonly Scalar[] | KeyForm,
    /** One for each aggregate that is called. */
    readonly latest: readonly Latest[],
  ) {}

  /** `lastEnd` is that of its last window of `--every`. */
  save(key: readonly Scalar[], lastEnd: Instant): SavedSeries {
    return {
      text: this.text,
      key: key.map((value) => value.save()),
      latest: this.latest.map(({ time, value }) => [value.save(), time.save()]),
      lastEnd: lastEnd.save(),
      starFields: [...this.starFields],
      windows: this.windows.map((window) => window.save()),
      isOpen: this.open !== undefined,
    };
  }

  loadLatest(saved: SavedSeries["latest"]): void {
    saved.forEach(([value, time], place) => {
      Object.assign(this.latest[place].value, Scalar.load(value));
      this.latest[place].time.restore(time);
    });
  }
}
