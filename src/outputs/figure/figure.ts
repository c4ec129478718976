// What plot has found, as plain JSON. The terminal and the page both draw from it.

export interface Figure {
  title: string;
  axis: TimeAxis;
  /** The times of the first and the last row. */
  extent: Interval;
  panels: Panel[];
}

export interface Interval {
  from: number;
  to: number;
}

/** Times are doubles that count from `origin`, so that those of an epoch keep their last digits. */
export interface TimeAxis {
  label: string;
  /** A whole number: of seconds for dates, and otherwise of the times' own unit. */
  origin: string;
  dates?: {
    lacks?: "date" | "year";
    /** From each time on, the seconds by which the wall clock is ahead. The first holds for earlier times too. */
    offsets: [time: number, seconds: number][];
  };
}

/** Its lines share one scale. */
export interface Panel {
  lines: Series[];
  bands: Band[];
}

export interface Series {
  name: string;
  /** They never fall. */
  times: number[];
  values: number[];
  /** Of each value as it was read, or "" if JavaScript prints it so. */
  digits: string[];
  /** The places of the points that come after a gap. */
  gaps: number[];
  /** Of the values that were read. There are fewer points if they were thinned. */
  count: number;
  /** Nothing for the band of one text. */
  extremes?: { min: Extreme; max: Extreme };
}

/** A series of booleans, whose values are 0 and 1. */
export interface Band extends Series {
  /** For each point, the share that was on of the values from it to the next, which thinning may have left out. */
  shares: number[];
}

export interface Extreme {
  digits: string;
  /** The first at which it came, as the input spells times. */
  time: string;
}
