import { UsageError } from "../core/errors.js";
import { checkPortCount, parsePortType, PortType } from "../core/messages/port-type.js";
import { DemuxOperator } from "../operators/demux/demux.js";
import { DEMUX_PORTS, type Router } from "../operators/demux/routing.js";
import { MessageOperator } from "./message-operator.js";
import type { Message, ValueOf } from "./message.js";
import { checkNames, type CommonOptions, settingsOf } from "./options.js";
import type { MessageTable } from "./table.js";

/** In a list of values for each port, the data comes first and then the controls. */
export interface DemultiplexerOptions extends CommonOptions {
  /** A control keeps its value until its next message. */
  hold?: boolean;
  /** Adds a last output, for the messages whose controls are all false. */
  otherwise?: boolean;
}

/** Sends each data message to every output whose control is true at its time. */
export class Demultiplexer<Type extends PortType = typeof PortType.ANY> extends MessageOperator {
  readonly portCount: number;

  constructor(
    id: string,
    portCount: number,
    portType: Type = PortType.ANY as Type,
    options: DemultiplexerOptions = {},
  ) {
    const { hold, match, otherwise = false } = options;
    checkNames(options, ["hold", "otherwise"]);
    if (hold && match !== undefined && match !== "backward")
      throw new UsageError("hold means a backward match, so it cannot go with another");
    const controls = Array.from({ length: checkPortCount(DEMUX_PORTS, portCount) }, (_, index) => ({
      id: `c${index + 1}`,
      type: PortType.BOOLEAN,
    }));
    const settings = settingsOf(true, portCount + 1, hold ? { ...options, match: "backward" } : options);
    super(id, {
      ...settings,
      ports: [{ id: "i1", type: parsePortType(portType) }, ...controls],
      outputs: portCount + Number(otherwise),
      traits: otherwise,
      build: (table) =>
        new DemuxOperator(table, settings.alignment, () => false, routerOf(table, portCount, otherwise)),
    });
    this.portCount = portCount;
  }

  /** There is one data port, and it is number 0. */
  receiveData(message: Message<ValueOf<Type>>, port = 0): void {
    if (port !== 0) throw this.unknownPort(port);
    this.offer(message, 0);
  }

  /** Controls count from 0, as outputs do. */
  receiveControl(message: Message<boolean>, port: number): void {
    if (!Number.isInteger(port) || port < 0 || port >= this.portCount) throw this.unknownPort(port);
    this.offer(message, port + 1);
  }

  /** For each output port, the messages that have become certain since the last call. */
  execute(): Message<ValueOf<Type>>[][] {
    return this.takeByPort(false) as Message<ValueOf<Type>>[][];
  }

  /** The same, once input has ended. */
  finish(): Message<ValueOf<Type>>[][] {
    return this.takeByPort(true) as Message<ValueOf<Type>>[][];
  }
}

function routerOf(table: MessageTable, controls: number, otherwise: boolean): Router {
  const chosen = new Int32Array(controls);
  return {
    chosen,
    route(set, base) {
      let count = 0;
      for (let output = 0; output < controls; output++)
        if (table.get(set[base + output + 1]).message.value) chosen[count++] = output;
      if (count === 0 && otherwise) chosen[count++] = controls;
      return count;
    },
  };
}
