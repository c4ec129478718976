import type { DropListener } from "../../core/messages/ledger.js";
import { type Messages, NO_MESSAGE } from "../../core/messages/messages.js";
import type { PortNeed } from "../../core/messages/port-type.js";
import type { Results } from "../../core/messages/results.js";
import { Instant } from "../../core/time/instant.js";
import { Aligner } from "../align/aligner.js";
import type { Alignment } from "../align/matcher.js";
import { RULES } from "../align/rules/index.js";
import { shareBetween } from "../align/rules/linear.js";

/** Makes a message that lies this share of the way from an earlier one of a port to a later. */
export type Interpolate = (port: number, earlier: number, later: number, share: number) => number;

/** Results that still have the earlier of each two messages to interpolate between. */
export interface Sets {
  readonly results: Results;
  /** Laid out like the results' messages: the later of the two, or NO_MESSAGE. */
  readonly later: Int32Array;
  /** How far a result's time lies between the two messages at this place. */
  shareAt(result: number, place: number): number;
}

export interface Interpolation {
  /** Replaces the earlier messages, from this result on. */
  replace(sets: Sets, first: number): void;
}

export const JOIN_PORTS: PortNeed = { name: "join", least: 2 };

/** Each set is a result, once its pairs of messages have been interpolated. */
export class JoinOperator extends Aligner implements Sets {
  readonly results = this.sets;
  private readonly followsLead: boolean;
  private readonly time = new Instant();

  constructor(
    messages: Messages,
    alignment: Alignment,
    listener: DropListener,
    private readonly interpolation?: Interpolation,
  ) {
    super(messages, alignment, listener);
    this.followsLead = followsLead(alignment);
  }

  get later(): Int32Array {
    return this.matcher.later;
  }

  step(): boolean {
    const first = this.results.count;
    try {
      return this.align();
    } finally {
      if (this.followsLead) this.ledgers[0].used += this.results.count - first;
      if (this.results.count > first) this.interpolation?.replace(this, first);
    }
  }

  shareAt(result: number, place: number): number {
    const { times } = this.matcher.messages;
    const time = this.results.loadTime(result, times, this.time);
    return shareBetween(time, times, this.results.messages[place], this.later[place]);
  }
}

/** Interpolates a message at a time. */
export function oneByOne({ ports }: Alignment, interpolate: Interpolate): Interpolation {
  const linearPorts = ports.flatMap(({ match }, port) => (RULES[match].needsBoth ? port : []));
  return {
    replace(sets, first) {
      const { count, messages, width } = sets.results;
      for (const port of linearPorts) {
        for (let result = first, at = first * width + port; result < count; result++, at += width) {
          if (sets.later[at] !== NO_MESSAGE)
            messages[at] = interpolate(port, messages[at], sets.later[at], sets.shareAt(result, at));
        }
      }
    },
  };
}

/** Whether the output times are those of the lead's messages. */
export function followsLead({ every, how }: Alignment): boolean {
  return !every && how !== "outer";
}
