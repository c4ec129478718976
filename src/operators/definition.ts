// What an operator's folder gives the rest of streamop.
import type { Diagnostics } from "../core/diagnostics.js";
import type { Findings } from "../core/findings.js";
import type { DropListener, DropReason, PortAccounts, SavedLedger } from "../core/messages/ledger.js";
import type { Operator, Retained } from "../core/messages/operator.js";
import type { OrderRules } from "../core/messages/order.js";
import type { Problem } from "../core/problem.js";
import type { Schema } from "../core/rows/schema.js";
import type { RowStore } from "../core/rows/store.js";
import type { Clock } from "../core/time/clock.js";
import type { InputAccounts } from "../inputs/accounts.js";
import type { Keys } from "../inputs/ports/keys.js";
import type { PortMapper } from "../inputs/ports/mapper.js";
import type { MappingContext, Port, PortMapping, PortsContext } from "../inputs/ports/mapping.js";
import type { Check } from "../inputs/ports/type-check.js";
import type { Profile } from "../inputs/probe.js";
import type { InputDrift } from "../inputs/time/drift.js";
import type { Destinations } from "../outputs/destinations.js";
import type { Figure } from "../outputs/figure/figure.js";
import type { KeyUse, OutputPorts } from "../outputs/output-ports.js";
import type { Command } from "../plan/command.js";
import type { OptionTable, Values } from "../plan/declare.js";

export interface OperatorDefinition<Own = unknown> extends Command<Own> {
  /** Says how the records of the inputs become messages on its ports. */
  mapPorts(context: PortsContext<Own>): PortMapping;
  create(context: OperatorContext<Own>): Stage;
}

/** A definition that keeps its name and its options in its type, from which `pipeline()` gets a typed method. */
export interface OperatorOf<Name extends string, Table extends OptionTable> extends OperatorDefinition<Values<Table>> {
  name: Name;
  options: Table;
}

/** All that is known once the inputs have shown what they are. */
export interface OperatorContext<Own = unknown> extends MappingContext<Own> {
  ports: readonly Port[];
  profiles: readonly Profile[];
  mapper: PortMapper;
  clock: Clock;
  /** What has been added to each port's times. */
  shifts: bigint[];
  /** For each input, how its times were stretched before that. */
  drifts: readonly (InputDrift | undefined)[];
  store: RowStore;
  keys: Keys | undefined;
  destinations: Destinations;
  /** For each input. */
  accounts: InputAccounts[];
  listener: DropListener;
  diagnostics: Diagnostics;
  findings: Findings;
}

/** An operator in its place between the inputs and the writer. */
export interface Stage {
  operator: Operator;
  outputs: OutputPorts;
  /** The rules by which it judges each port's order. */
  order: readonly OrderRules[];
  retained?: Retained | undefined;
  tally?: Tally | undefined;
  /** Without it, each list of keys has a schema of its own. */
  keyUse?: KeyUse;
  /** What it requires of a port's messages, beyond their type. A row that fails is a bad row. */
  checksFor?(port: number, schema: Schema): Check[];
  /** Whether a row with all its controls is data even if its other cells are empty. */
  keepsEmptyData?: boolean;
  /** The streams that judge the order of a row, where those are not its ports. */
  streamsOf?: (row: number) => string[];
  /** The warning for the first row that a port drops for a reason, where the operator has one of its own. */
  explainDrop?(port: number, reason: DropReason): Problem | undefined;
  /** Of a command that draws, once its input has ended. */
  figure?(): Figure;
  /** Gives its last warnings. Returns what makes the run a failure. */
  review?(outcome: StepOutcome): Problem[];
}

export interface StepOutcome {
  /** For each port, the accounts of all runs so far, and of this one. */
  total: readonly PortAccounts[];
  run: readonly PortAccounts[];
  /** Whether input has ended for good. */
  isOver: boolean;
  /** A wrapped counter or a wild time has been named already. */
  hasFaultyClock: boolean;
}

/** A count that the last warnings go by, and that the accounts do not hold. */
export interface Tally {
  count: number;
  /** For an engine that will give no warnings. */
  stopSampling(): void;
  /** Whether rows that have this count and these accounts hold nothing that a warning would have to explain. */
  isUsual(count: number, ports: readonly SavedLedger[]): boolean;
}
