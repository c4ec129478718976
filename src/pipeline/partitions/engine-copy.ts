// An engine like the main thread's, which reads any stretch of the files that it is told to, and says nothing.

import { fstatSync, readSync } from "node:fs";
import { Diagnostics } from "../../core/diagnostics.js";
import { FileError, LimitError } from "../../core/errors.js";
import type { SavedFindings } from "../../core/findings.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import type { Dialect } from "../../formats/dialect.js";
import type { Input } from "../../inputs/input.js";
import type { Boundary } from "../../io/boundaries.js";
import { identityOf, type Location } from "../../io/location.js";
import type { OperatorDefinition } from "../../operators/definition.js";
import type { Plan } from "../../plan/plan.js";
import { budgetOf, collectIfDue, waitingBytes } from "../collector.js";
import { Engine } from "../engine.js";
import { Resources } from "../resources.js";
import { StepContext } from "../step-context.js";
import type { HeldOutput } from "./held-output.js";
import { RecordFinder } from "./records.js";
import { loadAtBoundary, saveOperator } from "./state.js";
import type { Setup, Task } from "./task.js";

export class EngineCopy {
  readonly engine: Engine;
  private readonly context: StepContext;
  private readonly files: (RecordFinder | undefined)[] = [];
  /** That of the files which it has been asked to read. */
  private numbers: string | undefined;
  private readonly blank: ReturnType<typeof saveOperator>;
  private readonly buffer = Buffer.allocUnsafeSlow(THRESHOLDS.chunkBytes);
  private hasSpoken = false;
  private findingsKnown = 0;

  constructor(
    plan: Plan,
    private readonly setup: Setup,
    output: HeldOutput,
  ) {
    const { isHandedOn, profiles } = setup;
    const reporter = { report: () => void (this.hasSpoken = true) };
    const context = (this.context = new StepContext(
      plan,
      new Resources(1),
      new Diagnostics(reporter, plan.options.quiet),
    ));
    for (const input of context.inputs) input.profile = profiles[input.index];
    const definition = plan.command as OperatorDefinition;
    const engine = (this.engine = new Engine({
      context,
      definition,
      initialProfiles: profiles,
      rejects: undefined,
      isHandedOn,
    }));
    engine.stage.tally?.stopSampling();
    let streams = 0;
    engine.writer.open((destination) =>
      destination.format.open(output.stream(streams++), {
        store: engine.store,
        guardsFormulas: plan.options.spreadsheet,
        onFormula: isHandedOn ? () => undefined : engine.onFormula.bind(engine, destination),
      }),
    );
    this.blank = plan.command.warmUpOf?.(plan) === "afresh" ? saveOperator(engine) : undefined;
  }

  /** Whether it has had something to say, or has found what it was not told. */
  get hasNews(): boolean {
    return this.hasSpoken || this.engine.findings.size > this.findingsKnown;
  }

  learn(findings: SavedFindings): void {
    this.engine.findings.load(findings);
    this.findingsKnown = findings.reduce((sum, [, facts]) => sum + facts.length, 0);
    this.hasSpoken = false;
  }

  /** It keeps to one file of each input. */
  canRead(boundaries: readonly Boundary[]): boolean {
    return (this.numbers ?? numbersOf(boundaries)) === numbersOf(boundaries);
  }

  /** Comes to the boundaries by way of the bytes before them. */
  warmUp(known: Task["known"], boundaries: readonly Boundary[], bytes: number): void {
    loadAtBoundary(this.engine, { ...known.state, ...this.blank }, boundaries, true);
    const from = boundaries.map(({ file, offset }, input) => {
      if (!known.state.readers[input]) return { file, offset };
      const least = this.blank ? 0 : known.boundaries[input].offset;
      const start =
        offset - bytes <= least && least > 0 ? least : this.fileOf(input, file).recordAt(offset - bytes)?.start;
      return { file, offset: Math.min(start ?? offset, offset) };
    });
    this.read(from, boundaries);
  }

  /** Until the operator has given all the results that these bytes allow. */
  read(from: readonly Boundary[], to: readonly Boundary[]): void {
    const { engine } = this;
    const offsets = from.map(({ offset }) => offset);
    const open = new Set(engine.readers.filter(({ status }) => status === "open"));
    const budget = budgetOf(this.context.plan);
    this.numbers = numbersOf(to);
    while (open.size > 0) {
      this.work();
      const [reader] = open.has(engine.awaitedReader) ? [engine.awaitedReader] : open;
      const { index, queue } = reader.input;
      if (reader.step(budget)) continue;
      const room = this.buffer.subarray(0, Math.min(this.buffer.length, to[index].offset - offsets[index]));
      if (room.length === 0) open.delete(reader);
      else {
        const count = readSync(this.fileOf(index, to[index].file).descriptor, room, 0, room.length, offsets[index]);
        if (count === 0) throw new FileError("the file has shrunk");
        offsets[index] += count;
        queue.add({ kind: "bytes", bytes: room.subarray(0, count) });
        reader.step(budget);
      }
    }
  }

  close(): void {
    for (const file of this.files) file?.close();
    this.context.resources.arena.release();
  }

  private work(): void {
    const { engine } = this;
    const { mostBufferBytes } = this.context.plan;
    for (let more = true; more;) {
      more = engine.operator.step();
      engine.write();
      collectIfDue(engine, mostBufferBytes);
      if (waitingBytes(engine) > mostBufferBytes) throw new LimitError("too much waits");
    }
  }

  private fileOf(index: number, number: number): RecordFinder {
    return (this.files[index] ??= this.open(this.context.inputs[index], this.setup.locations[index][number]));
  }

  private open(input: Input, location: Location): RecordFinder {
    const finder = new RecordFinder(this.engine.store.arena, input, location, input.profile?.dialect as Dialect);
    if (identityOf(fstatSync(finder.descriptor, { bigint: true })) === location.identity) return finder;
    finder.close();
    throw new FileError("the file has been replaced");
  }
}

function numbersOf(boundaries: readonly Boundary[]): string {
  return boundaries.map(({ file }) => file).join();
}
