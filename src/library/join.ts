import { PortTypeError } from "../core/errors.js";
import { NO_MESSAGE } from "../core/messages/messages.js";
import { checkPortCount, parsePortType, PortType } from "../core/messages/port-type.js";
import { Aligner } from "../operators/align/aligner.js";
import { blendTrees, interpolate, isPlainObject, shareBetween } from "../operators/align/rules/linear.js";
import { type Emit, MessageOperator } from "./message-operator.js";
import type { Message, ValueOf } from "./message.js";
import { type AllOptions, checkNames, settingsOf } from "./options.js";

export interface JoinOptions extends AllOptions {
  /** Gives each message after the lead's a `sourceTime`. */
  sourceTimes?: boolean;
}

/** For each output port, its new messages. */
export type JoinResults<Types extends readonly PortType[]> = {
  -readonly [Port in keyof Types]: Message<ValueOf<Types[Port]>>[];
};

/** Lines up two or more ports by time. Each output port has the type of the input port with its number. */
export class Join<const Types extends readonly PortType[] = PortType[]> extends MessageOperator {
  readonly portTypes: Types;
  private readonly sourceTimes: boolean;
  private readonly by: string | undefined;

  constructor(id: string, portTypes: Types, options: JoinOptions = {}) {
    if (!(Symbol.iterator in Object(portTypes)))
      throw new PortTypeError("a join takes a list with the type of each port");
    const ports = Array.from(portTypes, (type, port) => ({ id: `i${port + 1}`, type: parsePortType(type) }));
    checkNames(options, ["how", "every", "oneToOne", "sourceTimes"]);
    const settings = settingsOf("join", checkPortCount("join", ports.length), options);
    const { sourceTimes = false, by } = options;
    super(id, {
      ...settings,
      ports,
      outputs: ports.length,
      traits: sourceTimes,
      build: (table) => new Aligner(table, settings.alignment, () => false),
    });
    this.portTypes = portTypes;
    this.sourceTimes = sourceTimes;
    this.by = by;
  }

  /** Ports count from 0. */
  receiveData<Port extends number>(message: Message<ValueOf<Types[Port]>>, port: Port): void {
    if (!Number.isInteger(port) || port < 0 || port >= this.portTypes.length) throw this.unknownPort(port);
    this.offer(message, port);
  }

  /** The messages that have become certain since the last call. A port with no match for a time has no message for it. */
  execute(): JoinResults<Types> {
    return this.takeByPort(false) as JoinResults<Types>;
  }

  /** The same, once input has ended. */
  finish(): JoinResults<Types> {
    return this.takeByPort(true) as JoinResults<Types>;
  }

  protected emitBatch(emit: Emit): void {
    const { table } = this;
    const { sets, matcher } = this.core;
    for (let set = 0; set < sets.count; set++) {
      const origin = sets.origins[set];
      const time =
        origin === NO_MESSAGE ? this.computedTime(matcher.loadTimeOf(set, this.time).ticks) : this.timeOf(origin);
      for (let port = 0, at = set * sets.width; port < sets.width; port++, at++) {
        if (sets.messages[at] === NO_MESSAGE) continue;
        const { isShifted, message } = table.get(sets.messages[at]);
        const isOwnTime =
          !isShifted && matcher.loadTimeOf(set, this.time).compareAt(table.times, sets.messages[at]) === 0;
        const result = { ...message, time: isOwnTime ? message.time : time };
        if (sets.later[at] !== NO_MESSAGE) {
          const share = shareBetween(
            matcher.loadTimeOf(set, this.time),
            table.times,
            sets.messages[at],
            sets.later[at],
          );
          result.value = blend(message.value, table.get(sets.later[at]).message.value, share, this.by);
        }
        if (this.sourceTimes && port > 0) result.sourceTime = message.time;
        emit(port, result);
      }
    }
    sets.count = 0;
  }
}

/** Interpolates the numbers in two values, and takes all else, the key included, from the earlier. */
function blend(from: unknown, to: unknown, share: number, key?: string): unknown {
  const blended = blendTrees(from, to, (earlier, later) => {
    if (typeof earlier !== "number") return earlier;
    return typeof later === "number" ? interpolate(earlier, later, share) : (later ?? null) === null ? null : earlier;
  });
  return key !== undefined && isPlainObject(from) && key in from
    ? { ...(blended as object), [key]: from[key] }
    : blended;
}

function factoryOf<Type extends PortType>(type: Type) {
  return (id: string, ports: number, options?: JoinOptions): Join<Type[]> =>
    new Join(id, new Array<Type>(checkPortCount("join", ports)).fill(type), options);
}

export const makeNumberJoin = factoryOf(PortType.NUMBER);
export const makeBooleanJoin = factoryOf(PortType.BOOLEAN);
export const makeVectorNumberJoin = factoryOf(PortType.VECTOR_NUMBER);
export const makeVectorBooleanJoin = factoryOf(PortType.VECTOR_BOOLEAN);
