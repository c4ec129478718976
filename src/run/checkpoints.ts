import { hasLostReader, type Outputs } from "../io/outputs.js";
import type { Profile } from "../read/probe.js";
import { recognise, type Resumption } from "../read/trail.js";
import { loadOperator, saveOperator, type Snapshot } from "../state/snapshot.js";
import type { StateFile } from "../state/state-file.js";
import type { Engine } from "./engine.js";
import type { Session } from "./session.js";

const INTERVAL_MILLISECONDS = Number(process.env.STREAMOP_CHECKPOINT_MS ?? 2000);
/** However much state there is, saving it takes at most one part in this many of the run's time. */
const TIME_SHARE = 10;

/** Finds where each file goes on. To be called before any input is read. */
export async function findResumptions({ inputs }: Session, snapshot: Snapshot): Promise<(Resumption | undefined)[][]> {
  const all = [];
  for (const input of inputs) {
    const { profile, reader } = snapshot.inputs[input.index];
    const resumptions = await recognise(input.places, reader.marks);
    input.profile = profile;
    input.positions = resumptions.map((resumption) => resumption?.mark.position ?? 0);
    all.push(resumptions);
  }
  return all;
}

export function resume(
  { console }: Session,
  engine: Engine,
  snapshot: Snapshot,
  resumptions: (Resumption | undefined)[][],
): void {
  engine.writer.load(snapshot.writer);
  loadOperator(engine, snapshot);
  engine.readers.forEach((reader, index) => {
    const saved = snapshot.inputs[index];
    reader.intake.accounts.load(saved.counts);
    if (saved.wallClock) reader.intake.timing.wallClock?.load(saved.wallClock);
    for (const file of reader.load(saved.reader, resumptions[index])) {
      const { name } = reader.input.plan;
      console.warn(
        `${file} was replaced since the last run, so the end of the old file may be unread`,
        `Give the rotated file first, under the same name: ${name}=OLD ${name}=${file}`,
      );
    }
  });
}

/** Saves the run now and then, between two steps. */
export class Checkpoints {
  private due = performance.now() + INTERVAL_MILLISECONDS;
  private hasChanged = false;

  constructor(
    private readonly file: StateFile,
    private readonly engine: Engine,
    private readonly outputs: Outputs,
  ) {}

  noteChange(): void {
    this.hasChanged = true;
  }

  /** Milliseconds until the next is due. */
  remaining(): number {
    return this.hasChanged ? this.due - performance.now() : Infinity;
  }

  async saveIfDue(): Promise<void> {
    if (this.remaining() <= 0) await this.save();
  }

  async save(): Promise<void> {
    const { engine, outputs } = this;
    // A batch of results is in no snapshot, so it must be in the outputs.
    engine.writer.write();
    engine.operator.tidy();
    await outputs.flush();
    // Rows that nobody read must be written again by the next run.
    if (outputs.sinks.some(hasLostReader)) return;
    const start = performance.now();
    const inputs = engine.readers.map((reader, index) => ({
      founding: engine.founding[index],
      profile: reader.input.profile as Profile,
      reader: reader.save(),
      counts: reader.intake.accounts.save(),
      wallClock: reader.intake.timing.wallClock?.save(),
    }));
    const held = engine.readers.map(({ input }) => input.held());
    this.file.save({ held, run: { inputs, writer: engine.writer.save(), ...saveOperator(engine) } }, outputs.sinks);
    this.hasChanged = false;
    this.due = performance.now() + Math.max(INTERVAL_MILLISECONDS, (performance.now() - start) * TIME_SHARE);
  }
}
