import { Findings } from "../core/findings.js";
import type { Operator } from "../core/messages/operator.js";
import { RowStore } from "../core/rows/store.js";
import { Clock } from "../core/time/clock.js";
import { Drift } from "../core/time/drift.js";
import { Instant } from "../core/time/instant.js";
import { InputAccounts } from "../inputs/accounts.js";
import { checkApplicability } from "../inputs/applicability.js";
import type { Input } from "../inputs/input.js";
import { Dispatcher } from "../inputs/ports/dispatcher.js";
import { withKeyFields } from "../inputs/ports/key-fields.js";
import { Keys } from "../inputs/ports/keys.js";
import { PortMapper } from "../inputs/ports/mapper.js";
import type { PortMapping } from "../inputs/ports/mapping.js";
import { checkDrifts, isShifted, shiftsOf } from "../inputs/ports/port-options.js";
import { checkFields } from "../inputs/ports/projection.js";
import type { Profile } from "../inputs/probe.js";
import type { Reader } from "../inputs/reader.js";
import type { Rejects } from "../inputs/rejects.js";
import { InputDrift } from "../inputs/time/drift.js";
import { timeSourceOf, timingOf } from "../inputs/time/plan.js";
import type { Timing } from "../inputs/time/timing.js";
import type { OperatorDefinition, Stage } from "../operators/definition.js";
import { type Destination, destinationsOf } from "../outputs/destinations.js";
import { Writer } from "../outputs/writer.js";
import { isKeyed, type Plan } from "../plan/plan.js";
import { copiedInputsOf, timeReadingOf } from "./handover.js";
import { keySharingsOf } from "./key-sharing.js";
import { DropReporter } from "./report/drops.js";
import type { Stats } from "./report/stats.js";
import type { StepContext } from "./step-context.js";

export interface EngineParts {
  context: StepContext;
  definition: OperatorDefinition;
  /** As they were when the run began, in this process or an earlier one. They make the ports and the clock. */
  initialProfiles: Profile[];
  rejects: Rejects | undefined;
  /** Whether another step reads what this one writes. */
  isHandedOn: boolean;
}

/** The stages of one step, put together once its inputs have shown what they are. Nothing in it awaits. */
export class Engine {
  readonly initialProfiles: Profile[];
  readonly store: RowStore;
  readonly findings = new Findings();
  readonly mapping: PortMapping;
  readonly mapper: PortMapper;
  readonly clock: Clock;
  readonly keys: Keys | undefined;
  readonly accounts: InputAccounts[];
  readonly drops: DropReporter;
  readonly stage: Stage;
  readonly operator: Operator;
  readonly writer: Writer;
  readonly readers: Reader[];
  /** The inputs whose times are handed on to another step as they are spelt. */
  readonly copiedInputs: number[];
  readonly maxWait: Instant | undefined;
  /** For each port. */
  readonly shifts: bigint[];
  /** For each input. */
  readonly drifts: (InputDrift | undefined)[];
  private readonly context: StepContext;
  private readonly dispatcher: Dispatcher;

  constructor({ context, definition, initialProfiles: profiles, isHandedOn, rejects }: EngineParts) {
    const { diagnostics, resources } = (this.context = context);
    const { findings } = this;
    const store = (this.store = new RowStore(resources.arena));
    this.initialProfiles = profiles;
    const samples = profiles.map(({ sample }) => sample && store.schemas.add(sample));
    checkFields({ plan: context.plan, samples });
    const plan = withKeyFields(context.plan, samples);
    const { ports } = (this.mapping = definition.mapPorts({ findings, plan, samples }));
    const mapper = (this.mapper = new PortMapper(plan, this.mapping, store.schemas, findings));
    const clock = (this.clock = clockOf(plan, profiles));
    this.maxWait = plan.options.maxWait && Instant.of(clock.ticksOf(plan.options.maxWait));
    const shifts = (this.shifts = shiftsOf({ plan, ports }, clock));
    checkDrifts({ plan, ports });
    const drifts = (this.drifts = context.inputs.map((input) =>
      input.plan.drift ? new InputDrift(input.plan.drift, input, clock, store.schemas) : undefined,
    ));
    const keys = (this.keys = isKeyed(plan) ? new Keys(store.arena, plan) : undefined);
    const reporting = {
      diagnostics,
      findings,
      schemas: store.schemas,
      rejects,
      skipsBadRows: plan.options.onError === "skip",
      holdsWarnings: context.holdsWarnings,
    };
    const accounts = (this.accounts = plan.inputs.map((input) => new InputAccounts(input, reporting)));
    const { listener } = (this.drops = new DropReporter({
      ...reporting,
      accounts,
      clock,
      plan,
      ports,
      isLive: context.isLive,
      canGoBack: context.canGoBack,
      isLeap: (port, time) => context.leaps[port]?.startsWith(`${time} `) === true,
    }));
    const destinations = destinationsOf(plan, profiles);
    this.stage = definition.create({
      accounts,
      clock,
      destinations,
      diagnostics,
      drifts,
      findings,
      keys,
      listener,
      mapper,
      plan,
      ports,
      profiles,
      samples,
      shifts,
      store,
    });
    this.operator = this.stage.operator;
    this.drops.follow(this.stage);
    const { description } = this.stage.outputs;
    const handover = { clock, description, plan, profiles };
    const respellsAll = plan.options.outputTime !== undefined || (isHandedOn && !timeReadingOf(handover));
    this.copiedInputs = isHandedOn && !respellsAll ? copiedInputsOf(handover) : [];
    this.writer = new Writer({ clock, destinations, drifts, plan, respellsAll, store }, this.stage.outputs);
    this.dispatcher = this.makeDispatcher();
    const keySharings = keySharingsOf({ mapping: this.mapping, plan, profiles, stage: this.stage });
    for (const input of context.inputs) input.keySharing = keySharings[input.index];
    this.readers = context.inputs.map((input) =>
      context.openReader(input, store, {
        accounts: accounts[input.index],
        consumer: this.dispatcher,
        timing: this.timingFor(input),
      }),
    );
  }

  timingFor({ index, plan, profile }: Input, drift: Drift | undefined = this.drifts[index]): Timing {
    const port = this.firstPortOf(index);
    return timingOf(plan, profile as Profile, this.clock, this.shifts[port], {
      drift,
      lateness: this.stage.order[port].lateness,
      isSorted: this.context.plan.options.sort,
      streamsOf: this.mapping.way === "tagged" ? this.dispatcher.streamsOf : this.stage.streamsOf,
    });
  }

  /** For rows from anywhere in a file, none of which may pass for the input's first. */
  timingAhead(input: Input): Timing {
    const drift = input.plan.drift ? new Drift(input.plan.drift, this.clock.unit) : undefined;
    const source = this.clock.sources[input.index];
    if (drift) drift.origin = source.first && source.first.ticks * this.clock.factorOf(source);
    return this.timingFor(input, drift);
  }

  write(): void {
    this.writer.write(this.operator.results);
  }

  stats(): Stats {
    const { accounts, operator, mapping, writer } = this;
    operator.tidy();
    return {
      inputs: Object.fromEntries(accounts.map((input) => [input.plan.name, input.save()])),
      ports: Object.fromEntries(operator.accounts().map((port, index) => [mapping.ports[index].id, port])),
      outputs: Object.fromEntries(writer.outputs.names.map((name, index) => [name, writer.counts.at(index) ?? 0])),
    };
  }

  /** Only the first formula of a stream counts, since which of its later ones are heard of goes with the batches. */
  onFormula({ path }: Destination, row: number): void {
    const { schemas } = this.store;
    const streams = this.findings.about("streams with formulas");
    if (streams.has(path)) return;
    streams.add(path);
    const problem = {
      cause: "a text begins with =, which a spreadsheet would run as a formula",
      fix: "--spreadsheet guards such cells.",
    };
    this.accounts[schemas.of(row).spec.input].warn("formula", schemas.originOf(row), problem);
  }

  closePortsOf(input: number): void {
    this.mapping.ports.forEach((port, index) => {
      if (port.input === input) this.operator.close(index);
    });
  }

  /** That of the input which the next result waits for. */
  get awaitedReader(): Reader {
    return this.readers[this.mapping.ports[this.operator.awaited].input];
  }

  private firstPortOf(input: number): number {
    return this.mapping.ports.findIndex((port) => port.input === input);
  }

  private makeDispatcher(): Dispatcher {
    const { keys, mapper, operator, shifts, stage, store } = this;
    // An input is shifted as its first port is, and any other port by the rest.
    const rests = this.mapping.ports.map(({ input }, port) => shifts[port] - shifts[this.firstPortOf(input)]);
    return new Dispatcher({
      store,
      mapper,
      operator,
      keys,
      shifts: rests.some(Boolean) ? rests.map((shift) => (shift ? Instant.of(shift) : undefined)) : undefined,
      mayRefuse: stage.order.some(({ duplicates }) => duplicates === "error"),
      keepsEmptyData: stage.keepsEmptyData ?? false,
      checksFor: (port, schema) => stage.checksFor?.(port, schema) ?? [],
    });
  }
}

function clockOf(plan: Plan, profiles: readonly Profile[]): Clock {
  const sources = plan.inputs.map((input, index) => ({
    ...timeSourceOf(input, profiles[index]),
    isShifted: isShifted(plan, input),
  }));
  checkApplicability(plan, profiles, sources);
  return new Clock(sources, plan.command.stepOf?.(plan), plan.options.outputZone);
}
