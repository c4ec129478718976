import { UsageError } from "../errors.js";
import type { Writer } from "../encode/writer.js";
import type { Outputs } from "../io/outputs.js";
import type { Operator } from "../operators/operator.js";
import type { Alignment } from "../operators/track.js";
import { Feed } from "../ports/feed.js";
import { Keys } from "../ports/keys.js";
import { Taps } from "../ports/taps.js";
import { wire } from "../ports/wire.js";
import type { Wiring } from "../ports/wiring.js";
import type { Input } from "../read/input.js";
import { Intake } from "../read/intake.js";
import type { Profile } from "../read/probe.js";
import { Reader } from "../read/reader.js";
import { SORT_BYTES, Sorter } from "../read/sorter.js";
import { timeSourceOf, timingOf } from "../read/times.js";
import { dropListener } from "../report/drops.js";
import { InputAccounts, type Reporting } from "../report/input-accounts.js";
import { Rejects } from "../report/rejects.js";
import type { Stats } from "../report/stats.js";
import type { Chooser } from "../route/chooser.js";
import { RowStore } from "../rows/store.js";
import { Clock } from "../time/clock.js";
import { Instant } from "../time/instant.js";
import { alignmentOf, isShifted, shiftsOf } from "./alignment.js";
import { checkApplicability } from "./applicability.js";
import { destinationsOf } from "./destinations.js";
import { OPERATORS } from "./operators.js";
import type { Session } from "./session.js";

export const REJECTS_CONTENT = "rejects";

/** All the stages of a run, put together once the inputs have shown what they are. Nothing in it awaits. */
export class Engine {
  readonly store = new RowStore();
  readonly clock: Clock;
  readonly wiring: Wiring;
  readonly alignment: Alignment;
  readonly shifts: bigint[];
  readonly taps: Taps;
  readonly keys: Keys | undefined;
  readonly accounts: InputAccounts[];
  readonly operator: Operator;
  readonly writer: Writer;
  readonly chooser: Chooser | undefined;
  readonly readers: Reader[];
  private readonly streamsOf: ((row: number) => string[]) | undefined;

  /** `founding` are the profiles that the run began with, in this process or an earlier one. */
  constructor(
    private readonly session: Session,
    readonly founding: Profile[],
    outputs: Outputs,
  ) {
    const { console, plan } = session;
    const { options } = plan;
    const { store } = this;
    const samples = founding.map(({ sample }) => sample && store.shapes.add(sample));
    const wiring = (this.wiring = wire({ plan, samples }));
    const sources = plan.inputs.map((input, index) => ({
      ...timeSourceOf(input, founding[index]),
      isShifted: isShifted(plan, input),
    }));
    checkApplicability(plan, founding, sources);
    const clock = (this.clock = new Clock(sources, options.every));
    const alignment = (this.alignment = alignmentOf(plan, wiring, clock));
    const shifts = (this.shifts = shiftsOf(plan, wiring, clock));
    const taps = (this.taps = new Taps(plan, wiring, store.shapes));
    const places = destinationsOf(
      plan,
      founding,
      [...wiring.outputs, ...(options.otherwise ? [options.otherwise] : [])],
      outputs,
    );
    const rejects =
      options.rejects === undefined ? undefined : new Rejects(outputs.add(options.rejects, REJECTS_CONTENT));
    const reporting: Reporting = { console, shapes: store.shapes, rejects, skipsBadRows: options.onError === "skip" };
    const inputs = (this.accounts = plan.inputs.map((input) => new InputAccounts(input, reporting)));
    const listener = dropListener({ ...reporting, plan, alignment, clock, inputs, ports: wiring.ports });
    const context = {
      ...places,
      alignment,
      clock,
      inputs,
      listener,
      dateOrders: founding.map(({ dateOrder }) => dateOrder),
      onFormula: this.warnOfFormula,
      plan,
      samples,
      shifts,
      store,
      taps,
    };
    const { operator, writer, chooser, outputCheck, streamsOf } =
      OPERATORS[plan.command as keyof typeof OPERATORS](context);
    this.operator = operator;
    this.writer = writer;
    this.chooser = chooser;
    this.keys = options.by === undefined ? undefined : new Keys();
    const ownShifts = wiring.ports.map(({ input }, port) => shifts[port] - this.shiftOfInput(input));
    const feed = new Feed({
      store,
      taps,
      operator,
      keys: this.keys,
      shifts: ownShifts.some(Boolean) ? ownShifts.map((shift) => (shift ? Instant.of(shift) : undefined)) : undefined,
      mayRefuse: alignment.ports.some(({ duplicates }) => duplicates === "error"),
      keepsEmptyData: plan.command === "demux" && alignment.ports.every(({ match }) => match === "exact"),
      outputCheck,
    });
    this.streamsOf = wiring.way === "tagged" ? feed.streamsOf : streamsOf;
    this.readers = session.inputs.map((input) => this.readerFor(input, feed));
  }

  timingFor({ index, plan, profile }: Input) {
    return timingOf(plan, profile as Profile, this.clock, this.shiftOfInput(index), {
      lateness: this.alignment.ports[this.wiring.ports.findIndex(({ input }) => input === index)].lateness,
      isSorted: this.session.plan.options.sort,
      streamsOf: this.streamsOf,
    });
  }

  stats(): Stats {
    const { accounts, operator, wiring, writer } = this;
    operator.tidy();
    return {
      inputs: Object.fromEntries(accounts.map((input) => [input.plan.name, input.save()])),
      ports: Object.fromEntries(operator.accounts().map((port, index) => [wiring.ports[index].id, port])),
      outputs: Object.fromEntries(writer.names.map((name, index) => [name, writer.counts[index]])),
    };
  }

  private shiftOfInput(input: number): bigint {
    return this.shifts[this.wiring.ports.findIndex((port) => port.input === input)];
  }

  private readerFor(input: Input, feed: Feed): Reader {
    const { inputs, pauses, plan } = this.session;
    const { follow, sort, state } = plan.options;
    if (input.profile?.newestFirst && (follow || state !== undefined)) {
      throw new UsageError(
        `${input.places[0].label} is newest-first, and sorting cannot go with --state or --follow`,
        "Sort it in a run of its own first.",
      );
    }
    const sortBytes = Math.min(SORT_BYTES, plan.mostBufferBytes) / inputs.length;
    const sorter = sort || input.profile?.newestFirst ? new Sorter(this.store, sortBytes) : undefined;
    const intake = new Intake(this.store.shapes, this.accounts[input.index], feed, this.timingFor(input), sorter);
    return new Reader(input, intake, this.store, { pauses, keepsMarks: state !== undefined });
  }

  private readonly warnOfFormula = (row: number): void => {
    const { shapes } = this.store;
    const problem = {
      cause: "a text begins with =, which a spreadsheet would run as a formula",
      fix: "--spreadsheet guards such cells.",
    };
    const input = this.accounts[shapes.of(row).spec.input];
    if (!input.hasWarnedOf("formula")) input.warn("formula", shapes.originOf(row), problem);
  };
}
