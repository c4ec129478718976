import { UsageError } from "../core/errors.js";
import type { Operator } from "../core/messages/operator.js";
import { RowStore } from "../core/rows/store.js";
import { Clock } from "../core/time/clock.js";
import { Instant } from "../core/time/instant.js";
import { InputAccounts, type Reporting } from "../inputs/accounts.js";
import { checkApplicability } from "../inputs/applicability.js";
import { Ingester } from "../inputs/ingester.js";
import type { Input } from "../inputs/input.js";
import { Dispatcher } from "../inputs/ports/dispatcher.js";
import { Keys } from "../inputs/ports/keys.js";
import { PortMapper } from "../inputs/ports/mapper.js";
import type { PortMapping } from "../inputs/ports/mapping.js";
import { mapPorts } from "../inputs/ports/wire.js";
import type { Profile } from "../inputs/probe.js";
import { Reader } from "../inputs/reader.js";
import { SORT_BYTES, Sorter } from "../inputs/sort/sorter.js";
import { timeSourceOf, timingOf } from "../inputs/time/plan.js";
import type { Outputs } from "../io/outputs.js";
import { alignmentOf, isShifted, shiftsOf } from "../operators/align/alignment.js";
import type { Alignment } from "../operators/align/matcher.js";
import type { Chooser } from "../operators/demux/chooser.js";
import { destinationsOf } from "../outputs/destinations.js";
import type { Writer } from "../outputs/writer.js";
import { OPERATORS } from "./operators.js";
import { dropListener } from "./report/drops.js";
import { Rejects } from "./report/rejects.js";
import type { Stats } from "./report/stats.js";
import type { Session } from "./session.js";

export const REJECTS_CONTENT = "rejects";

/** All the stages of a run, put together once the inputs have shown what they are. Nothing in it awaits. */
export class Engine {
  readonly store = new RowStore();
  readonly clock: Clock;
  readonly mapping: PortMapping;
  readonly alignment: Alignment;
  readonly shifts: bigint[];
  readonly mapper: PortMapper;
  readonly keys: Keys | undefined;
  readonly accounts: InputAccounts[];
  readonly operator: Operator;
  readonly writer: Writer;
  readonly chooser: Chooser | undefined;
  readonly readers: Reader[];
  private readonly streamsOf: ((row: number) => string[]) | undefined;

  /** `initialProfiles` are the profiles that the run began with, in this process or an earlier one. */
  constructor(
    private readonly session: Session,
    readonly initialProfiles: Profile[],
    outputs: Outputs,
  ) {
    const { diagnostics, plan } = session;
    const { options } = plan;
    const { store } = this;
    const samples = initialProfiles.map(({ sample }) => sample && store.schemas.add(sample));
    const mapping = (this.mapping = mapPorts({ plan, samples }));
    const sources = plan.inputs.map((input, index) => ({
      ...timeSourceOf(input, initialProfiles[index]),
      isShifted: isShifted(plan, input),
    }));
    checkApplicability(plan, initialProfiles, sources);
    const clock = (this.clock = new Clock(sources, options.every));
    const alignment = (this.alignment = alignmentOf(plan, mapping, clock));
    const shifts = (this.shifts = shiftsOf(plan, mapping, clock));
    const mapper = (this.mapper = new PortMapper(plan, mapping, store.schemas));
    const locations = destinationsOf(
      plan,
      initialProfiles,
      [...mapping.outputs, ...(options.otherwise ? [options.otherwise] : [])],
      outputs,
    );
    const rejects =
      options.rejects === undefined ? undefined : new Rejects(outputs.add(options.rejects, REJECTS_CONTENT));
    const reporting: Reporting = {
      diagnostics,
      schemas: store.schemas,
      rejects,
      skipsBadRows: options.onError === "skip",
    };
    const inputs = (this.accounts = plan.inputs.map((input) => new InputAccounts(input, reporting)));
    const listener = dropListener({ ...reporting, plan, alignment, clock, inputs, ports: mapping.ports });
    const context = {
      ...locations,
      alignment,
      clock,
      inputs,
      listener,
      dateOrders: initialProfiles.map(({ dateOrder }) => dateOrder),
      onFormula: this.warnOfFormula,
      plan,
      samples,
      shifts,
      store,
      mapper,
    };
    const { operator, writer, chooser, outputCheck, streamsOf } =
      OPERATORS[plan.command as keyof typeof OPERATORS](context);
    this.operator = operator;
    this.writer = writer;
    this.chooser = chooser;
    this.keys = options.by === undefined ? undefined : new Keys();
    const ownShifts = mapping.ports.map(({ input }, port) => shifts[port] - this.shiftOfInput(input));
    const feed = new Dispatcher({
      store,
      mapper,
      operator,
      keys: this.keys,
      shifts: ownShifts.some(Boolean) ? ownShifts.map((shift) => (shift ? Instant.of(shift) : undefined)) : undefined,
      mayRefuse: alignment.ports.some(({ duplicates }) => duplicates === "error"),
      keepsEmptyData: plan.command === "demux" && alignment.ports.every(({ match }) => match === "exact"),
      outputCheck,
    });
    this.streamsOf = mapping.way === "tagged" ? feed.streamsOf : streamsOf;
    this.readers = session.inputs.map((input) => this.readerFor(input, feed));
  }

  timingFor({ index, plan, profile }: Input) {
    return timingOf(plan, profile as Profile, this.clock, this.shiftOfInput(index), {
      lateness: this.alignment.ports[this.mapping.ports.findIndex(({ input }) => input === index)].lateness,
      isSorted: this.session.plan.options.sort,
      streamsOf: this.streamsOf,
    });
  }

  stats(): Stats {
    const { accounts, operator, mapping, writer } = this;
    operator.tidy();
    return {
      inputs: Object.fromEntries(accounts.map((input) => [input.plan.name, input.save()])),
      ports: Object.fromEntries(operator.accounts().map((port, index) => [mapping.ports[index].id, port])),
      outputs: Object.fromEntries(writer.names.map((name, index) => [name, writer.counts[index]])),
    };
  }

  private shiftOfInput(input: number): bigint {
    return this.shifts[this.mapping.ports.findIndex((port) => port.input === input)];
  }

  private readerFor(input: Input, feed: Dispatcher): Reader {
    const { inputs, pauses, plan } = this.session;
    const { follow, sort, state } = plan.options;
    if (input.profile?.newestFirst && (follow || state !== undefined)) {
      throw new UsageError(
        `${input.locations[0].label} is newest-first, and sorting cannot go with --state or --follow`,
        "Sort it in a run of its own first.",
      );
    }
    const sortBytes = Math.min(SORT_BYTES, plan.mostBufferBytes) / inputs.length;
    const sorter = sort || input.profile?.newestFirst ? new Sorter(this.store, sortBytes) : undefined;
    const ingester = new Ingester(this.store.schemas, this.accounts[input.index], feed, this.timingFor(input), sorter);
    return new Reader(input, ingester, this.store, { pauses, keepsBookmarks: state !== undefined });
  }

  private readonly warnOfFormula = (row: number): void => {
    const { schemas } = this.store;
    const problem = {
      cause: "a text begins with =, which a spreadsheet would run as a formula",
      fix: "--spreadsheet guards such cells.",
    };
    const input = this.accounts[schemas.of(row).spec.input];
    if (!input.hasWarnedOf("formula")) input.warn("formula", schemas.originOf(row), problem);
  };
}
