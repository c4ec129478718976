export {
  DuplicateTimeError,
  LimitError,
  PortCountError,
  PortTypeError,
  StateError,
  StreamopError,
  UnknownPortError,
  UsageError,
  ValueTypeError,
} from "./errors.js";
export { Demultiplexer, type DemultiplexerOptions } from "./library/demultiplexer.js";
export {
  Join,
  type JoinOptions,
  type JoinResults,
  makeBooleanJoin,
  makeNumberJoin,
  makeVectorBooleanJoin,
  makeVectorNumberJoin,
} from "./library/join.js";
export type { Message, TaggedMessage, Time, ValueOf } from "./library/message.js";
export type { MessageOperator, OperatorStats } from "./library/message-operator.js";
export type { PerPort, Span } from "./library/options.js";
export type { SerializedState } from "./library/serialization.js";
export { createTransform, runOperator, type StreamOptions } from "./library/streams.js";
export type { DuplicatePolicy } from "./operators/order.js";
export { PortType } from "./operators/port-type.js";
export type { MatchRule } from "./operators/rules/index.js";
export type { JoinKind } from "./operators/track.js";
export type { TimeUnit } from "./time/duration.js";
