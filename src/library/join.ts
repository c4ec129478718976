import { PortTypeError } from "../core/errors.js";
import { checkPortCount, parsePortType, PortType } from "../core/messages/port-type.js";
import { Instant } from "../core/time/instant.js";
import { isPlainObject } from "../operators/align/rules/linear.js";
import { blendValues, VALUE } from "../operators/join/interpolation/messages.js";
import { Methods } from "../operators/join/interpolation/methods.js";
import type { Request } from "../operators/join/interpolation/requests.js";
import { type Interpolate, JOIN_PORTS, JoinOperator, oneByOne } from "../operators/join/join.js";
import { type Interpolation, requestsOf } from "./interpolation.js";
import { MessageOperator } from "./message-operator.js";
import type { Message, ValueOf } from "./message.js";
import { type AllOptions, checkNames, type PerPort, settingsOf } from "./options.js";
import type { MessageTable } from "./table.js";

export interface JoinOptions extends AllOptions {
  /** Gives each message after the lead's a `sourceTime`. */
  sourceTimes?: boolean;
  /** Under `match: "linear"`, the parts of a value that are not plain numbers, like `{ yaw: "degrees" }`. */
  interpolate?: PerPort<Interpolation>;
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
    checkNames(options, ["how", "every", "oneToOne", "sourceTimes", "interpolate"]);
    const settings = settingsOf(false, checkPortCount(JOIN_PORTS, ports.length), options);
    const { sourceTimes = false, by } = options;
    const requests = requestsOf(options.interpolate, ports, settings.alignment);
    super(id, {
      ...settings,
      ports,
      outputs: ports.length,
      traits: requests.flat().length > 0 ? JSON.stringify([sourceTimes, requests]) : sourceTimes,
      sourceTimes,
      build: (table) =>
        new JoinOperator(
          table,
          settings.alignment,
          () => false,
          oneByOne(settings.alignment, tableInterpolator(table, by, requests)),
        ),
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
function tableInterpolator(table: MessageTable, by: string | undefined, requests: readonly Request[][]): Interpolate {
  const time = new Instant();
  const methods = requests.map((own) => (own.length > 0 ? new Methods(own, VALUE) : undefined));
  return (port, earlier, later, share) => {
    const entry = table.get(earlier);
    const from = entry.message.value;
    const blended = blendValues(from, table.get(later).message.value, share, methods[port]);
    const hasKey = by !== undefined && isPlainObject(from) && by in from;
    const value = hasKey ? { ...(blended as object), [by]: from[by] } : blended;
    return table.add({ ...entry, message: { ...entry.message, value } }, time.load(table.times, earlier));
  };
}

function factoryOf<Type extends PortType>(type: Type) {
  return (id: string, ports: number, options?: JoinOptions): Join<Type[]> =>
    new Join(id, new Array<Type>(checkPortCount(JOIN_PORTS, ports)).fill(type), options);
}

export const makeNumberJoin = factoryOf(PortType.NUMBER);
export const makeBooleanJoin = factoryOf(PortType.BOOLEAN);
export const makeVectorNumberJoin = factoryOf(PortType.VECTOR_NUMBER);
export const makeVectorBooleanJoin = factoryOf(PortType.VECTOR_BOOLEAN);
