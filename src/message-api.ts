// `streamop/operators`: the operators that take a message at a time. Nothing that this imports may need Node.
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
} from "./core/errors.js";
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
export { runOperator, type StreamOptions } from "./library/streams.js";
export type { DuplicatePolicy } from "./core/messages/order.js";
export { PortType } from "./core/messages/port-type.js";
export type { InstantRule as MatchRule } from "./operators/align/rules/index.js";
export type { Interpolation } from "./library/interpolation.js";
export type { JoinKind } from "./operators/align/matcher.js";
export type { TimeUnit } from "./core/time/duration.js";
