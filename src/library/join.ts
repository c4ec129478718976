import { PortTypeError } from "../core/errors.js";
import { checkPortCount, parsePortType, PortType } from "../core/messages/port-type.js";
import { Instant } from "../core/time/instant.js";
import { blendTrees, interpolate, isPlainObject } from "../operators/align/rules/linear.js";
import { type Interpolate, JOIN_PORTS, JoinOperator } from "../operators/join/join.js";
import { MessageOperator } from "./message-operator.js";
import type { Message, ValueOf } from "./message.js";
import { type AllOptions, checkNames, settingsOf } from "./options.js";
import type { MessageTable } from "./table.js";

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

  constructor(id: string, portTypes: Types, options: JoinOptions = {}) {
    if (!(Symbol.iterator in Object(portTypes)))
      throw new PortTypeError("a join takes a list with the type of each port");
    const ports = Array.from(portTypes, (type, port) => ({ id: `i${port + 1}`, type: parsePortType(type) }));
    checkNames(options, ["how", "every", "oneToOne", "sourceTimes"]);
    const settings = settingsOf(false, checkPortCount(JOIN_PORTS, ports.length), options);
    const { sourceTimes = false, by } = options;
    super(id, {
      ...settings,
      ports,
      outputs: ports.length,
      traits: sourceTimes,
      sourceTimes,
      build: (table) => new JoinOperator(table, settings.alignment, () => false, tableInterpolator(table, by)),
    });
    this.portTypes = portTypes;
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
}

/** Adds a message that lies between two others. It keeps the time that the earlier came with. */
function tableInterpolator(table: MessageTable, by: string | undefined): Interpolate {
  const time = new Instant();
  return (_, earlier, later, share) => {
    const entry = table.get(earlier);
    const value = blend(entry.message.value, table.get(later).message.value, share, by);
    return table.add({ ...entry, message: { ...entry.message, value } }, time.load(table.times, earlier));
  };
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
    new Join(id, new Array<Type>(checkPortCount(JOIN_PORTS, ports)).fill(type), options);
}

export const makeNumberJoin = factoryOf(PortType.NUMBER);
export const makeBooleanJoin = factoryOf(PortType.BOOLEAN);
export const makeVectorNumberJoin = factoryOf(PortType.VECTOR_NUMBER);
export const makeVectorBooleanJoin = factoryOf(PortType.VECTOR_BOOLEAN);
