import type { DropListener } from "../../core/messages/ledger.js";
import { type Messages, NO_MESSAGE } from "../../core/messages/messages.js";
import type { PortNeed } from "../../core/messages/port-type.js";
import { Instant } from "../../core/time/instant.js";
import { Aligner } from "../align/aligner.js";
import type { Alignment } from "../align/matcher.js";
import { RULES } from "../align/rules/index.js";
import { shareBetween } from "../align/rules/linear.js";

/** Makes a message that lies this share of the way from an earlier one of a port to a later. */
export type Interpolate = (port: number, earlier: number, later: number, share: number) => number;

export const JOIN_PORTS: PortNeed = { name: "join", least: 2 };

/** Each set is a result, once its pairs of messages have been interpolated. */
export class JoinOperator extends Aligner {
  readonly results = this.sets;
  private readonly followsLead: boolean;
  private readonly linearPorts: number[];
  private readonly time = new Instant();

  constructor(
    messages: Messages,
    alignment: Alignment,
    listener: DropListener,
    private readonly interpolate?: Interpolate,
  ) {
    super(messages, alignment, listener);
    this.followsLead = followsLead(alignment);
    this.linearPorts = alignment.ports.flatMap(({ match }, port) => (RULES[match].needsBoth ? port : []));
  }

  step(): boolean {
    const first = this.results.count;
    try {
      return this.align();
    } finally {
      if (this.followsLead) this.ledgers[0].used += this.results.count - first;
      for (const port of this.linearPorts) this.interpolateFrom(first, port);
    }
  }

  private interpolateFrom(first: number, port: number): void {
    const { interpolate, matcher, results } = this;
    const { later } = matcher;
    for (
      let result = first, at = first * results.width + port;
      interpolate && result < results.count;
      result++, at += results.width
    ) {
      if (later[at] === NO_MESSAGE) continue;
      const { times } = matcher.messages;
      const share = shareBetween(results.loadTime(result, times, this.time), times, results.messages[at], later[at]);
      results.messages[at] = interpolate(port, results.messages[at], later[at], share);
    }
  }
}

/** Whether the output times are those of the lead's messages. */
export function followsLead({ every, how }: Alignment): boolean {
  return !every && how !== "outer";
}
