import { ValueTypeError } from "../core/errors.js";
import { PortType } from "../core/messages/port-type.js";
import { type Instant, LOW_LIMIT } from "../core/time/instant.js";
import { absolute, formatTicks, parseTicks, TICKS_PER_UNIT } from "../core/time/ticks.js";

export type Time = number | bigint;

export interface Message<Value = unknown> {
  time: Time;
  value: Value;
  /** With the option `sourceTimes`, the time that a matched message came in with. */
  sourceTime?: Time;
}

/** A message with its port's name, like `i1`, `c2` or `o3`. */
export interface TaggedMessage<Value = unknown> extends Message<Value> {
  port: string;
}

export type ValueOf<Type extends PortType> = {
  number: number;
  boolean: boolean;
  vector_number: number[];
  vector_boolean: boolean[];
  any: unknown;
}[Type];

const MILLION = LOW_LIMIT / 1e9;
const TOO_LARGE = 10n ** 19n;

/** A number counts as the decimal that it prints as, so 0.1 is exactly a tenth. */
export function loadTime(instant: Instant, time: unknown): Instant {
  if (typeof time === "number" && Number.isSafeInteger(time) && time >= 0) {
    const rest = time % MILLION;
    return instant.set((time - rest) / MILLION, rest * 1e9);
  }
  const isWhole = typeof time === "bigint" && absolute(time) < TOO_LARGE;
  const ticks = isWhole ? time * TICKS_PER_UNIT : typeof time === "number" ? parseTicks(String(time)) : undefined;
  if (ticks === undefined)
    throw new ValueTypeError(`a time must be a number or a bigint below 10^19, not ${String(time)}`);
  return instant.setTicks(ticks);
}

/** A computed time is a bigint if the lead's are, and it is whole. */
export function timeOfTicks(ticks: bigint, prefersBigint: boolean): Time {
  return prefersBigint && ticks % TICKS_PER_UNIT === 0n ? ticks / TICKS_PER_UNIT : Number(formatTicks(ticks));
}

export function checkedMessage<Given extends Message>(message: Given): Given {
  if (typeof message === "object" && (message as Given | null)) return message;
  throw new ValueTypeError("a message must be an object with a time and a value");
}

/** Vectors are copied, so that the caller may fill its array again. */
export function checkedValue(value: unknown, type: PortType, port: string): unknown {
  if (type === PortType.ANY || typeof value === type) return value;
  const elementType =
    type === PortType.VECTOR_NUMBER ? "number" : type === PortType.VECTOR_BOOLEAN ? "boolean" : undefined;
  const elements = elementType && Array.isArray(value) ? [...(value as unknown[])] : undefined;
  if (elements?.every((element) => typeof element === elementType)) return elements;
  const found = Array.isArray(value)
    ? `an array of ${[...new Set(value.map((element) => typeof element))].join(" and ") || "nothing"}`
    : typeof value;
  throw new ValueTypeError(`port ${port} takes a ${type}, not ${value === null ? "null" : found}`);
}

export function keyOf(message: Message, by: string): string {
  const holder = by in message ? message : message.value;
  const key: unknown = typeof holder === "object" && holder ? Reflect.get(holder, by) : undefined;
  if (typeof key === "string" || typeof key === "number" || typeof key === "bigint" || typeof key === "boolean")
    return String(key);
  throw new ValueTypeError(`the message has no text or number called ${by} to match by`);
}
